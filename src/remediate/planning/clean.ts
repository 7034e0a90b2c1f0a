// Decides what a clean takes, and says why it leaves the rest.
import { formatCount } from '../../collections/wording.ts';
import { detailsOf, type Volume } from '../../host/drive-details.ts';
import { driveHolding } from '../../paths/drive-map.ts';
import { readDrivePath } from '../../paths/spellings.ts';
import type { Unreadable } from '../../scan/finding.ts';
import { childParts, type Part } from '../../scan/parts.ts';
import { isNamedLikeLitter } from '../../scan/search-roots.ts';
import { MOST_PIECES } from '../../selection/cutter.ts';
import type { Facts, Item, Proven } from '../../selection/item.ts';
import type { Otherwise, Selection } from '../../selection/selection.ts';
import { cutAroundOnlyCopies } from '../../selection/spare-pieces.ts';
import { type Clock, type Filter, inWords, mayGo, type Reason, reasonsToKeep } from '../../selection/verdict.ts';
import { isRemovable, isUnread, judgeWorktrees, withHolders } from '../../selection/worktrees.ts';
import { borrowersOf } from '../../worktree/alternates.ts';
import { parentFolder } from '../../worktree/checkout.ts';
import { shown } from '../safe-files.ts';
import { cleanItem } from './clean-item.ts';
import type { Planner } from './planner.ts';

export interface CleanChoice {
  /** `clean-worktree` takes linked worktrees wherever they are, and `clean-merged` those that are removable. */
  action: 'clean' | 'clean-worktree' | 'clean-merged';
  /** As the user typed them. With none, every finding that is plainly litter. For `clean-merged`, the folders to search. */
  paths: readonly string[];
  /** For `clean-merged`: searches the machine. */
  all?: boolean | undefined;
  /** Takes only what is proven to have a second copy. */
  safe?: boolean | undefined;
  /** Takes only the paths, or the children of a named finding, in which nothing has changed for this long. */
  olderThanMs?: number | undefined;
  /** Also deletes each merged worktree's local branch. */
  deleteBranch?: boolean | undefined;
}

export async function planClean(
  planner: Planner,
  selection: Selection,
  choice: CleanChoice,
  listVolumes: () => Promise<Volume[]>,
): Promise<void> {
  const clock = { now: Date.now(), olderThanMs: choice.olderThanMs };
  if (choice.action === 'clean-merged') return planMerged(planner, selection, choice, clock);
  const filter = choice.safe ? 'safe' : choice.paths.length > 0 ? 'named' : 'clean';
  const items = await withHolders(selection.scanner, await itemsOf(planner, selection, choice, clock));
  // Asking for the drives' kinds can take seconds, so it waits until something depends on the answer.
  if (filter !== 'named' && items.some((item) => !item.named && mayGo(item, 'litter'))) {
    const volumes = await listVolumes();
    for (const item of items) item.foreignDrive = foreignDriveOf(planner, item, volumes);
  }
  const admits = (item: Item, by: Filter = filter): boolean => !refuses(planner, item, reasonsToKeep(item, by, clock));

  let taken: Proven[];
  if (choice.safe) {
    // The work in a finding, and whatever blocks it, keep back only the pieces that hold them.
    const litter = items.filter((item) => admits(item, 'litter'));
    const { pieces, scattered, postponed } = await cutAroundOnlyCopies(selection, litter);
    for (const item of scattered) refuseRest(planner, item);
    if (postponed > 0) planner.notes.push(postponedNote(postponed));
    taken = (await withHolders(selection.scanner, pieces)).filter((piece) => admits(piece));
  } else taken = await selection.proven(items.filter((item) => admits(item)));

  const going = new Set(taken.map(({ hostPath }) => hostPath));
  const stayingClones = items
    .filter(({ hostPath }) => !going.has(hostPath))
    .flatMap(({ repositories }) =>
      repositories.flatMap(({ state, gitDir }) => (state === 'repository' && gitDir) || []),
    );
  for (const item of taken.filter((each) => !refusesLender(planner, each, stayingClones))) {
    const planned = cleanItem(planner, item, choice);
    if (planned.steps.length > 0) planner.items.push(planned);
  }
}

/** A worktree that is kept is no refusal: nobody asked for it to go. */
async function planMerged(planner: Planner, selection: Selection, choice: CleanChoice, clock: Clock): Promise<void> {
  planner.worktrees = await judgeWorktrees(selection, { folders: choice.paths, all: choice.all }, clock);
  const { worktrees, unreadable } = planner.worktrees;
  refuseUnread(planner, unreadable);
  for (const { path, keptBecause } of worktrees.filter(isUnread)) planner.refusePath(path, inWords(keptBecause));
  for (const worktree of worktrees.filter(isRemovable)) planner.items.push(cleanItem(planner, worktree, choice));
}

function refuseRest(planner: Planner, item: Proven): void {
  const reason = 'the rest of it has no twin, or lies among only copies';
  planner.refuse(item, [{ reason, wayForward: wayForward(item) }], item.proof.onlyCopies);
}

function postponedNote(count: number): string {
  const [most, more] = [MOST_PIECES, count].map(formatCount);
  return `A run takes the ${most} largest spare pieces of a folder, which leaves ${more} for later runs.`;
}

/** A job that is the same on every machine names sinks that some of them lack. A mistyped path is still an error. */
function unattended(planner: Planner, selection: Selection): Otherwise {
  return (typed, error) => {
    const path = readDrivePath(typed)?.path;
    if (!path || !isNamedLikeLitter(planner.machine, path)) throw error;
    if (selection.isAbsent(typed)) planner.notes.push(`Nothing is at ${path} on this machine.`);
    else planner.refusePath(path, error.message);
  };
}

function refuseUnread(planner: Planner, unreadable: readonly Unreadable[] = []): void {
  for (const { path, reason } of unreadable) planner.refusePath(path, `it could not be read: ${reason}`);
}

async function itemsOf(planner: Planner, selection: Selection, choice: CleanChoice, clock: Clock): Promise<Item[]> {
  const { action, paths, olderThanMs } = choice;
  const picked = await (action === 'clean-worktree'
    ? selection.worktrees(paths)
    : paths.length > 0
      ? selection.named(paths, choice.safe || olderThanMs !== undefined ? unattended(planner, selection) : undefined)
      : selection.all());
  refuseUnread(planner, picked.unreadable);

  const childrenOrItself = (each: Part): Part[] => {
    const children = each.named && !each.part.isPart ? childParts(selection.scanner.machine, each) : [];
    return children.length > 0 ? children : [each];
  };
  const asked = olderThanMs === undefined ? picked.parts : picked.parts.flatMap(childrenOrItself);
  const parts = selection.piecesBeside(asked, planner.leaving);
  const others = picked.others.filter(({ hostPath }) => !planner.leaving.hasAtOrAbove(hostPath));
  if (!olderThanMs) return selection.items({ parts, others });

  const unchanged = await selection.items({ parts, others }, clock.now - olderThanMs);
  const old = unchanged.filter((item) => mayGo(item, 'old', clock));
  const all = parts.length + others.length;
  if (old.length < all) planner.notes.push(`Changed too recently to be taken: ${all - old.length} of ${all}.`);
  return old;
}

function foreignDriveOf({ machine }: Planner, { hostPath }: Item, volumes: Volume[]): Facts['foreignDrive'] {
  const drive = driveHolding(machine.drives, hostPath);
  const kind = drive && detailsOf(drive, volumes).kind;
  return kind === 'removable' || kind === 'remote' ? kind : undefined;
}

/** Refuses an item that cannot be moved, or that there are reasons to keep, and says whether it did. */
function refuses(planner: Planner, item: Item, reasons: Reason[]): boolean {
  const isBlocked = reasons.some(({ name }) => name === 'blocked');
  const blockers = isBlocked ? [...item.blockers] : [];
  if (planner.arriving.hasAtOrBelow(item.hostPath.toLowerCase()))
    blockers.push({ reason: 'this same plan rescues something into it', wayForward: 'clean it afterwards' });
  if (blockers.length > 0) planner.refuse(item, blockers);
  else if (reasons.length > 0)
    planner.refuse(item, [{ reason: inWords(reasons), wayForward: wayForward(item) }], item.proof?.onlyCopies);
  return blockers.length + reasons.length > 0;
}

function wayForward(item: Item): string {
  if (item.owned?.length) return 'programs keep some of it there on purpose, so name the other parts';
  return item.proof && !mayGo(item, 'spare')
    ? 'name it without --safe to clean it anyway'
    : 'name it to clean it anyway';
}

/** A borrower that was named too does not block its lender, unless it turns out to stay. */
function refusesLender(planner: Planner, item: Item, stayingClones: string[]): boolean {
  const holdsClone = item.repositories.some(({ state }) => state === 'repository');
  const [borrower] = holdsClone ? borrowersOf(planner.machine, stayingClones, item.hostPath) : [];
  if (!borrower) return false;
  const reason = `${shown(planner.host, parentFolder(borrower))} stays, and borrows git objects from a repository in it`;
  planner.refuse(item, [{ reason, wayForward: 'deal with that one first' }]);
  return true;
}
