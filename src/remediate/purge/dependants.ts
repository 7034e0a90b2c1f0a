// What elsewhere needs something in a quarantine, and what a quarantined worktree needs elsewhere.
import { join } from 'node:path';
import { exists, namesIn } from '../../host/file-system.ts';
import { hostPathHolds } from '../../paths/drive-map.ts';
import { sameName } from '../../paths/windows-path.ts';
import { knownParents } from '../../scan/examine.ts';
import { Neighbours } from '../../scan/neighbours.ts';
import { borrowersOf } from '../../worktree/alternates.ts';
import { parentFolder, targetOf } from '../../worktree/checkout.ts';
import { pointerReadings, withoutDotGit } from '../../worktree/pointer-files.ts';
import { enclosingCheckout } from '../../worktree/registrations.ts';
import { stepContext } from '../execute.ts';
import { hostPathOf, type RunHost, unlessUnreachable } from '../run-host.ts';
import { shown } from '../safe-files.ts';
import type { Step, StepOf } from '../step.ts';
import { PARKING_FOLDER, pathsOf, vanishedParent } from '../steps/entry.ts';
import type { StepContext } from '../steps/handler.ts';
import { endsOf } from '../steps/move.ts';
import type { History } from '../store/runs.ts';

/** The current repository, those that were named, and the clones that any run has in quarantine. */
export function knownRepositories(host: RunHost, { runs }: History, repos: string[] = []): Set<string> {
  const { machine } = host;
  const quarantined = runs.flatMap(({ runId, parts }) =>
    parts.flatMap(({ folder, journal }) => {
      const { context } = stepContext(host, runId, folder.hostPath);
      const steps = journal.items.flatMap((item) => item.steps);
      return steps.flatMap((step) => (step.type === 'quarantine' ? quarantinedGitDirs(step, context) : []));
    }),
  );
  const current = enclosingCheckout(machine, machine.cwd)?.commonDir;
  return new Set([...(current ? [current] : []), ...knownParents(machine, [], [], repos), ...quarantined]);
}

/** Each as a clause that a user reads. `repositories` are the common dirs that may borrow objects from a clone. */
export function dependantsOf(
  steps: readonly Step[],
  repositories: ReadonlySet<string>,
  context: StepContext,
): string[] {
  const neighbours = new Neighbours(context.machine);
  const withTrees = new Set(steps.map((step) => step.type === 'stow-gitfile' && step.owner?.entry.number));
  return steps.flatMap((step) => {
    if (step.type === 'quarantine') return dependantOf(step, repositories, neighbours, context) ?? [];
    if (step.type !== 'park') return [];
    const wasStale = !withTrees.has(step.entry.number);
    return lostEntry(step, context) ?? (wasStale ? userOf(step, neighbours, context) : undefined) ?? [];
  });
}

/** An entry seems stale when its worktree was renamed by hand. */
function userOf({ entry }: StepOf<'park'>, neighbours: Neighbours, context: StepContext): string | undefined {
  const { machine } = context;
  const { adminDir, commonDir } = pathsOf(entry, context);
  const trees = pointerReadings(machine, withoutDotGit(entry.tree), adminDir);
  const user = [...trees, parentFolder(commonDir)]
    .flatMap((place) => neighbours.successorsOf(place))
    .filter(({ state }) => state === 'orphaned' || state === 'copy')
    .find(({ gitfile, hostPath }) =>
      pointerReadings(machine, targetOf(machine, gitfile), hostPath).some((target) => sameName(target, adminDir)),
    );
  return user && `${shown(context, user.hostPath)} was moved without git, and needs its entry back from undo`;
}

/** A repository that was deleted and cloned again has neither the entry nor the commits. */
function lostEntry({ entry }: StepOf<'park'>, context: StepContext): string | undefined {
  const { parkedDir } = pathsOf(entry, context);
  const lost =
    vanishedParent(entry, context) ??
    (exists(context.disk, parkedDir) ? undefined : `${shown(context, parkedDir)} is gone`);
  return lost && `${lost}, so the quarantined files may be the only copy`;
}

/** The git dirs of the full repositories that a step put into quarantine. */
function quarantinedGitDirs(step: StepOf<'quarantine'>, { disk, runFolder }: StepContext): string[] {
  return (step.clones ?? []).map((route) => {
    const folder = join(runFolder, step.slot, ...(step.within ?? []), ...route);
    return exists(disk, join(folder, '.git')) ? join(folder, '.git') : folder;
  });
}

/** Something elsewhere that needs a clone in this tree. */
function dependantOf(
  step: StepOf<'quarantine'>,
  repositories: ReadonlySet<string>,
  neighbours: Neighbours,
  context: StepContext,
): string | undefined {
  if (!step.clones?.length && !step.receipt) return undefined;
  const { origin, current } = endsOf(step, context);
  const subject = `a repository from ${shown(context, origin)}`;
  const [parked] = quarantinedGitDirs(step, context).flatMap((gitDir) =>
    namesIn(context.disk, join(gitDir, PARKING_FOLDER)),
  );
  if (parked) return `${subject} holds a worktree's index and commits for run ${parked.replace(/-\d+$/, '')}`;

  const intended = unlessUnreachable(() => step.intendedPath && hostPathOf(context.machine, step.intendedPath));
  const places = (step.clones ?? []).flatMap((route) => [origin, intended].map((top) => top && join(top, ...route)));
  // A borrower in the same tree goes together with its lender.
  const others = [...repositories, ...neighbours.repositoriesBeside([origin, ...places])].filter(
    (commonDir) => !hostPathHolds(current, commonDir),
  );
  const [borrower] = [origin, current].flatMap((tree) => borrowersOf(context.machine, others, tree));
  return borrower && `${shown(context, parentFolder(borrower))} borrows its history from ${subject}`;
}
