// While a tree is away from where its entry says, only a lock keeps somebody's prune from taking the entry.
import { join } from 'node:path';
import { UserError } from '../../host/errors.ts';
import { exists } from '../../host/file-system.ts';
import { lockReasonOf, readRegistration } from '../../worktree/link-files.ts';
import { discardDraft, removeFile, replaceFile, shown } from '../safe-files.ts';
import type { WorktreeEntry } from '../step.ts';
import { findLockedAdminDir, ownLockReason, pathsOf } from './entry.ts';
import type { Handler, StepContext } from './handler.ts';

function busyReason(entry: WorktreeEntry, context: StepContext): string | undefined {
  const { adminDir } = pathsOf(entry, context);
  const reason = lockReasonOf(context.disk, adminDir);
  if (reason !== undefined && reason !== ownLockReason(context))
    return `someone has locked the worktree ${entry.tree} (${reason})`;
  const indexLock = join(adminDir, 'index.lock');
  return exists(context.disk, indexLock)
    ? `git is at work in the worktree (${shown(context, indexLock)} exists)`
    : undefined;
}

function takeLock(entry: WorktreeEntry, context: StepContext): void {
  const busy = busyReason(entry, context);
  if (busy) throw new UserError(busy);
  replaceFile(context, join(pathsOf(entry, context).adminDir, 'locked'), ownLockReason(context));
}

function releaseLock(entry: WorktreeEntry, context: StepContext): void {
  discardDraft(context, join(pathsOf(entry, context).adminDir, 'locked'));
  const adminDir = findLockedAdminDir(entry, context);
  if (adminDir) removeFile(context, join(adminDir, 'locked'));
}

function isRegistered(entry: WorktreeEntry, context: StepContext): boolean {
  return readRegistration(context.machine, pathsOf(entry, context).adminDir).spelling === entry.tree;
}

export const lock: Handler<'lock'> = {
  run({ entry }, context) {
    if (!isRegistered(entry, context))
      throw new UserError(`the entry for ${entry.tree} has changed since the plan was made`);
    takeLock(entry, context);
  },
  reverse: ({ entry }, context) => releaseLock(entry, context),
};

export const unlock: Handler<'unlock'> = {
  run: ({ entry }, context) => releaseLock(entry, context),
  reverse({ entry }, context) {
    if (isRegistered(entry, context)) takeLock(entry, context);
  },
  obstacle: ({ entry }, context) => (isRegistered(entry, context) ? busyReason(entry, context) : undefined),
};
