import { printable } from '../../paths/printable.ts';
import { defineCommand } from '../command.ts';
import { RUNS_OF_PROJECT_OPTION } from '../scope.ts';
import { APPLY_OPTIONS, JSON_OPTION } from '../shared-options.ts';

export const undoCommand = defineCommand({
  usage: 'undo [run]',
  summary: 'Reverse a clean or a rescue, even an interrupted one',
  options: (cli) =>
    cli
      .positional('run', { type: 'string', describe: 'An id from history; by default the latest run' })
      .options({ ...APPLY_OPTIONS, ...RUNS_OF_PROJECT_OPTION, ...JSON_OPTION }),
  examples: [
    ['undo', 'Print the plan for reversing the latest run'],
    ['undo 20260301-143000-9f2c --apply', 'Reverse that run'],
  ],
  async run(options, context) {
    const { openHistory, planAndApply } = await import('../plan-and-apply.ts');
    const { planUndo } = await import('../../remediate/undo.ts');
    const { undoLines } = await import('../../report/plan-text.ts');
    const { outcomeLines } = await import('../../report/step-text.ts');
    const { terminal } = context;
    return planAndApply(options, context, {
      nothingToDo: 'No runs to undo.',
      anywhere: true,
      async propose(host, opened) {
        const history = openHistory(opened);
        const plan = await planUndo(host, history, options.run);
        const unseen = history.unreadable.map(({ path, reason }) => `Runs kept in ${path} cannot be seen: ${reason}.`);
        if (plan.run) terminal.printError(unseen.map(printable));
        const emptyFolders =
          plan.run?.parts.flatMap(({ folder, journal }) => (journal.items.length === 0 ? folder : [])) ?? [];
        return {
          plan: { ...plan, project: opened.scope.project },
          runId: plan.run?.runId,
          planned: [...plan.items.map(({ item }) => item), ...emptyFolders].map(({ path }) => ({ path })),
          lines: [...undoLines(plan, terminal.style), ...outcomeLines(plan.refusals, 'Restored', terminal.style)],
          resultLines: ({ outcomes }) => outcomeLines(outcomes, 'Restored', terminal.style),
        };
      },
    });
  },
});
