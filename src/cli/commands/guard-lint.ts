import type { LintReport } from '../../guard/lint/lint.ts';
import { scriptsAt, trackedScripts } from '../../guard/lint/scripts.ts';
import { localContext } from '../../guard/local-context.ts';
import { checkoutTopOf } from '../../host/dot-git.ts';
import { diskReader } from '../../host/file-system.ts';
import { createGit } from '../../host/git.ts';
import { lintLines } from '../../report/guard-text.ts';
import { showProgress } from '../../report/progress.ts';
import { sarifLog } from '../../report/sarif.ts';
import { SHELLS } from '../../shell/model.ts';
import { defineCommand, EXIT } from '../command.ts';
import { loadCommandConfig } from '../scope.ts';
import { JSON_OPTION } from '../shared-options.ts';

export const guardLintCommand = defineCommand({
  usage: 'lint [paths..]',
  summary: 'Run the rules over scripts, workflows and instructions for agents',
  options: (cli) =>
    cli
      .positional('paths', {
        type: 'string',
        array: true,
        describe: 'Files or folders; else the scripts that git tracks',
      })
      .options({
        shell: { choices: SHELLS, describe: 'The shell of the named files, whatever they are called' },
        all: { type: 'boolean', describe: "Also read workflows, npm scripts, Husky hooks and agents' instructions" },
        ...JSON_OPTION,
        sarif: { type: 'boolean', conflicts: 'json', describe: 'Print SARIF 2.1.0, for code scanning' },
      } as const),
  examples: [
    ['guard lint', 'Check the tracked scripts below this folder'],
    ['guard lint --all', 'Workflows, AGENTS.md and the like as well'],
    ['guard lint --sarif scripts', 'Check a folder, for upload from CI'],
  ],
  async run({ paths = [], shell, all, json, sarif }, context) {
    const { terminal } = context;
    const guardContext = localContext(context, await loadCommandConfig(context));
    const { lintScripts } = await import('../../guard/lint/lint.ts');
    const scripts =
      paths.length > 0
        ? scriptsAt(paths, context, { shell, all })
        : await trackedScripts(context.cwd, createGit(context.env), { all });
    const progress = showProgress();
    const onFile = (index: number): void => progress.say(`Reading script ${index + 1} of ${scripts.length}`);
    const lint = async (): Promise<LintReport> => lintScripts(scripts, guardContext, onFile);
    const report = await lint().finally(() => progress.clear());
    if (json) terminal.printJson(report);
    else
      terminal.print(
        sarif
          ? [sarifLog(report, context.cwd, checkoutTopOf(diskReader, context.cwd))]
          : lintLines(report, terminal.style),
      );
    return report.findings.some(({ level }) => level === 'deny') ? EXIT.found : EXIT.ok;
  },
});
