import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MOUNT_ROOT_VARIABLE } from '../../host/drive-source.ts';
import { diskReader } from '../../host/file-system.ts';
import { createGit } from '../../host/git.ts';
import { demoIntroduction, demoNextSteps } from '../../report/demo-text.ts';
import { scanDocument } from '../../report/scan-json.ts';
import { scanLines } from '../../report/scan-text.ts';
import { stageIncident, stageTranscript } from '../../scan/demo.ts';
import { scan } from '../../scan/scan.ts';
import { defineCommand, EXIT } from '../command.ts';
import { openScope } from '../scope.ts';
import { JSON_OPTION } from '../shared-options.ts';

export const demoCommand = defineCommand({
  usage: 'demo',
  summary: 'Stage the incident in a temporary folder and scan it',
  options: (cli) => cli.options(JSON_OPTION),
  examples: [['demo', 'Works on any OS, and touches no real drive']],
  async run({ json }, { terminal, ...environment }) {
    const { default: fs } = await import('fs-extra');
    const mountRoot = diskReader.realpathSync.native(fs.mkdtempSync(join(tmpdir(), 'drive-litter-demo-')));
    // The user's own settings must not change what the demo shows.
    const noSettings = join(mountRoot, 'no-settings');
    const isolated = { DRIVE_LITTER_CONFIG: noSettings, GIT_CONFIG_GLOBAL: noSettings, GIT_CONFIG_NOSYSTEM: '1' };
    const env: NodeJS.ProcessEnv = { ...environment.env, ...isolated, [MOUNT_ROOT_VARIABLE]: mountRoot };

    const transcripts = stageTranscript(mountRoot, fs.outputFileSync);
    await stageIncident(mountRoot, createGit(env), fs.outputFileSync);
    const { scanner, scope } = await openScope({}, { ...environment, env, cwd: mountRoot });
    const result = await scan(scanner, scope);

    if (json) terminal.printJson({ ...scanDocument(result), mountRoot });
    else {
      const report = scanLines(result, scope, { style: terminal.style, now: Date.now(), scopeArguments: [] });
      const program = env.npm_lifecycle_event === 'demo' ? 'node dist/drive-litter.cjs' : 'drive-litter';
      terminal.print([...demoIntroduction(mountRoot), ...report, ...demoNextSteps(mountRoot, program, transcripts)]);
    }
    return EXIT.ok;
  },
});
