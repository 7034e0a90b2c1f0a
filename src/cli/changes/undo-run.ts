import { findRun, readHistory, unseenRuns } from '../../remediate/store/runs.ts';
import { planUndo, undo } from '../../remediate/undo.ts';
import { undoLines } from '../../report/plan-text.ts';
import { printable } from '../../paths/printable.ts';
import type { Context } from '../command.ts';
import { type ChangeOptions, EMPTY_PROPOSAL, planAndApply } from './apply.ts';

export function undoRun(typedRun: string | undefined, options: ChangeOptions, context: Context): Promise<number> {
  const { terminal } = context;
  return planAndApply(options, context, {
    done: 'Restored',
    nothingToDo: 'No runs to undo.',
    async propose(host, { scope }) {
      const history = readHistory(host.machine, scope.project);
      const run = typedRun === undefined ? history.runs[0] : findRun(history, typedRun);
      if (!run) return { ...EMPTY_PROPOSAL, refusals: unseenRuns(history) };
      terminal.printError(
        history.unreadable.map(({ path, reason }) => printable(`Runs kept in ${path} cannot be seen: ${reason}.`)),
      );

      const plan = await planUndo(host, run);
      const emptyFolders = run.parts.flatMap(({ folder, journal }) => (journal.items.length === 0 ? folder : []));
      return {
        runId: run.runId,
        planned: [...plan.items.map(({ item }) => item), ...emptyFolders].map(({ path }) => ({ path })),
        refusals: plan.refusals,
        lines: undoLines(plan, terminal.style),
        substance: plan,
        carryOut: async () => ({ runId: run.runId, outcomes: await undo(host, plan) }),
      };
    },
  });
}
