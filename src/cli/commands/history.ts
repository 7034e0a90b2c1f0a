import { NOT_WINDOWS } from '../../report/scan-text.ts';
import { hasPlaceToLook } from '../../scan/scan.ts';
import { defineCommand, EXIT } from '../command.ts';
import { openScope, RUNS_OF_PROJECT_OPTION, scopeArguments } from '../scope.ts';
import { JSON_OPTION } from '../shared-options.ts';

export const historyCommand = defineCommand({
  usage: 'history',
  summary: 'List the runs that can still be undone',
  options: (cli) => cli.options({ ...RUNS_OF_PROJECT_OPTION, ...JSON_OPTION }),
  examples: [['history', 'Newest first, with the size and age of each']],
  async run(options, context) {
    const { readHistory } = await import('../../remediate/store/runs.ts');
    const { historyLines, summariseRun } = await import('../../report/history.ts');
    const { scanner, scope } = await openScope(options, context);
    const history = readHistory(scanner.machine, scope.project);
    if (options.json)
      context.terminal.printJson({ runs: history.runs.map(summariseRun), unreadable: history.unreadable });
    else if (!hasPlaceToLook(scanner.machine, scope)) context.terminal.print(NOT_WINDOWS);
    else context.terminal.print(historyLines(history, Date.now(), scopeArguments(scope)));
    return EXIT.ok;
  },
});
