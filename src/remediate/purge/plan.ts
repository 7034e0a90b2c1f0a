// Which items of which runs may be deleted for good.
import { join } from 'node:path';
import { groupBy } from '../../collections/maps.ts';
import type { Place } from '../../paths/drive-map.ts';
import { spaceCounter } from '../../scan/hard-links.ts';
import { type OnlyCopies, totalOnlyCopies } from '../../scan/second-copies/prove.ts';
import type { Facts } from '../../selection/item.ts';
import { inWords, type Reason, reasonsToKeep } from '../../selection/verdict.ts';
import { stepContext } from '../execute.ts';
import { selectPaths } from '../partial/select.ts';
import { split } from '../partial/split.ts';
import type { Outcome } from '../plan.ts';
import type { RunHost } from '../run-host.ts';
import { slotsOf } from '../step.ts';
import { heldByCaller } from '../steps/move.ts';
import type { JournalItem } from '../store/journal.ts';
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
import { parkedDirsOf } from './contents.ts';
import { checkDeletable, type Deletable, type SpaceOf, storedTreesOf } from './deletable.ts';
import { knownRepositories } from './dependants.ts';
import { type PurgeCandidate, type StoredProof, withFacts } from './judge.ts';

export interface PurgeChoices {
  /** As the user typed them. With none, every run that is old enough. */
  runs?: readonly string[] | undefined;
  /** Only these items or parts, named as they were before the run. */
  paths?: readonly string[] | undefined;
  /** Only the runs that were made by this time. */
  cutOffMs?: number | undefined;
  discardWork?: boolean | undefined;
  /** More repositories that may borrow from a quarantined clone, as the user typed them. */
  repos?: string[] | undefined;
}

/** What goes of one of a journal's items. */
export interface Share {
  /** That item's place in its journal. */
  index: number;
  item: JournalItem;
  /** What stays of it, if only a part goes. */
  rest: JournalItem | undefined;
  /** Why it would stay but for --discard-work. */
  reasons: Reason[];
}

export interface PurgedItem extends Share, Size {
  paths: string[];
  proof: StoredProof;
}

/** What goes from one of a run's folders. */
export interface Deletion extends Size {
  folder: Place;
  items: PurgedItem[];
  /** The names in it that its journal does not list. */
  unlisted: string[];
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
  /** The reason alone, if --discard-work would delete it. */
  keptBecause?: string;
  proof?: StoredProof;
  /** The named parts of one item, which stay together. */
  paths?: string[];
  /** An earlier purge began to delete it, so it cannot be undone. */
  isBegun?: boolean;
}

export interface PurgePlan {
  command: 'purge';
  /** The run that was chosen, if it is one alone. */
  runId: string | undefined;
  runs: PurgedRun[];
  refusals: PurgeRefusal[];
  /** The named paths that no chosen run holds. */
  absent: string[];
}

interface RunItem extends PurgeCandidate {
  run: Run;
  folder: Place;
  index: number;
  rest: JournalItem | undefined;
  paths: string[];
}

type Selected = ReturnType<typeof selectPaths>;

type JudgedItem = RunItem & { facts: Facts & { proof: StoredProof } };

export async function planPurge(host: RunHost, history: History, choices: PurgeChoices): Promise<PurgePlan> {
  const { runs: named = [], paths = [] } = choices;
  const plan: PurgePlan = { command: 'purge', runId: undefined, runs: [], refusals: [], absent: [...paths] };
  const chosen = new Map<Run, RunItem[]>();
  const runIds: string[] = [];
  for (const run of chooseRuns(history, choices)) {
    const { selections, absent = [] }: Partial<Selected> = paths.length > 0 ? selectPaths(host, run, paths) : {};
    if (selections?.size === 0 && run.state !== 'unreadable') continue;
    plan.absent = plan.absent.filter((path) => absent.includes(path));
    runIds.push(run.runId);
    const fault = whyNotPurge(host, run);
    if (!fault) chosen.set(run, itemsIn(host, run, run.state === 'partly-purged' ? undefined : selections));
    else for (const { path } of foldersOf(run)) plan.refusals.push({ path, outcome: 'refused', reason: fault });
  }

  const judged = await withFacts(host, [...chosen.values()].flat(), knownRepositories(host, history, choices.repos));
  const byRun = groupBy(judged, ({ run }) => run);
  // One count for the whole plan, since the names of a hard-linked file may lie in several items.
  const spaceOf = spaceCounter();
  for (const run of chosen.keys()) planRun(host, plan, run, byRun.get(run) ?? [], choices, spaceOf);
  if (named.length === 0) plan.refusals.push(...unseenRuns(history));
  return { ...plan, runId: runIds.length === 1 ? runIds[0] : undefined };
}

/** Whether it takes anything that would stay but for --discard-work. */
export function discardsWork({ items, unlisted }: Deletion): boolean {
  return unlisted.length > 0 || items.some(({ reasons }) => reasons.length > 0);
}

function chooseRuns(history: History, { runs = [], cutOffMs = Infinity }: PurgeChoices): Run[] {
  if (runs.length === 0) return history.runs.filter(({ createdAt }) => Date.parse(createdAt) <= cutOffMs);
  const named = [...new Set(runs.map((typed) => findRun(history, typed)))];
  for (const run of named) requireReadable(run);
  return named;
}

function foldersOf({ parts, problems }: Run): { path: string }[] {
  return [...parts.map(({ folder }) => folder), ...problems];
}

function whyNotPurge(host: RunHost, run: Run): string | undefined {
  if (run.state === 'unreadable') return run.problems[0]?.reason;
  if (run.state === 'interrupted')
    return `the run was interrupted, and may hold half a tree; first run drive-litter undo ${run.runId}`;
  return run.parts.flatMap(({ folder }) => heldByCaller(folder.hostPath, host) ?? [])[0];
}

function itemsIn(host: RunHost, run: Run, selections?: Selected['selections']): RunItem[] {
  return run.parts.flatMap(({ folder, journal }) => {
    const { context } = stepContext(host, run.runId, folder.hostPath);
    return journal.items.flatMap((listed, index): RunItem[] => {
      const selection = selections?.get(listed);
      if (selections && !selection) return [];
      const isBegun = journal.state === 'purging' || listed.state === 'purging';
      const part = selection && !isBegun ? split(listed, selection, context) : undefined;
      const share = part?.rest ? part : { item: listed, rest: undefined, paths: [listed.path] };
      return [{ ...share, run, folder, index, listed, isBegun, context }];
    });
  });
}

function planRun(
  host: RunHost,
  plan: PurgePlan,
  run: Run,
  judged: readonly JudgedItem[],
  { discardWork, paths = [] }: PurgeChoices,
  spaceOf: SpaceOf,
): void {
  const { runId, state } = run;
  const going = groupBy(
    judged.flatMap((each) => {
      const taken = weigh(each, discardWork, spaceOf);
      if ('outcome' in taken) plan.refusals.push(taken);
      return 'outcome' in taken ? [] : { folder: each.folder, taken };
    }),
    ({ folder }) => folder,
  );
  const wholeItems = [...going.values()].flat().filter(({ taken }) => !taken.rest).length;
  const listed = new Set([DISCARDED_SLOT, ...itemsOf(run).flatMap(({ steps }) => slotsOf(steps))]);
  const takesUnlisted = discardWork && paths.length === 0;
  let isWhole = wholeItems === itemsOf(run).length;

  const strays = run.parts.map(({ folder }) => {
    const unlisted = slotsIn(host.disk, folder.hostPath).filter((slot) => !listed.has(slot));
    const trees = takesUnlisted
      ? unlisted.map((slot) => checkDeletable(host, join(folder.hostPath, slot), spaceOf))
      : [];
    const obstacle = trees.find((tree) => tree.obstacle)?.obstacle;
    if (obstacle) plan.refusals.push(blocked(folder.path, runId, obstacle));
    else if (unlisted.length > 0 && !takesUnlisted && paths.length === 0)
      plan.refusals.push(kept(folder.path, runId, `it holds files that its journal does not list (${unlisted[0]})`));
    if (obstacle || (unlisted.length > 0 && !takesUnlisted)) isWhole = false;
    return { folder, unlisted, trees };
  });

  // A run that is partly purged has no journal left to record single items in.
  if (!isWhole && (going.size === 0 || state === 'partly-purged')) return;
  const deletions = strays.flatMap(({ folder, unlisted, trees }): Deletion[] => {
    const items = going.get(folder)?.map(({ taken }) => taken) ?? [];
    if (!isWhole && items.length === 0) return [];
    const onlyCopies = totalOnlyCopies(items.map(({ proof }) => proof.onlyCopies));
    const size = totalSize(isWhole ? [...items, ...trees] : items);
    return [{ folder, items, unlisted: isWhole ? unlisted : [], ...size, onlyCopies }];
  });
  plan.runs.push({ run, isWhole, deletions });
}

function weigh(judged: JudgedItem, discardWork: boolean | undefined, spaceOf: SpaceOf): PurgedItem | PurgeRefusal {
  const { run, index, item, rest, paths, context, isBegun, facts } = judged;
  const { proof } = facts;
  const reasons = reasonsToKeep(facts, 'purge');
  if (reasons.length > 0 && !discardWork)
    return { ...kept(item.path, run.runId, inWords(reasons)), proof, paths, isBegun };

  // The digest of a rescued copy is no file of the user's.
  const steps = item.steps.filter(({ type }) => type !== 'copy');
  const check = (hostPath: string): Deletable => checkDeletable(context, hostPath, spaceOf);
  const trees = storedTreesOf(context, run, steps).map(({ hostPath }) => check(hostPath));
  const obstacle = [...trees, ...parkedDirsOf(steps, context).map(check)].find((tree) => tree.obstacle)?.obstacle;
  if (obstacle && !isBegun) return { ...blocked(item.path, run.runId, obstacle), proof };
  return { index, item, rest, paths, reasons, proof, ...totalSize(trees) };
}

function kept(path: string, runId: string, keptBecause: string): PurgeRefusal {
  const reason = `${keptBecause}; it stays in the quarantine unless you add --discard-work`;
  return { path, runId, outcome: 'refused', reason, keptBecause };
}

function blocked(path: string, runId: string, obstacle: string): PurgeRefusal {
  return { path, runId, outcome: 'refused', reason: `${obstacle}. None of it was deleted: mend that, or undo it` };
}
