import { NOT_WINDOWS } from '../../report/scan-text.ts';
import { hasPlaceToLook } from '../../scan/scan.ts';
import { defineCommand, EXIT } from '../command.ts';
import { openScope, RUNS_OF_PROJECT_OPTION, scopeArguments } from '../scope.ts';
import { JSON_OPTION, VERBOSE_OPTION } from '../shared-options.ts';

export const historyCommand = defineCommand({
  usage: 'history [name]',
  summary: 'List the runs that can be undone or what one holds, or search them',
  options: (cli) =>
    cli
      .positional('name', {
        type: 'string',
        describe: "A run's id or its ending, or a name or path to search for, with *",
      })
      .options({ ...RUNS_OF_PROJECT_OPTION, ...VERBOSE_OPTION, ...JSON_OPTION }),
  examples: [
    ['history', 'Newest first, with the size and age of each'],
    ['history 9f2c', 'What the run whose id ends in 9f2c holds'],
    ['history "*.docx"', 'Search every run for a name'],
  ],
  async run(options, context) {
    const { runHostOf } = await import('../../remediate/run-host.ts');
    const { contentsOf } = await import('../../remediate/store/contents.ts');
    const { mayBeRun } = await import('../../remediate/store/names.ts');
    const { findRun, notInHistory, readHistory, requireReadable, runsEndingIn } = await import(
      '../../remediate/store/runs.ts'
    );
    const { contentsLines, historyLines, matchLines, summariseRun } = await import('../../report/history.ts');
    const { terminal } = context;
    const { scanner, scope, withProgress } = await openScope(options, context);
    const history = readHistory(scanner.machine, scope.project);
    const { runs, unreadable } = history;

    const { name } = options;
    if (name !== undefined && name.trim() !== '' && runsEndingIn(history, name).length === 0) {
      const { searchRuns } = await import('../../remediate/store/search.ts');
      const found = await withProgress(async () => searchRuns(runHostOf(scanner), history, name));
      if (found.matches.length === 0 && mayBeRun(name)) throw notInHistory(history, `There is no run ${name}`);
      if (options.json) terminal.printJson(found);
      else terminal.print(matchLines(name, found, scopeArguments(scope), options.verbose ?? false));
    } else if (name !== undefined) {
      const run = findRun(history, name);
      requireReadable(run);
      const contents = await withProgress(async () => contentsOf(runHostOf(scanner), run));
      const view = { style: terminal.style, verbose: options.verbose ?? false };
      if (options.json) terminal.printJson({ runs: [{ ...summariseRun(run), contents }], unreadable });
      else terminal.print(contentsLines(run, contents, Date.now(), scopeArguments(scope), view));
    } else if (options.json) terminal.printJson({ runs: runs.map(summariseRun), unreadable });
    else if (runs.length === 0 && !hasPlaceToLook(scanner.machine, scope)) terminal.print(NOT_WINDOWS);
    else terminal.print(historyLines(history, Date.now(), scopeArguments(scope)));
    return EXIT.ok;
  },
});
