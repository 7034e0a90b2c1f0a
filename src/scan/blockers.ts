import { join } from 'node:path';
import { exists } from '../host/file-system.ts';
import { placeOf } from '../paths/drive-map.ts';
import type { Checkout } from '../worktree/checkout.ts';
import { needsDeregistering } from '../worktree/checkout.ts';
import type { Repository } from '../worktree/classify.ts';
import { lockReasonOf, OWN_LOCK_PREFIX } from '../worktree/link-files.ts';
import type { Blocker, Unreadable } from './finding.ts';
import { handMovedBlocker } from './hand-moved.ts';
import type { Machine } from './machine.ts';
import type { Surveyed } from './survey.ts';

export function blockersOf(
  machine: Machine,
  { candidate, tree, holdsCwd }: Surveyed,
  repositories: Repository[],
  unreadable: Unreadable[],
  met: readonly Checkout[],
): Blocker[] {
  return [
    ...(holdsCwd ? [{ reason: 'it holds the current folder', wayForward: 'change to a folder outside it' }] : []),
    ...unreadable.map(({ path, reason }) => ({
      reason: `${path} could not be read: ${reason}`,
      wayForward: 'mend that, or name the other parts one by one',
    })),
    ...tree.ignored.map((path) => ({
      reason: `it holds ${path}, which the config ignores`,
      wayForward: 'name the other parts one by one',
    })),
    ...repositories.flatMap(
      (repository) =>
        stateBlocker(machine, repository) ??
        activityBlocker(machine, repository) ??
        handMovedBlocker(machine, candidate, repository, met) ??
        [],
    ),
  ];
}

function stateBlocker(
  { drives }: Machine,
  { path, state, reason, gitDir = '', worktreesOutside }: Repository,
): Blocker | undefined {
  switch (state) {
    case 'locked':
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
        wayForward: 'mend that, then scan again; if its .git is beyond repair, rename that, which leaves plain files',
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
