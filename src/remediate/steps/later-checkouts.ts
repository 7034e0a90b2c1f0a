// A run has no steps to relink a checkout that was made after it, so moving either end of its link would cut it off.
import { identityOf } from '../../host/file-system.ts';
import { routeFrom } from '../../host/locate.ts';
import { hostSegmentsBelow, placeOf } from '../../paths/drive-map.ts';
import { walkTree } from '../../scan/walk.ts';
import { readCheckouts } from '../../worktree/checkout.ts';
import { liveTreeOf } from '../../worktree/pointer-files.ts';
import { registrationsOf } from '../../worktree/registrations.ts';
import { shown } from '../safe-files.ts';
import type { Step } from '../step.ts';
import { hostPathOf } from '../run-host.ts';
import type { StepContext } from './handler.ts';

/** `known` are the routes of the checkouts that the run moved into `tree`. */
export function laterCheckoutIn(
  tree: string,
  known: string[],
  steps: readonly Step[],
  context: StepContext,
): string | undefined {
  const { disk, machine } = context;
  const { gitFolders } = walkTree(disk, placeOf(machine.drives, tree));
  if (gitFolders.length === 0) return undefined;
  const inside = gitFolders.find(({ hostPath }) => !known.includes(hostSegmentsBelow(tree, hostPath)?.join('/') ?? ''));
  if (inside)
    return `the git checkout ${inside.path} was made after the rescue, and would be carried along; move it elsewhere first`;

  const relinked = new Set(
    steps.flatMap(
      (step) => (step.type === 'unlock' && identityOf(disk, hostPathOf(machine, step.entry.adminDir))) || [],
    ),
  );
  const [outside] = readCheckouts(machine, gitFolders)
    .flatMap(({ gitDir }) => (gitDir && routeFrom(disk, tree, gitDir) ? registrationsOf(machine, gitDir) : []))
    .filter(({ adminDir }) => !relinked.has(identityOf(disk, adminDir) ?? ''))
    .flatMap((registration) => liveTreeOf(disk, registration) ?? []);
  return (
    outside &&
    `the worktree ${shown(context, outside)} depends on a repository in ${shown(context, tree)}, and would be cut off; deal with it first`
  );
}
