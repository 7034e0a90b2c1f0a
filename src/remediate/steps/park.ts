// Deregistering is a rename of the one admin dir out of `worktrees`, which keeps its index, reflogs and submodules.
import { dirname, join } from 'node:path';
import { UserError } from '../../host/errors.ts';
import { exists, identityOf } from '../../host/file-system.ts';
import { readCheckouts } from '../../worktree/checkout.ts';
import { readKeptObjects } from '../../worktree/kept-objects.ts';
import { pointerReadings, readRegistration } from '../../worktree/pointer-files.ts';
import { registrationsOf } from '../../worktree/registrations.ts';
import { makeFolders, removeIfEmpty, renameWithoutOverwriting, shown } from '../safe-files.ts';
import { findLockedAdminDir, pathsOf, vanishedParent } from './entry.ts';
import type { Handler, StepContext } from './handler.ts';
import { restoreObjects, whyNotWhole } from './pack.ts';
import { pinnedHead } from './pin.ts';
import { reconcileBranch } from './reconcile-branch.ts';

export const park: Handler<'park'> = {
  run({ entry }, context) {
    const { adminDir, parkedDir } = pathsOf(entry, context);
    if (findLockedAdminDir(entry, context) !== adminDir)
      throw new UserError(`the entry for ${entry.tree} was unlocked or removed meanwhile`);
    const liveTree = readRegistration(context.machine, adminDir).readings.find((tree) =>
      usesAdminDir(tree, adminDir, context),
    );
    if (liveTree) throw new UserError(`a worktree that uses this entry has appeared at ${shown(context, liveTree)}`);
    makeFolders(context, dirname(parkedDir));
    renameWithoutOverwriting(context, adminDir, parkedDir);
  },

  async reverse({ entry, head }, context) {
    const { disk } = context;
    const { adminDir, commonDir, parkedDir } = pathsOf(entry, context);
    if (exists(disk, parkedDir)) {
      const kept = readKeptObjects(disk, parkedDir);
      await restoreObjects(entry, context);
      const lastHead = kept ? kept.head : await pinnedHead(entry, context);
      await reconcileBranch(
        { gitDir: parkedDir, commonDir, tree: entry.tree, savedHead: lastHead === undefined ? head : lastHead },
        context,
      );
      let freeDir = adminDir;
      for (let suffix = 1; exists(disk, freeDir); suffix++) freeDir = adminDir + suffix;
      makeFolders(context, dirname(adminDir));
      renameWithoutOverwriting(context, parkedDir, freeDir);
    }
    removeIfEmpty(context, dirname(parkedDir));
  },

  async obstacle({ entry, head }, context, finished) {
    const { machine, disk } = context;
    const { adminDir, commonDir, parkedDir } = pathsOf(entry, context);
    const lost =
      vanishedParent(entry, context) ??
      (finished && !exists(disk, parkedDir) ? `${shown(context, parkedDir)} is gone` : undefined);
    if (lost)
      return `${lost}; put it back and undo again, or take the files from ${shown(context, context.runFolder)} by hand`;
    if (!exists(disk, parkedDir)) return undefined;

    const trees = pointerReadings(machine, entry.tree, adminDir);
    const rival = registrationsOf(machine, commonDir).find(
      ({ readings }) => readings[0] !== undefined && readings[0] === trees[0],
    );
    return rival
      ? `another worktree is now registered at ${entry.tree}; clean that one first, then undo this run by its id`
      : whyNotWhole(entry, head, context);
  },
};

function usesAdminDir(tree: string, adminDir: string, { machine, disk }: StepContext): boolean {
  if (!exists(disk, join(tree, '.git'))) return false;
  const gitDir = readCheckouts(machine, [{ path: tree, hostPath: tree, bare: false }])[0]?.gitDir;
  return gitDir !== undefined && identityOf(disk, gitDir) === identityOf(disk, adminDir);
}
