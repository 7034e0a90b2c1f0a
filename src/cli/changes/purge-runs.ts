import { UserError } from '../../host/errors.ts';
import { sparingWorkSinceRun } from '../../remediate/work-since-run.ts';
import { planPurge, purge } from '../../remediate/purge.ts';
import {
  findRun,
  type History,
  type Run,
  readHistory,
  requireReadable,
  unseenRuns,
} from '../../remediate/store/runs.ts';
import { purgeLines } from '../../report/plan-text.ts';
import { parseDuration } from '../../scan/since.ts';
import type { Context } from '../command.ts';
import { type ChangeOptions, planAndApply } from './apply.ts';

interface PurgeOptions extends ChangeOptions {
  olderThan?: string | undefined;
  discardWork?: boolean | undefined;
}

export function purgeRuns(typedRuns: string[], options: PurgeOptions, context: Context): Promise<number> {
  const choose = chooser(typedRuns, options.olderThan);
  return planAndApply(options, context, {
    done: 'Purged',
    nothingToDo: 'No run is that old.',
    async propose(host, { scope }) {
      const history = readHistory(host.machine, scope.project);
      const chosen = choose(history);
      const plan = planPurge(host, chosen, options.discardWork ?? false);
      const { runs, refusals } = options.discardWork ? plan : await sparingWorkSinceRun(host, plan);
      const runId = chosen.length === 1 ? (chosen[0]?.runId ?? null) : null;
      return {
        runId,
        planned: runs.flatMap(({ parts }) => parts.map(({ folder }) => ({ path: folder.path }))),
        refusals: typedRuns.length > 0 ? refusals : [...refusals, ...unseenRuns(history)],
        lines: purgeLines(runs, context.terminal.style),
        substance: runs,
        carryOut: async () => ({ runId, outcomes: await purge(host, runs) }),
      };
    },
  });
}

function chooser(typedRuns: string[], olderThan: string | undefined): (history: History) => Run[] {
  if (olderThan === undefined) {
    if (typedRuns.length === 0)
      throw new UserError('Name the runs to purge, or give --older-than', 'drive-litter history lists them.');
    return (history) => {
      const named = [...new Set(typedRuns.map((typed) => findRun(history, typed)))];
      for (const run of named) requireReadable(run);
      return named;
    };
  }
  if (typedRuns.length > 0) throw new UserError('Name the runs to purge or give --older-than, not both');
  const age = parseDuration(olderThan);
  if (age === undefined)
    throw new UserError(`--older-than cannot read "${olderThan}"`, 'Give an age such as 12h, 30d or 4w.');
  return ({ runs }) => runs.filter(({ createdAt }) => Date.now() - Date.parse(createdAt) >= age);
}
