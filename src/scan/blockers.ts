import { join } from 'node:path';
import { firstNames } from '../collections/wording.ts';
import { causeOf, orNothing } from '../host/errors.ts';
import { exists } from '../host/file-system.ts';
import { routeFrom } from '../host/locate.ts';
import { type Place, placeOf } from '../paths/drive-map.ts';
import { borrowsFrom, objectFoldersOf } from '../worktree/alternates.ts';
import { needsDeregistering, parentFolder } from '../worktree/checkout.ts';
import { hasAbandonedLock, type Repository } from '../worktree/classify.ts';
import { lockReasonOf, OWN_LOCK_PREFIX } from '../worktree/pointer-files.ts';
import type { Blocker, Unreadable } from './finding.ts';
import { handMovedFinder, intendedHostPath } from './hand-moved.ts';
import type { Machine } from './machine.ts';
import { Neighbours } from './neighbours.ts';
import type { Surveyed } from './survey.ts';

type BlockerFinder = (surveyed: Surveyed, repositories: Repository[], unreadable: Unreadable[]) => Blocker[];

/** `met` is all the litter that was walked. `leaving` are trees that move together, and so do not hold each other up. */
export function blockerFinder(
  machine: Machine,
  parents: ReadonlySet<string>,
  met: readonly Surveyed[],
  leaving: readonly Place[],
): BlockerFinder {
  const neighbours = new Neighbours(machine);
  const checkouts = met.flatMap((surveyed) => surveyed.checkouts);
  const handMovedBlocker = handMovedFinder(machine, checkouts, neighbours);
  let borrowerBlockers: ((tree: Place) => Blocker[]) | undefined;
  function askBorrowers(tree: Place): Blocker[] {
    borrowerBlockers ??= borrowerFinder(
      machine,
      new Set([...parents, ...besideClones(machine, met, neighbours)]),
      leaving,
    );
    return borrowerBlockers(tree);
  }
  return ({ candidate, tree, holdsCwd }, repositories, unreadable) => [
    ...(holdsCwd ? [{ reason: 'it holds the current folder', wayForward: 'change to a folder outside it' }] : []),
    ...unreadable.map(({ path, reason }) => ({
      reason: `${path} could not be read: ${reason}`,
      wayForward: 'mend that, or name the other parts one by one',
    })),
    ...ignoredBlocker(candidate, tree.ignored),
    ...repositories.flatMap(
      (repository) =>
        stateBlocker(machine, repository) ??
        activityBlocker(machine, repository) ??
        handMovedBlocker(candidate, repository) ??
        [],
    ),
    ...(repositories.some(({ state }) => state === 'repository') ? askBorrowers(candidate) : []),
  ];
}

/** The repositories that lie beside a clone in the litter, or beside its intended path. */
function besideClones(machine: Machine, met: readonly Surveyed[], neighbours: Neighbours): string[] {
  const places = met.flatMap(({ candidate, checkouts }) =>
    checkouts
      .filter(({ state }) => state === 'repository')
      .flatMap(({ hostPath }) => [
        hostPath,
        candidate.hostPath,
        orNothing(() => intendedHostPath(machine, candidate, hostPath)),
      ]),
  );
  return neighbours.repositoriesBeside(places).map((commonDir) => machine.files.realpathSync.native(commonDir));
}

/** A lender keeps no record of who borrows from it, so only the known repositories can be asked. */
function borrowerFinder(
  machine: Machine,
  parents: ReadonlySet<string>,
  leaving: readonly Place[],
): (tree: Place) => Blocker[] {
  const unread: Blocker[] = [];
  const borrowers = [...parents].flatMap((commonDir) => {
    const { path } = placeOf(machine.drives, parentFolder(commonDir));
    try {
      const folders = objectFoldersOf(machine, commonDir);
      const stays =
        folders.length > 1 && !leaving.some(({ hostPath }) => routeFrom(machine.files, hostPath, commonDir));
      return stays ? { path, folders } : [];
    } catch (error) {
      unread.push({
        reason: `whether ${path} borrows objects from it is unknown: ${causeOf(error)}`,
        wayForward: 'mend that',
      });
      return [];
    }
  });
  return ({ hostPath }) => [
    ...unread,
    ...borrowers
      .filter(({ folders }) => borrowsFrom(machine, folders, hostPath))
      .map(({ path }) => ({
        reason: `${path} borrows git objects from a repository in it`,
        wayForward: 'give the borrower its own with git repack -a -d, then rename its objects/info/alternates',
      })),
  ];
}

function ignoredBlocker({ path }: Place, ignored: readonly string[]): Blocker[] {
  const [first] = ignored;
  if (!first) return [];
  if (first === path) return [{ reason: 'the config ignores it', wayForward: 'take it out of the ignore list' }];
  const held = firstNames(ignored, 1);
  return [{ reason: `it holds ${held}, which the config ignores`, wayForward: 'name the other parts one by one' }];
}

function stateBlocker({ drives }: Machine, repository: Repository): Blocker | undefined {
  const { path, state, reason, gitDir = '', worktreesOutside, separateGitDir } = repository;
  switch (state) {
    case 'locked':
      if (hasAbandonedLock(repository)) return undefined;
      return {
        reason: `${path} is locked (${reason})`,
        wayForward: 'ask whoever locked it, then unlock it with git worktree unlock',
      };
    case 'moved':
      return {
        reason: `${path} was moved without git (${reason})`,
        wayForward: `move it back, or write the path of its .git file into ${placeOf(drives, join(gitDir, 'gitdir')).path}`,
      };
    case 'parent-unreachable':
      return {
        reason: `the parent of ${path} is unreachable (${reason})`,
        wayForward:
          'mount or restore that repository; if it is gone for good, rename the .git file, which leaves plain files',
      };
    case 'unknown':
      return {
        reason: `the state of ${path} is unknown (${reason})`,
        wayForward:
          separateGitDir === repository.hostPath
            ? 'move it with git init --separate-git-dir, run in its checkout; if that is gone for good, set core.bare to true'
            : 'mend that, then scan again; if its .git is beyond repair, rename that, which leaves plain files',
      };
    default:
      if (worktreesOutside.length === 0) return undefined;
      return {
        reason: `${path} has worktrees outside this tree (${worktreesOutside.join(', ')})`,
        wayForward: 'they depend on it, so deal with them first',
      };
  }
}

function activityBlocker({ files, drives }: Machine, { path, state, gitDir }: Repository): Blocker | undefined {
  if (!gitDir || state === 'copy') return undefined;
  const indexLock = join(gitDir, 'index.lock');
  if (exists(files, indexLock)) {
    return {
      reason: `git is at work in ${path}, or crashed there (${placeOf(drives, indexLock).path} exists)`,
      wayForward: 'let it finish; if no git is running, remove that lock file',
    };
  }
  const runId = needsDeregistering(state) && lockReasonOf(files, gitDir)?.slice(OWN_LOCK_PREFIX.length);
  if (!runId) return undefined;
  return {
    reason: `${path} is held by the unfinished run ${runId}`,
    wayForward: 'run drive-litter undo first; if history does not list that run, unlock it with git worktree unlock',
  };
}
