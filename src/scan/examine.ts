// The part of a scan that asks git.
import { causeOf, UserError } from '../host/errors.ts';
import type { Git } from '../host/git.ts';
import { findTypedPath } from '../host/locate.ts';
import { placeOf } from '../paths/drive-map.ts';
import type { Checkout } from '../worktree/checkout.ts';
import { classify, type FoundCheckout, type Repository } from '../worktree/classify.ts';
import { enclosingCheckout, registrationsOf, staleCheckouts } from '../worktree/registrations.ts';
import { blockersOf } from './blockers.ts';
import { actionFor, type Finding, type Unreadable } from './finding.ts';
import type { Machine } from './machine.ts';
import type { Surveyed } from './survey.ts';

/** The git dirs that may list stale entries: those met in the litter, and those that hold `folders` or are in `repos`. */
export function knownParents(machine: Machine, litter: Surveyed[], folders: string[], repos: string[]): Set<string> {
  const named = repos.map((typed) => {
    const checkout = enclosingCheckout(machine, findTypedPath(machine, typed, machine.cwd));
    if (!checkout?.commonDir) throw new UserError(`--repo ${typed} is not in a git repository`, checkout?.reason);
    return checkout;
  });
  const checkouts: (Checkout | undefined)[] = [
    ...litter.flatMap((surveyed) => surveyed.checkouts),
    ...(litter.length > 0 ? folders.map((folder) => enclosingCheckout(machine, folder)) : []),
    ...named,
  ];
  return new Set(
    checkouts.flatMap((checkout) => (checkout?.commonDir ? machine.files.realpathSync.native(checkout.commonDir) : [])),
  );
}

/** Completes each surveyed tree with its stale entries, and with git's word on every checkout. The trees may be parts of `allLitter`. */
export async function examine(
  machine: Machine,
  git: Git,
  litter: Surveyed[],
  parents: Set<string>,
  allLitter = litter,
): Promise<Finding[]> {
  const found: FoundCheckout[] = litter.flatMap(({ candidate, checkouts }) =>
    checkouts.map((checkout) => ({ ...checkout, foundIn: candidate })),
  );
  const ofMovedTrees = new Set(found.flatMap(({ state, gitDir }) => (state === 'moved' ? gitDir : [])));
  const unreadParents: Unreadable[] = [];
  for (const commonDir of parents) {
    try {
      // The entry of a tree that was moved without git is that tree's, and not stale.
      const entries = registrationsOf(machine, commonDir).filter(({ adminDir }) => !ofMovedTrees.has(adminDir));
      for (const { candidate } of litter) {
        found.push(
          ...staleCheckouts(machine, commonDir, entries, candidate).map((stale) => ({ ...stale, foundIn: candidate })),
        );
      }
    } catch (error) {
      const reason = `its worktree entries could not be read: ${causeOf(error)}`;
      unreadParents.push({ path: placeOf(machine.drives, commonDir).path, reason });
    }
  }

  const repositories = await classify({ ...machine, git }, found);
  const met = allLitter.flatMap(({ checkouts }) => checkouts);
  return litter.map((surveyed) => {
    const own = repositories.filter((_, index) => found[index]?.foundIn === surveyed.candidate);
    return toFinding(machine, surveyed, own, unreadParents, met);
  });
}

function toFinding(
  machine: Machine,
  surveyed: Surveyed,
  repositories: Repository[],
  unreadParents: Unreadable[],
  met: Checkout[],
): Finding {
  const { candidate, tree } = surveyed;
  const unreadable = [...tree.unreadable, ...unreadParents];
  const notes = tree.changed ? ['it changed while it was being read, so something may still be writing to it'] : [];
  return {
    ...candidate,
    evidence: [...candidate.evidence, ...notes],
    files: tree.files,
    bytes: tree.bytes,
    createdAt: new Date(tree.createdMs).toISOString(),
    modifiedAt: new Date(tree.modifiedMs).toISOString(),
    repositories: repositories.toSorted((left, right) => (left.path < right.path ? -1 : 1)),
    unreadable,
    blockers: blockersOf(machine, surveyed, repositories, unreadable, met),
    action: actionFor(repositories, unreadable),
  };
}
