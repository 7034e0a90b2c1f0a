import { UserError } from '../../host/errors.ts';
import { printable } from '../../paths/printable.ts';
import { defineCommand } from '../command.ts';
import { RUNS_OF_PROJECT_OPTION } from '../scope.ts';
import { APPLY_OPTIONS, JSON_OPTION, VERBOSE_OPTION } from '../shared-options.ts';

export const undoCommand = defineCommand({
  usage: 'undo [run] [paths..]',
  summary: 'Reverse a clean or a rescue, or part of one, even if it was interrupted',
  options: (cli) =>
    cli
      .positional('run', { type: 'string', describe: 'An id from history, or its ending; by default the latest run' })
      .positional('paths', { type: 'string', array: true, describe: 'Only these, named as they were before the run' })
      .options({
        to: { type: 'string', requiresArg: true, describe: 'Put the named files and folders into this folder instead' },
        ...APPLY_OPTIONS,
        ...RUNS_OF_PROJECT_OPTION,
        ...VERBOSE_OPTION,
        ...JSON_OPTION,
      }),
  examples: [
    ['undo', 'Print the plan for reversing the latest run'],
    ['undo 9f2c --apply', 'Reverse the run whose id ends in 9f2c'],
    ['undo 9f2c D:/d/wt/a --apply', 'Bring back one worktree, and leave the rest for later'],
    ['undo D:/d/notes.md --to D:/work --apply', 'Bring one file back as D:\\work\\notes.md'],
  ],
  async run(options, context) {
    const { openHistory, planAndApply } = await import('../plan-and-apply.ts');
    const { meansRun } = await import('../../remediate/store/names.ts');
    const { planUndo } = await import('../../remediate/undo.ts');
    const { outcomeSummary } = await import('../../report/step-text.ts');
    const { undoLines } = await import('../../report/undo-text.ts');
    const { terminal } = context;
    const view = { style: terminal.style, verbose: options.verbose ?? false };
    const words = [...(options.run === undefined ? [] : [options.run]), ...(options.paths ?? [])];

    return planAndApply(options, context, {
      nothingToDo: 'No runs to undo.',
      anywhere: true,
      async propose(host, opened) {
        const history = openHistory(opened);
        const [run] = words.slice(0, 1).filter((word) => meansRun(host, history, word));
        const paths = words.slice(run === undefined ? 0 : 1);
        if (options.to !== undefined && paths.length === 0)
          throw new UserError('--to needs the paths to bring back', 'drive-litter history lists the runs.');
        const plan = await planUndo(host, history, { run, paths, to: options.to });
        const unseen = history.unreadable.map(({ path, reason }) => `Runs kept in ${path} cannot be seen: ${reason}.`);
        if (plan.run) terminal.printError(unseen.map(printable));
        const planned = plan.items.flatMap(
          (item) => item.deliveries?.map(({ path, to }) => ({ path, to })) ?? item.paths.map((path) => ({ path })),
        );
        return {
          plan: { ...plan, project: opened.scope.project },
          runId: plan.run?.runId,
          planned: [...planned, ...plan.emptyFolders.map(({ path }) => ({ path }))],
          lines: undoLines(plan, view),
          resultLines: ({ outcomes }) => outcomeSummary(outcomes, 'Restored', view),
        };
      },
    });
  },
});
