// What clean, rescue, undo and purge share: print the plan, ask, check that it still holds, carry it out.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { disk } from '../../host/disk.ts';
import { MOUNT_ROOT_VARIABLE } from '../../host/drive-source.ts';
import { UserError } from '../../host/errors.ts';
import type { RunResult } from '../../remediate/execute.ts';
import type { Outcome } from '../../remediate/plan.ts';
import type { RunHost } from '../../remediate/run-host.ts';
import { outcomeLines } from '../../report/plan-text.ts';
import { hasPlaceToLook } from '../../scan/scan.ts';
import { type Context, EXIT } from '../command.ts';
import { type OpenScope, openScope, type ScopeOptions } from '../scope.ts';
import { type ApplyOptions, mayApply, requireWayToConfirm } from '../shared-options.ts';

/** A plan, ready to be shown and carried out. */
export interface Proposal {
  runId: string | null;
  /** What will be done, with any details that `--json` should show. */
  planned: { path: string }[];
  refusals: Outcome[];
  lines: string[];
  /** Whatever must be the same after the question as before it. */
  substance: unknown;
  carryOut(): Promise<RunResult & { closingLines?: string[] }>;
}

export const EMPTY_PROPOSAL: Proposal = {
  runId: null,
  planned: [],
  refusals: [],
  lines: [],
  substance: null,
  carryOut: () => Promise.resolve({ runId: null, outcomes: [] }),
};

interface Verb {
  /** `Cleaned` */
  done: string;
  nothingToDo: string;
  propose(host: RunHost, opened: OpenScope): Promise<Proposal>;
}

export type ChangeOptions = ScopeOptions & ApplyOptions & { json?: boolean | undefined };

export async function planAndApply(options: ChangeOptions, context: Context, verb: Verb): Promise<number> {
  const { terminal } = context;
  requireWayToConfirm(options, context);
  const opened = await openScope(options, context);
  const { machine, git } = opened.scanner;
  if (!hasPlaceToLook(machine, opened.scope)) {
    throw new UserError(
      'This is not Windows, so there are no drives to work on',
      `Set ${MOUNT_ROOT_VARIABLE}, or add --project.`,
    );
  }
  const interruption = new AbortController();
  const checkpoint = (): Promise<void> => nextTurn().then(() => interruption.signal.throwIfAborted());
  const host = { machine, disk, git, checkpoint };
  const say = (lines: string[]): void => (options.json ? undefined : terminal.print(lines));

  function finish(runId: string | null, items: Outcome[]): number {
    if (options.json) terminal.printJson({ runId, items });
    return items.some(({ outcome }) => outcome === 'refused' || outcome === 'failed') ? EXIT.found : EXIT.ok;
  }

  const propose = (): Promise<Proposal> => opened.withProgress(() => verb.propose(host, opened));
  let proposal = await propose();
  const { runId, planned, refusals } = proposal;
  const lines = [...proposal.lines, ...outcomeLines(refusals, verb.done, terminal.style)];
  if (options.json && options.apply && !options.yes) terminal.printError(lines);
  say(lines);

  if (planned.length === 0) {
    say([refusals.length > 0 ? 'Nothing was changed.' : verb.nothingToDo]);
    return finish(runId, refusals);
  }
  if (!(await mayApply(options))) {
    say([options.apply ? 'Nothing was changed.' : 'This is only the plan. Add --apply to carry it out.']);
    const items = planned.map(
      ({ path, ...details }): Outcome => ({ path, outcome: 'planned', reason: null, ...details }),
    );
    return finish(runId, [...items, ...refusals]);
  }
  if (!options.yes) proposal = unchanged(proposal, await propose());

  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => interruption.abort(new UserError('it was interrupted')));
  }
  const result = await proposal.carryOut();
  say([...outcomeLines(result.outcomes, verb.done, terminal.style), ...(result.closingLines ?? [])]);
  return finish(result.runId, [...result.outcomes, ...refusals]);
}

function unchanged(shown: Proposal, fresh: Proposal): Proposal {
  if (JSON.stringify(shown.substance) === JSON.stringify(fresh.substance)) return fresh;
  throw new UserError(
    'Things changed while the question was open, so nothing was done',
    'Run the command again to see the new plan.',
  );
}
