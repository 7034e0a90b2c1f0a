// With its gitfile in place, git run in the quarantine would act on whichever worktree has that name by then.
import { basename, join } from 'node:path';
import { UserError } from '../../host/errors.ts';
import { entryAt, exists } from '../../host/file-system.ts';
import { gitfileTarget, readPointerFile } from '../../worktree/pointer-files.ts';
import { discardDraft, renameWithoutOverwriting, replaceFile, shown } from '../safe-files.ts';
import type { StepOf } from '../step.ts';
import { findLockedAdminDir } from './entry.ts';
import type { Handler, StepContext } from './handler.ts';

export const stowGitfile: Handler<'stow-gitfile'> = {
  run({ tree, route, slot }, context) {
    const gitfile = join(context.runFolder, tree, ...route);
    if (!entryAt(context.disk, gitfile)?.isFile())
      throw new UserError(`${shown(context, gitfile)} is no longer a gitfile`);
    renameWithoutOverwriting(context, gitfile, join(context.runFolder, slot));
  },

  reverse({ tree, route, slot, owner }, context) {
    const stowed = join(context.runFolder, slot);
    discardDraft(context, stowed);
    if (!exists(context.disk, stowed)) return;
    if (owner) followRenamedAdminDir(stowed, owner, context);
    renameWithoutOverwriting(context, stowed, join(context.runFolder, tree, ...route));
  },
};

/** Changes only the admin dir's name, so the link keeps the spelling that its git wrote. */
function followRenamedAdminDir(
  gitfile: string,
  { entry, depth }: NonNullable<StepOf<'stow-gitfile'>['owner']>,
  context: StepContext,
): void {
  const adminDir = findLockedAdminDir(entry, context);
  if (!adminDir) return;
  const text = readPointerFile(context.disk, gitfile) ?? '';
  const target = gitfileTarget(text);
  const name = new RegExp(`[^/\\\\]+(?=(?:[/\\\\]+[^/\\\\]+){${depth}}$)`);
  if (name.exec(target)?.[0].toLowerCase() === basename(adminDir).toLowerCase()) return;
  const renamed = target.replace(name, () => basename(adminDir));
  replaceFile(
    context,
    gitfile,
    text.replace(target, () => renamed),
  );
}
