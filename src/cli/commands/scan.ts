import { MOUNT_ROOT_VARIABLE } from '../../host/drive-source.ts';
import { scanDocument } from '../../report/scan-json.ts';
import { interruptedRunLines, scanLines } from '../../report/scan-text.ts';
import { QUARANTINE_FOLDER } from '../../scan/finding.ts';
import type { Machine } from '../../scan/machine.ts';
import { type Scope, scan } from '../../scan/scan.ts';
import { defineCommand, EXIT_FOR_STATUS } from '../command.ts';
import { openScope, SCOPE_OPTIONS, scopeArguments } from '../scope.ts';
import { JSON_OPTION } from '../shared-options.ts';

const EPILOGUE = [
  'Exit codes: 0 clean, 1 litter, 2 error, 3 nothing found but not everything could be read.',
  `Under WSL, set ${MOUNT_ROOT_VARIABLE}=/mnt. To try it on any OS, run: drive-litter demo`,
].join('\n');

export const scanCommand = defineCommand({
  usage: ['scan', '$0'],
  summary: 'Report litter and what it holds; changes nothing',
  options: (cli) => cli.options({ ...SCOPE_OPTIONS, ...JSON_OPTION }).epilogue(EPILOGUE),
  examples: [
    ['scan', 'Scan the root of every drive'],
    ['scan --drives C,D --json', 'Scan two drives, for a script'],
    ['scan --since 2h', 'What a recent run left behind'],
    ['scan --project .', 'Find mangled names inside this project'],
  ],
  async run(options, context) {
    const { terminal } = context;
    const { scanner, scope, withProgress } = await openScope(options, context);
    const result = await withProgress(() => scan(scanner, scope));
    const interrupted = await interruptedRuns(scanner.machine, scope);
    if (options.json) terminal.printJson({ ...scanDocument(result), interruptedRuns: interrupted });
    else {
      const view = { style: terminal.style, now: Date.now(), scopeArguments: scopeArguments(scope) };
      const reminders = interruptedRunLines(interrupted, scopeArguments({ project: scope.project }));
      terminal.print([...scanLines(result, scope, view), ...reminders]);
    }
    return EXIT_FOR_STATUS[result.status];
  },
});

async function interruptedRuns(machine: Machine, { project }: Scope): Promise<string[]> {
  // Most scans see no quarantine, and should not pay for loading the code that reads one.
  const seesQuarantine = machine.mounted.some(({ entries }) => entries.some(({ name }) => name === QUARANTINE_FOLDER));
  if (!seesQuarantine && !project) return [];
  const { readHistory } = await import('../../remediate/store/runs.ts');
  return readHistory(machine, project).runs.flatMap(({ runId, state }) => (state === 'interrupted' ? runId : []));
}
