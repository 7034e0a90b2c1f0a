// The linked worktrees of some repositories, folders or the machine, each with the verdict on whether it is finished.
import { groupBy } from '../collections/maps.ts';
import { filteredFiles } from '../git/files.ts';
import type { Scanner } from '../scan/scan.ts';
import type { Proof } from '../scan/second-copies/prove.ts';
import type { FoundWorktrees, WorktreePlaces } from '../scan/sweep/find.ts';
import type { Coverage } from '../scan/sweep/search.ts';
import { examineWorktreesIn } from '../scan/worktrees.ts';
import { risksIn, withoutLooseFiles } from '../worktree/risks.ts';
import { checkoutOf, type Item, type Proven, risksOfItem } from './item.ts';
import type { Selection } from './selection.ts';
import { type Clock, type Reason, reasonsToKeep } from './verdict.ts';

export interface Worktree extends Item {
  keptBecause: Reason[];
}

export interface WorktreeList extends Coverage, Pick<FoundWorktrees, 'meant'> {
  /** The largest comes first. */
  worktrees: Worktree[];
}

/** A proof reads files, so it is made only where it can change the verdict. */
export async function judgeWorktrees(
  selection: Selection,
  places: WorktreePlaces,
  clock?: Clock,
): Promise<WorktreeList> {
  const { findings, ...coverage } = await examineWorktreesIn(selection.scanner, selection.scope, places);
  const items = await withHolders(selection.scanner, findings);
  const open = items.filter((item) => withVerdict(item, clock).keptBecause.every(({ name }) => name === 'leftover'));
  const proven = await proveWorktrees(selection, open);
  const proofs = new Map(open.map((item, index) => [item, proven[index]]));
  return { ...coverage, worktrees: items.map((item) => withVerdict(proofs.get(item) ?? item, clock)) };
}

/** Where `git status` saw no edit, it is believed about the tracked files. `purge` reads those too before it deletes. */
export async function proveWorktrees(selection: Selection, items: readonly Item[]): Promise<Proven[]> {
  const withSuspects = items.map(async (item) => {
    const { state, gitDir, hostPath = '', riskCounts = {}, loose } = checkoutOf(item) ?? {};
    const isUnedited = risksIn(withoutLooseFiles(riskCounts)).length === 0;
    if (!loose || !isUnedited || item.repositories.length > 1 || (state !== 'registered' && state !== 'locked'))
      return item;
    const call = { cwd: hostPath, gitDir, workTree: hostPath };
    const filtered = loose.hasFilters ? await filteredFiles(selection.scanner.git, call).catch(() => undefined) : [];
    return { ...item, suspects: filtered && [...loose.paths, ...filtered] };
  });
  return selection.proven(await Promise.all(withSuspects));
}

/** One with no proof gets the reasons that no proof could lift. */
export function withVerdict(item: Item, clock?: Clock): Worktree {
  const proof = item.proof ?? bestProofFor(item);
  return { ...item, keptBecause: reasonsToKeep({ ...item, proof }, 'removable', clock) };
}

/** What a proof would say if every file had a second copy. */
function bestProofFor(item: Item): Proof {
  const risks = withoutLooseFiles(risksOfItem(item));
  return { onlyCopies: { files: 0, bytes: 0, paths: [] }, risks, doubts: [] };
}

/** Adds the processes that work in each checkout or leftover. Listing them takes seconds on Windows. */
export async function withHolders<Each extends Item>(scanner: Scanner, items: readonly Each[]): Promise<Each[]> {
  const mayBeWorkedIn = ({ gone, leftover, repositories }: Item): boolean =>
    !gone && (leftover !== undefined || repositories.length > 0);
  const holdersOf = items.some(mayBeWorkedIn) ? await scanner.findHolders?.() : undefined;
  return items.map((item) => (mayBeWorkedIn(item) ? { ...item, holders: holdersOf?.(item.hostPath) } : item));
}

export function isRemovable(worktree: Worktree): worktree is Worktree & Proven {
  return worktree.keptBecause.length === 0 && worktree.proof !== undefined;
}

export function isUnread({ keptBecause }: Worktree): boolean {
  return keptBecause.some(({ name }) => name === 'unread');
}

/** Nothing keeps it but that a leftover has to be named. */
export function isSpareLeftover({ keptBecause }: Worktree): boolean {
  return keptBecause.length === 1 && keptBecause[0]?.name === 'leftover';
}

/** The ignored names, such as `dist/`, that are all that keeps it. */
export function namesThatKeep({ keptBecause, proof }: Worktree): string[] {
  const { ignored: _, ...otherRisks } = proof?.risks ?? {};
  const isOnlyFiles = keptBecause.every(({ name }) => name === 'only-copy' || name === 'git-work');
  return (isOnlyFiles && !Object.values(otherRisks).some(Boolean) && proof?.ignoredNames) || [];
}

export interface CommonNames {
  names: string[];
  worktrees: Worktree[];
}

/** The ignored names that alone keep several worktrees, those that keep most first. */
export function commonNames(worktrees: readonly Worktree[]): CommonNames[] {
  const held = worktrees.filter((worktree) => namesThatKeep(worktree).length > 0);
  return [...groupBy(held, (worktree) => namesThatKeep(worktree).join('\0'))]
    .map(([key, group]) => ({ names: key.split('\0'), worktrees: group }))
    .filter((group) => group.worktrees.length > 1)
    .sort((left, right) => right.worktrees.length - left.worktrees.length);
}
