// What the commands that change things share: print the plan, ask, check that it still holds, carry it out.
import { MOUNT_ROOT_VARIABLE } from '../host/drive-source.ts';
import { UserError } from '../host/errors.ts';
import { apply, type ChangePlan, type RunResult } from '../remediate/apply.ts';
import type { Outcome } from '../remediate/plan.ts';
import { type RunHost, runHostOf } from '../remediate/run-host.ts';
import { type History, readHistory } from '../remediate/store/runs.ts';
import { formatTime } from '../report/format.ts';
import { hasPlaceToLook } from '../scan/scan.ts';
import { type Context, EXIT } from './command.ts';
import { type OpenScope, openScope, type ScopeOptions } from './scope.ts';
import { type ApplyOptions, mayApply, requireWayToConfirm } from './shared-options.ts';

/** A plan, and how to show it. */
export interface Proposal {
  plan: ChangePlan;
  /** The run that it acts on, if that exists already. */
  runId?: string | undefined;
  /** What will be done, with any details that `--json` should show. All but `steps` are repeated in its result. */
  planned: { path: string; steps?: unknown }[];
  /** The plan and its refusals. */
  lines: string[];
  /** The refusals as `--json` should show them, if not as the plan has them. */
  refusals?: Outcome[];
  freedBytes?: (outcomes: Outcome[]) => number;
  /** A plan for what this one leaves, which is offered with a question of its own once this one is done. */
  next?: Propose | undefined;
  question?: string | undefined;
  resultLines(result: RunResult): string[];
}

export type Propose = (host: RunHost, opened: OpenScope) => Promise<Proposal>;

interface Change {
  nothingToDo: string;
  /** It needs no drives, so it works on any OS. */
  anywhere?: boolean | undefined;
  /** The time that `--older-than` comes to. */
  cutOffMs?: number | undefined;
  propose: Propose;
}

export type ChangeOptions = ScopeOptions & ApplyOptions & { json?: boolean | undefined; verbose?: boolean | undefined };

const INTERRUPTIONS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGBREAK'] as const;

/** What became of one proposal. */
interface Round {
  proposal: Proposal;
  runId: string | null;
  outcomes: Outcome[];
  isDeclined?: boolean;
}

export async function planAndApply(options: ChangeOptions, context: Context, change: Change): Promise<number> {
  const { terminal } = context;
  const cutOffMs = change.cutOffMs && Math.max(0, change.cutOffMs);
  requireWayToConfirm(options, context);
  const opened = await openScope(options, context);
  if (!change.anywhere) requirePlaceToWork(opened);
  const host = { ...runHostOf(opened.scanner), say: opened.say };
  const say = (lines: string[]): void => (options.json ? undefined : terminal.print(lines));

  async function offer(propose: Propose, heading: string[], whenDeclined: string): Promise<Round> {
    const proposeNow = (): Promise<Proposal> => opened.withProgress(() => propose(host, opened));
    let proposal = await proposeNow();
    const { plan, planned, lines, next } = proposal;
    if (options.json && options.apply && !options.yes) terminal.printError([...heading, ...lines]);
    say([...heading, ...lines]);

    if (planned.length === 0) {
      // Even an empty plan tidies up after a killed run, and learns whether another is at work.
      if (options.apply) await apply(host, plan);
      if (!next) say([plan.refusals.length > 0 ? whenDeclined : change.nothingToDo]);
      return { proposal, runId: null, outcomes: [] };
    }
    if (!(await mayApply(options, proposal.question))) {
      say([options.apply ? whenDeclined : 'This is only the plan. Add --apply to carry it out.']);
      const outcomes = planned.map(
        ({ path, ...rest }): Outcome => ({ path, outcome: 'planned', reason: null, ...rest }),
      );
      return { proposal, runId: null, outcomes, isDeclined: true };
    }
    if (!options.yes) proposal = requireSame(proposal, await proposeNow());

    const result = await opened.withProgress(() => applyUntilInterrupted(host, proposal.plan));
    say(proposal.resultLines(result));
    const details = new Map(proposal.planned.map((item) => [item.path, { ...item, steps: undefined }]));
    const outcomes = result.outcomes.map((outcome) => ({ ...outcome, ...details.get(outcome.path), ...outcome }));
    return { proposal, runId: result.runId, outcomes };
  }

  const heading = cutOffMs === undefined ? [] : [`Only what is older than ${formatTime(cutOffMs)} is taken.`];
  const first = await offer(change.propose, heading, 'Nothing was changed.');
  const { next } = first.proposal;
  const second = next && !first.isDeclined ? await offer(next, [], 'That stays in the quarantine.') : undefined;
  const rounds = second && !second.isDeclined ? [first, second] : [first];

  const { refusals, plan } = (rounds.at(-1) ?? first).proposal;
  const items = [...rounds.flatMap(({ outcomes }) => outcomes), ...(refusals ?? plan.refusals)];
  if (options.json) {
    const freed = rounds.reduce((sum, { proposal, outcomes }) => sum + (proposal.freedBytes?.(outcomes) ?? 0), 0);
    terminal.printJson({
      runId: first.proposal.runId ?? first.runId,
      cutOff: cutOffMs === undefined ? undefined : new Date(cutOffMs).toISOString(),
      items,
      freedBytes: first.proposal.freedBytes && freed,
    });
  }
  return items.some(({ outcome }) => outcome === 'refused' || outcome === 'failed') ? EXIT.found : EXIT.ok;
}

/** Ctrl-C rolls back the item in progress instead of ending the process. */
async function applyUntilInterrupted(host: RunHost, plan: ChangePlan): Promise<RunResult> {
  const interruption = new AbortController();
  const interrupt = (): void => interruption.abort(new UserError('it was interrupted'));
  for (const name of INTERRUPTIONS) process.on(name, interrupt);
  try {
    return await apply(host, plan, { signal: interruption.signal });
  } finally {
    for (const name of INTERRUPTIONS) process.off(name, interrupt);
  }
}

function requirePlaceToWork({ scanner: { machine }, scope }: OpenScope): void {
  if (hasPlaceToLook(machine, scope)) return;
  throw new UserError(
    'This is not Windows, so there are no drives to work on',
    `Set ${MOUNT_ROOT_VARIABLE}, or add --project . for the litter in this folder.`,
  );
}

/** For undo and purge, which also work where there are no drives, on the runs of `clean --worktree`. */
export function openHistory(opened: OpenScope): History {
  const history = readHistory(opened.scanner.machine, opened.scope.project);
  if (history.runs.length + history.unreadable.length === 0) requirePlaceToWork(opened);
  return history;
}

function requireSame(shown: Proposal, fresh: Proposal): Proposal {
  if (JSON.stringify(substanceOf(shown)) === JSON.stringify(substanceOf(fresh))) return fresh;
  throw new UserError(
    'Things changed while the question was open, so nothing was done',
    'Run the command again to see the new plan.',
  );
}

/** A tree that is only being moved may grow while the question is open, as long as it holds no new kind of work. */
function substanceOf({ plan }: Proposal): unknown {
  if (plan.command === 'undo') return [plan.run, plan.items.map(({ item }) => item)];
  if (plan.command === 'purge') return plan.runs;
  return plan.items.map(({ steps, risks }) => [steps, risks]);
}
