// The obvious mend for a phantom is to move or copy its worktree by hand. That works until the entry is deregistered.
import { join } from 'node:path';
import { causeOf } from '../host/errors.ts';
import { locateReported } from '../host/locate.ts';
import { hostPathHolds, hostSegmentsBelow, pathBelow, placeOf } from '../paths/drive-map.ts';
import type { Checkout } from '../worktree/checkout.ts';
import { needsDeregistering } from '../worktree/checkout.ts';
import { enclosingCheckout } from '../worktree/registrations.ts';
import type { Blocker, Candidate } from './finding.ts';
import type { Machine } from './machine.ts';

/** Git keeps no record of such a tree, so it is looked for at the intended path, the current folder and in `met`. */
export function handMovedBlocker(
  machine: Machine,
  candidate: Candidate,
  { path, hostPath, state, gitDir }: Checkout,
  met: readonly Checkout[],
): Blocker | undefined {
  if (!gitDir || !needsDeregistering(state)) return undefined;
  let nearby: Checkout[];
  try {
    nearby = [intendedHostPath(machine, candidate, hostPath), machine.cwd].flatMap(
      (folder) => (folder && enclosingCheckout(machine, folder)) || [],
    );
  } catch (error) {
    const reason = `the intended path of ${path} could not be read: ${causeOf(error)}`;
    return { reason, wayForward: 'mend that, since a checkout there may use its entry' };
  }
  const user = [...nearby, ...met.filter((other) => other.state === 'moved')].find(
    (other) =>
      (other.state === 'moved' || other.state === 'copy') &&
      other.gitDir === gitDir &&
      !hostPathHolds(candidate.hostPath, other.hostPath),
  );
  if (!user) return undefined;
  const backPointer = placeOf(machine.drives, join(gitDir, 'gitdir')).path;
  return {
    reason: `${placeOf(machine.drives, user.hostPath).path} was moved or copied from ${path} without git, and uses its entry`,
    wayForward: `to keep using it, write the path of its .git file into ${backPointer}; if not, rename that .git file`,
  };
}

function intendedHostPath(machine: Machine, { hostPath, intendedPath }: Candidate, tree: string): string | undefined {
  if (!intendedPath) return undefined;
  return locateReported(machine, pathBelow(intendedPath, ...(hostSegmentsBelow(hostPath, tree) ?? [])));
}
