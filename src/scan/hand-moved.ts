// The obvious mend for a phantom is to move or copy its worktree by hand. That works until the entry is deregistered.
import { join } from 'node:path';
import { causeOf } from '../host/errors.ts';
import { locateReported } from '../host/locate.ts';
import { hostPathHolds, hostSegmentsBelow, pathBelow, placeOf } from '../paths/drive-map.ts';
import { type Checkout, needsDeregistering, parentFolder } from '../worktree/checkout.ts';
import { hasAbandonedLock, type Repository } from '../worktree/classify.ts';
import { enclosingCheckout } from '../worktree/registrations.ts';
import type { Blocker, Candidate } from './finding.ts';
import type { Machine } from './machine.ts';
import type { Neighbours } from './neighbours.ts';

/** Git keeps no record of such a tree, so it is looked for at the intended path, the current folder, in `met` and close by. */
export function handMovedFinder(
  machine: Machine,
  met: readonly Checkout[],
  neighbours: Neighbours,
): (candidate: Candidate, checkout: Repository) => Blocker | undefined {
  const moved = met.filter(({ state }) => state === 'moved');
  let current: (Checkout | undefined)[] | undefined;
  return (candidate, checkout) => {
    const { path, hostPath, state, gitfile, gitDir, commonDir } = checkout;
    if (!gitDir || !(needsDeregistering(state) || hasAbandonedLock(checkout))) return undefined;
    try {
      const intended = intendedHostPath(machine, candidate, hostPath);
      current ??= [enclosingCheckout(machine, machine.cwd)];
      const places = gitfile ? [] : [hostPath, intended, commonDir && parentFolder(commonDir)];
      const nearby = places.flatMap((place) => (place ? neighbours.successorsOf(place) : []));
      const user = [intended ? enclosingCheckout(machine, intended) : undefined, ...current, ...moved, ...nearby].find(
        (other) =>
          other?.gitDir === gitDir &&
          (other.state === 'moved' || other.state === 'copy') &&
          !hostPathHolds(candidate.hostPath, other.hostPath),
      );
      return user && blockerFor(machine, user, path, gitDir);
    } catch (error) {
      const reason = `the intended path of ${path} could not be read: ${causeOf(error)}`;
      return { reason, wayForward: 'mend that, since a checkout there may use its entry' };
    }
  };
}

function blockerFor(machine: Machine, user: Checkout, path: string, gitDir: string): Blocker {
  const backPointer = placeOf(machine.drives, join(gitDir, 'gitdir')).path;
  return {
    reason: `${placeOf(machine.drives, user.hostPath).path} was moved or copied from ${path} without git, and uses its entry`,
    wayForward: `to keep using it, write the path of its .git file into ${backPointer}; if not, rename that .git file`,
  };
}

export function intendedHostPath(
  machine: Machine,
  { hostPath, intendedPath }: Candidate,
  tree: string,
): string | undefined {
  if (!intendedPath) return undefined;
  return locateReported(machine, pathBelow(intendedPath, ...(hostSegmentsBelow(hostPath, tree) ?? [])));
}
