// While a tree is away from where its entry says, only a lock keeps somebody's prune from taking the entry.
import { join } from 'node:path';
import { UserError } from '../../host/errors.ts';
import { exists } from '../../host/file-system.ts';
import { lockReasonOf, readRegistration } from '../../worktree/pointer-files.ts';
import { discardDraft, removeFile, replaceFile, shown } from '../safe-files.ts';
import type { WorktreeEntry } from '../step.ts';
import { findLockedAdminDir, ownLockReason, pathsOf } from './entry.ts';
import type { Handler, StepContext } from './handler.ts';

/** `abandoned` is the reason of a lock that may be taken over, and is put back afterwards. */
function busyReason(entry: WorktreeEntry, abandoned: string | undefined, context: StepContext): string | undefined {
  const { adminDir } = pathsOf(entry, context);
  const reason = lockReasonOf(context.disk, adminDir);
  if (reason !== undefined && reason !== abandoned && reason !== ownLockReason(context))
    return `someone has locked the worktree ${entry.tree} (${reason})`;
  const indexLock = join(adminDir, 'index.lock');
  return exists(context.disk, indexLock)
    ? `git is at work in the worktree (${shown(context, indexLock)} exists)`
    : undefined;
}

function takeLock(entry: WorktreeEntry, abandoned: string | undefined, context: StepContext): void {
  const busy = busyReason(entry, abandoned, context);
  if (busy) throw new UserError(busy);
  replaceFile(context, join(pathsOf(entry, context).adminDir, 'locked'), ownLockReason(context));
}

function releaseLock(entry: WorktreeEntry, abandoned: string | undefined, context: StepContext): void {
  discardDraft(context, join(pathsOf(entry, context).adminDir, 'locked'));
  const adminDir = findLockedAdminDir(entry, context);
  if (!adminDir) return;
  const file = join(adminDir, 'locked');
  if (abandoned === undefined) removeFile(context, file);
  else replaceFile(context, file, `${abandoned}\n`);
}

function isRegistered(entry: WorktreeEntry, context: StepContext): boolean {
  return readRegistration(context.machine, pathsOf(entry, context).adminDir).spelling === entry.tree;
}

export const lock: Handler<'lock'> = {
  run({ entry, replaces }, context) {
    if (!isRegistered(entry, context))
      throw new UserError(`the entry for ${entry.tree} has changed since the plan was made`);
    takeLock(entry, replaces, context);
  },
  reverse({ entry, replaces }, context) {
    if (!findLockedAdminDir(entry, context) && !exists(context.disk, pathsOf(entry, context).adminDir))
      context.note(`git's entry for ${entry.tree} has been removed since the run, so it is no longer a worktree`);
    releaseLock(entry, replaces, context);
  },
};

export const unlock: Handler<'unlock'> = {
  run: ({ entry, restores }, context) => releaseLock(entry, restores, context),
  reverse({ entry, restores }, context) {
    if (isRegistered(entry, context)) takeLock(entry, restores, context);
  },
  obstacle: ({ entry, restores }, context) =>
    isRegistered(entry, context) ? busyReason(entry, restores, context) : undefined,
};
