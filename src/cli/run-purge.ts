// A purge takes what is spare. At a terminal, a second plan with a question of its own offers the rest.
import { UserError } from '../host/errors.ts';
import { type PurgeChoices, type PurgePlan, planPurge } from '../remediate/purge/plan.ts';
import { meansRun } from '../remediate/store/names.ts';
import { notInHistory } from '../remediate/store/runs.ts';
import { onlyCopyFields } from '../report/only-copies-text.ts';
import { freedBytes, keptLines, purgeLines, purgeQuestion, purgeResultLines } from '../report/purge-text.ts';
import type { Context } from './command.ts';
import { type ChangeOptions, openHistory, type Proposal, type Propose, planAndApply } from './plan-and-apply.ts';

type Options = ChangeOptions & { safe?: boolean | undefined };

export function runPurge(
  names: readonly string[],
  flags: PurgeChoices,
  options: Options,
  context: Context,
): Promise<number> {
  const view = { style: context.terminal.style, verbose: options.verbose ?? false };

  const proposeSpare: Propose = async (host, opened) => {
    const history = openHistory(opened);
    const named = names.filter((name) => meansRun(host, history, name));
    if (flags.cutOffMs !== undefined && named.length > 0)
      throw new UserError('Name the runs to purge or give --older-than, not both');
    const choices = { ...flags, runs: named, paths: names.filter((name) => !named.includes(name)) };
    const plan = await planPurge(host, history, choices);
    const [absent] = plan.absent;
    // A scheduled job names the same paths every week, whether or not any is old enough.
    if (absent !== undefined && flags.cutOffMs === undefined)
      throw notInHistory(history, `${named.length > 0 ? 'None of those runs' : 'No run'} holds ${absent}`);
    const runs = [...new Set(plan.refusals.flatMap(({ keptBecause, runId }) => (keptBecause && runId) || []))];
    const willAsk = runs.length > 0 && Boolean(options.apply) && !options.yes && !options.safe;
    const proposeRest: Propose = async () => {
      const rest = await planPurge(host, openHistory(opened), { ...choices, runs, discardWork: true });
      const elsewhere = plan.refusals.filter(({ runId }) => !runId || !runs.includes(runId));
      const made = { ...rest, refusals: [...elsewhere, ...rest.refusals] };
      return { ...proposalOf(made), lines: ['', ...purgeLines(rest, view), ...keptLines(rest, false, view)] };
    };
    const proposalOf = (made: PurgePlan): Proposal => ({
      ...documentOf(made),
      plan: { ...made, project: opened.scope.project },
      lines: [...purgeLines(made, view), ...keptLines(made, willAsk, view)],
      question: purgeQuestion(made),
      resultLines: ({ outcomes }) => purgeResultLines(made, outcomes, view),
    });
    return { ...proposalOf(plan), next: willAsk ? proposeRest : undefined };
  };

  return planAndApply(options, context, {
    nothingToDo: names.length > 0 ? 'No run that old holds it.' : 'No run is that old.',
    anywhere: true,
    cutOffMs: flags.cutOffMs,
    propose: proposeSpare,
  });
}

function documentOf(plan: PurgePlan): Pick<Proposal, 'runId' | 'planned' | 'refusals' | 'freedBytes'> {
  return {
    runId: plan.runId,
    planned: plan.runs.flatMap(({ isWhole, deletions }) =>
      deletions.map(({ folder, items, files, bytes, onlyCopies }) => ({
        path: folder.path,
        whole: isWhole,
        paths: items.flatMap(({ paths }) => paths),
        files,
        bytes,
        ...onlyCopyFields(onlyCopies),
      })),
    ),
    refusals: plan.refusals.map(({ path, outcome, reason, runId, proof }) => ({
      path,
      outcome,
      reason,
      runId,
      ...(proof && onlyCopyFields(proof.onlyCopies)),
    })),
    freedBytes: (outcomes) => freedBytes(plan, outcomes),
  };
}
