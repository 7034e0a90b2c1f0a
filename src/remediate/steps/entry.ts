// Where one worktree's entry is, or goes, during a run.
import { dirname, join } from 'node:path';
import { exists } from '../../host/file-system.ts';
import { parentFolder } from '../../worktree/checkout.ts';
import { lockReasonOf, OWN_LOCK_PREFIX, readRegistration } from '../../worktree/pointer-files.ts';
import { adminDirsOf } from '../../worktree/registrations.ts';
import { shown } from '../safe-files.ts';
import type { WorktreeEntry } from '../step.ts';
import { hostPathOf } from '../run-host.ts';
import type { StepContext } from './handler.ts';

export const PARKING_FOLDER = 'drive-litter';

export interface EntryPaths {
  adminDir: string;
  commonDir: string;
  /** As deep as an admin dir, so that its relative links hold and `--git-dir` works on it. */
  parkedDir: string;
}

export function pathsOf(entry: WorktreeEntry, { machine, runId }: StepContext): EntryPaths {
  const adminDir = hostPathOf(machine, entry.adminDir);
  const commonDir = dirname(dirname(adminDir));
  return {
    adminDir,
    commonDir,
    parkedDir: join(commonDir, PARKING_FOLDER, `${runId}-${entry.number}`),
  };
}

export function ownLockReason({ runId }: StepContext): string {
  return OWN_LOCK_PREFIX + runId;
}

/** The admin dir that this run has locked for the entry. After an undo its name may differ from the original. */
export function findLockedAdminDir(entry: WorktreeEntry, context: StepContext): string | undefined {
  const { adminDir, commonDir } = pathsOf(entry, context);
  const isOurs = (candidate: string): boolean =>
    lockReasonOf(context.disk, candidate) === ownLockReason(context) &&
    readRegistration(context.machine, candidate).spelling === entry.tree;
  return isOurs(adminDir) ? adminDir : adminDirsOf(context.machine, commonDir).find(isOurs);
}

/** A message if the entry's repository is no longer where it was. */
export function vanishedParent(entry: WorktreeEntry, context: StepContext): string | undefined {
  const { commonDir } = pathsOf(entry, context);
  if (exists(context.disk, join(commonDir, 'HEAD'))) return undefined;
  return `the repository ${shown(context, parentFolder(commonDir))} is gone`;
}
