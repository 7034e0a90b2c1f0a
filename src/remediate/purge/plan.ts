// Which runs, or with --safe which of their items, may be deleted for good.
import { join } from 'node:path';
import type { Place } from '../../paths/drive-map.ts';
import { knownParents } from '../../scan/examine.ts';
import { type OnlyCopies, type Proof, totalOnlyCopies } from '../../scan/second-copies/prove.ts';
import { enclosingCheckout } from '../../worktree/registrations.ts';
import { stepContext } from '../execute.ts';
import type { Outcome } from '../plan.ts';
import { type RunHost, unlessUnreachable } from '../run-host.ts';
import { explain } from '../safe-files.ts';
import { slotsOf } from '../step.ts';
import { pathsOf } from '../steps/entry.ts';
import { heldByCaller } from '../steps/move.ts';
import {
  findRun,
  type History,
  itemsOf,
  type Run,
  requireReadable,
  type Size,
  totalSize,
  unseenRuns,
} from '../store/runs.ts';
import { DISCARDED_SLOT, slotsIn } from '../store/store.ts';
import { type ProvenHolding, proveItems, type StoredItem } from './contents.ts';
import { checkDeletable } from './deletable.ts';
import { proofOfOriginal } from './rescued-copy.ts';
import { quarantinedGitDirs, workIn } from './work.ts';

export interface PurgeChoices {
  /** As the user typed them. */
  runs?: readonly string[] | undefined;
  olderThanMs?: number | undefined;
  discardWork?: boolean | undefined;
  safe?: boolean | undefined;
  /** More repositories that may borrow from a quarantined clone, as the user typed them. */
  repos?: string[] | undefined;
}

/** What goes from one of a run's folders. */
export interface Deletion extends Size {
  folder: Place;
  /** The places of the items in that folder's journal. */
  indexes: number[];
  onlyCopies: OnlyCopies;
}

export interface PurgedRun {
  run: Run;
  /** Otherwise the rest of it stays, and can still be undone. */
  isWhole: boolean;
  deletions: Deletion[];
}

export interface PurgeRefusal extends Outcome {
  runId?: string;
  onlyCopies?: OnlyCopies;
}

export interface PurgePlan {
  command: 'purge';
  /** The run that was chosen, if it is one alone. */
  runId: string | undefined;
  runs: PurgedRun[];
  refusals: PurgeRefusal[];
}

interface RunItem extends StoredItem {
  run: Run;
  folder: Place;
  index: number;
}

interface JudgedItem extends RunItem {
  onlyCopies: OnlyCopies;
  /** Why it needs --discard-work. */
  work: string | undefined;
  /** The first reason why it is not proven spare, besides its only copies. */
  doubt: string | undefined;
}

export async function planPurge(host: RunHost, history: History, choices: PurgeChoices): Promise<PurgePlan> {
  const chosen = chooseRuns(history, choices);
  const plan: PurgePlan = {
    command: 'purge',
    runId: chosen.length === 1 ? chosen[0]?.runId : undefined,
    runs: [],
    refusals: [],
  };
  const faults = new Map(chosen.map((run) => [run, whyNotPurge(host, run)]));
  const repositories = knownRepositories(host, history, choices.repos);
  const judged = new Map(chosen.map((run): [Run, JudgedItem[]] => [run, []]));
  const stored = chosen.flatMap((run) => (faults.get(run) ? [] : itemsIn(host, run)));
  for (const proven of await proveItems(host, stored)) judged.get(proven.run)?.push(await judge(proven, repositories));

  for (const [run, items] of judged) {
    const fault = faults.get(run);
    const unlisted = fault ? undefined : unlistedFiles(host, run);
    const work = choices.discardWork ? undefined : (items.find((item) => item.work)?.work ?? unlisted);
    if (fault) refuseRun(plan, run, items, fault);
    else if (choices.safe) takeSpare(host, plan, run, items, unlisted);
    else if (work)
      refuseRun(plan, run, items, `${work}; undo it to get that back, or add --discard-work to delete it for good`);
    else take(host, plan, run, items, true);
  }
  if (choices.olderThanMs !== undefined) plan.refusals.push(...unseenRuns(history));
  return plan;
}

function chooseRuns(history: History, { runs = [], olderThanMs }: PurgeChoices): Run[] {
  if (olderThanMs !== undefined)
    return history.runs.filter(({ createdAt }) => Date.now() - Date.parse(createdAt) >= olderThanMs);
  const named = [...new Set(runs.map((typed) => findRun(history, typed)))];
  for (const run of named) requireReadable(run);
  return named;
}

function whyNotPurge(host: RunHost, run: Run): string | undefined {
  if (run.state === 'unreadable') return run.problems[0]?.reason;
  if (run.state === 'interrupted')
    return `the run was interrupted, and may hold half a tree; undo run ${run.runId} first`;
  return run.parts.flatMap(({ folder }) => heldByCaller(folder.hostPath, host) ?? [])[0];
}

function itemsIn(host: RunHost, run: Run): RunItem[] {
  return run.parts.flatMap(({ folder, journal }) => {
    const { context } = stepContext(host, run.runId, folder.hostPath);
    return journal.items.map((item, index) => ({ run, folder, index, item, context }));
  });
}

/** The current repository, those that were named, and the clones that any run has in quarantine. */
function knownRepositories(host: RunHost, { runs }: History, repos: string[] = []): Set<string> {
  const { machine } = host;
  const quarantined = runs
    .flatMap((run) => itemsIn(host, run))
    .flatMap(({ item, context }) =>
      item.steps.flatMap((step) => (step.type === 'quarantine' ? quarantinedGitDirs(step, context) : [])),
    );
  const current = enclosingCheckout(machine, machine.cwd)?.commonDir;
  return new Set([...(current ? [current] : []), ...knownParents(machine, [], [], repos), ...quarantined]);
}

function isBeingPurged({ run, item }: RunItem): boolean {
  return run.state === 'partly-purged' || item.state === 'purging';
}

async function judge(
  { holdings, ...stored }: RunItem & { holdings: ProvenHolding[] },
  repositories: ReadonlySet<string>,
): Promise<JudgedItem> {
  let work: string | undefined;
  try {
    for (const holding of holdings)
      if (holding.copy) holding.proof = await proofOfOriginal(holding, holding.copy, stored.context);
    // Half a tree cannot be weighed, and it was weighed before the purge began.
    if (!isBeingPurged(stored)) work = await workIn(stored, holdings, repositories);
  } catch (error) {
    work = `whether it holds work is unknown (${explain(stored.context, error)})`;
  }
  const proofs: Proof[] = holdings.map(({ proof }) => proof);
  const doubt = isBeingPurged(stored) ? undefined : proofs.flatMap(({ doubts }) => doubts)[0];
  return { ...stored, work, doubt, onlyCopies: totalOnlyCopies(proofs.map(({ onlyCopies }) => onlyCopies)) };
}

function unlistedFiles({ disk }: RunHost, run: Run): string | undefined {
  const listed = new Set([DISCARDED_SLOT, ...itemsOf(run).flatMap(({ steps }) => slotsOf(steps))]);
  const isListed = run.parts.every(({ folder }) => slotsIn(disk, folder.hostPath).every((slot) => listed.has(slot)));
  return isListed || run.state === 'partly-purged' ? undefined : 'it holds files that its journal does not list';
}

function onlyCopiesIn(folder: Place, items: readonly JudgedItem[]): OnlyCopies {
  return totalOnlyCopies(items.filter((item) => item.folder === folder).map(({ onlyCopies }) => onlyCopies));
}

function refuseRun(plan: PurgePlan, { parts, problems }: Run, items: readonly JudgedItem[], reason: string): void {
  for (const { folder } of parts) {
    const onlyCopies = items.length > 0 ? onlyCopiesIn(folder, items) : undefined;
    plan.refusals.push({ path: folder.path, outcome: 'refused', reason, onlyCopies });
  }
  for (const { path } of problems) plan.refusals.push({ path, outcome: 'refused', reason });
}

function takeSpare(
  host: RunHost,
  plan: PurgePlan,
  run: Run,
  items: readonly JudgedItem[],
  unlisted: string | undefined,
): void {
  const spare: JudgedItem[] = [];
  for (const judged of items) {
    const { item, onlyCopies, work, doubt } = judged;
    const reason = work ?? doubt ?? (onlyCopies.files > 0 ? 'not all of it has a second copy' : undefined);
    if (reason) plan.refusals.push({ path: item.path, outcome: 'refused', reason, runId: run.runId, onlyCopies });
    else spare.push(judged);
  }
  if (unlisted) refuseRun(plan, run, [], unlisted);
  const isWhole = spare.length === items.length && !unlisted;
  if (isWhole || (spare.length > 0 && run.state !== 'partly-purged')) take(host, plan, run, spare, isWhole);
}

function take(host: RunHost, plan: PurgePlan, run: Run, items: readonly JudgedItem[], isWhole: boolean): void {
  const deletions: Deletion[] = [];
  const slots = new Set(items.flatMap(({ item }) => slotsOf(item.steps)));
  for (const { folder } of run.parts) {
    const own = items.filter((item) => item.folder === folder);
    const leaving = slotsIn(host.disk, folder.hostPath).filter((slot) => isWhole || slots.has(slot));
    if (!isWhole && own.length + leaving.length === 0) continue;
    const trees = leaving.map((slot) => checkDeletable(host, join(folder.hostPath, slot)));
    const parked = own.flatMap(parkedDirsOf).map((parkedDir) => checkDeletable(host, parkedDir));
    const obstacle = [...trees, ...parked].find((tree) => tree.obstacle)?.obstacle;
    if (obstacle && run.state !== 'partly-purged')
      return refuseRun(plan, run, items, `${obstacle}. Nothing was deleted: mend that, or undo the run`);
    const receipts = new Set(own.flatMap(({ item }) => slotsOf(item.steps.filter(({ type }) => type === 'copy'))));
    const size = totalSize(trees.filter((_, index) => !receipts.has(leaving[index] ?? '')));
    deletions.push({
      folder,
      indexes: own.map(({ index }) => index),
      ...size,
      onlyCopies: onlyCopiesIn(folder, items),
    });
  }
  plan.runs.push({ run, isWhole, deletions });
}

function parkedDirsOf({ item, context }: RunItem): string[] {
  return item.steps.flatMap(
    (step) => (step.type === 'park' && unlessUnreachable(() => pathsOf(step.entry, context).parkedDir)) || [],
  );
}
