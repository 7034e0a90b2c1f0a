// A worktree's admin dir holds git's own bookkeeping, which the risks speak for, and whatever a person put beside it.
import { join } from 'node:path';
import { entryAt, namesIn } from '../../host/file-system.ts';
import type { Subject } from '../../scan/second-copies/prove.ts';
import { isBookkeeping } from '../../worktree/bookkeeping.ts';
import { shown } from '../safe-files.ts';
import type { EntryPaths } from '../steps/entry.ts';
import type { StepContext } from '../steps/handler.ts';

/** Claude Code and Codex note which commit and which chat a worktree of theirs began with. */
const AGENTS_NOTES = /^(CLAUDE_BASE|codex-(thread|synced-branch)\.json)$/;

/** All that `git sparse-checkout` writes in `config.worktree`. */
const SPARSE_SETTINGS = /^(\[(core|index)\]\n|\tsparse(Checkout(Cone)?)? = (true|false)\n)*$/;

/** The files that git wrote for a sparse checkout. In cone mode it writes the patterns too, from a list of folders. */
function sparseFilesOf(parkedDir: string, { disk }: StepContext): string[] {
  const file = join(parkedDir, 'config.worktree');
  const settings = entryAt(disk, file)?.isFile() ? disk.readFileSync(file, 'latin1') : '';
  return [
    ...(settings && SPARSE_SETTINGS.test(settings) ? ['config.worktree'] : []),
    ...(settings.includes('\tsparseCheckoutCone = true') ? [join('info', 'sparse-checkout')] : []),
  ];
}

/** Git copies `config.worktree` and `info/sparse-checkout` from the main checkout, so a second copy may be there. */
export function entryFilesOf({ adminDir, commonDir, parkedDir }: EntryPaths, context: StepContext): Subject[] {
  const sparse = sparseFilesOf(parkedDir, context);
  const opened = (name: string): string[] =>
    name === 'info' && entryAt(context.disk, join(parkedDir, name))?.isDirectory()
      ? namesIn(context.disk, join(parkedDir, name)).map((inner) => join(name, inner))
      : [name];
  return (
    namesIn(context.disk, parkedDir)
      .flatMap(opened)
      // Submodules are a risk of their own.
      .filter((name) => name !== 'modules' && !isBookkeeping(name) && !AGENTS_NOTES.test(name))
      .filter((name) => !sparse.includes(name))
      .map((name) => ({
        path: shown(context, join(adminDir, name)),
        hostPath: join(parkedDir, name),
        intendedPath: shown(context, join(commonDir, name)),
      }))
  );
}
