// `git lfs prune` does not see a parked entry, so that keeps its own names for the content that only it needs.
import { dirname, join } from 'node:path';
import { lfsStoreOf, placeInStore } from '../../git/lfs.ts';
import { smallObjects } from '../../git/objects.ts';
import { errorCode } from '../../host/errors.ts';
import { entryAt, exists, namesIn } from '../../host/file-system.ts';
import {
  DRAFT_SUFFIX,
  discardDraft,
  makeFolders,
  removeFile,
  removeIfEmpty,
  renameWithoutOverwriting,
} from '../safe-files.ts';
import type { WorktreeEntry } from '../step.ts';
import { pathsOf } from './entry.ts';
import type { StepContext } from './handler.ts';

const KEPT_LFS_FOLDER = 'drive-litter-lfs';

/** git-lfs takes nothing larger for a pointer. */
const MAX_POINTER_BYTES = 1024;
const CONTENT_ID = /^[0-9a-f]{64}$/;

/** `revisions` select the objects among which its pointers are. */
export async function keepLfsContent(
  entry: WorktreeEntry,
  revisions: readonly string[],
  context: StepContext,
): Promise<void> {
  const { disk, git } = context;
  const { commonDir, parkedDir } = pathsOf(entry, context);
  // git-lfs makes this folder, or else has been told of another in the config.
  const mayUseLfs =
    exists(disk, join(commonDir, 'lfs')) ||
    /^\s*\[lfs\]/im.test(disk.readFileSync(join(commonDir, 'config'), 'latin1'));
  if (!mayUseLfs) return;

  const contents = await smallObjects(git, commonDir, revisions, MAX_POINTER_BYTES);
  const store = await lfsStoreOf(git, commonDir);
  for (const id of new Set(contents.match(/(?<=^oid sha256:)[0-9a-f]{64}$/gm))) {
    const [content, kept] = [placeInStore(store, id), join(parkedDir, KEPT_LFS_FOLDER, id)];
    if (!entryAt(disk, content)?.isFile() || exists(disk, kept)) continue;
    makeFolders(context, dirname(kept));
    linkOrCopy(content, kept, context);
  }
}

function linkOrCopy(from: string, to: string, context: StepContext): void {
  const { disk } = context;
  try {
    disk.linkSync(from, to);
  } catch (error) {
    // FAT has no hard links, and the content may be stored on another volume.
    if (!['EPERM', 'EISDIR', 'ENOTSUP', 'EXDEV'].includes(errorCode(error) ?? '')) throw error;
    discardDraft(context, to);
    disk.copyFileSync(from, to + DRAFT_SUFFIX, disk.constants.COPYFILE_EXCL);
    renameWithoutOverwriting(context, to + DRAFT_SUFFIX, to);
  }
}

/** Hands the content back to git-lfs, which alone can tell whether a branch has come to need it. */
export async function returnLfsContent(entry: WorktreeEntry, context: StepContext): Promise<void> {
  const { disk, git } = context;
  const { commonDir, parkedDir } = pathsOf(entry, context);
  const folder = join(parkedDir, KEPT_LFS_FOLDER);
  if (!exists(disk, folder)) return;
  const store = await lfsStoreOf(git, commonDir);
  for (const name of namesIn(disk, folder)) {
    const content = placeInStore(store, name);
    if (!CONTENT_ID.test(name) || exists(disk, content)) continue;
    makeFolders(context, dirname(content));
    linkOrCopy(join(folder, name), content, context);
  }
}

export async function restoreLfsContent(entry: WorktreeEntry, context: StepContext): Promise<void> {
  await returnLfsContent(entry, context);
  const folder = join(pathsOf(entry, context).parkedDir, KEPT_LFS_FOLDER);
  for (const name of namesIn(context.disk, folder)) removeFile(context, join(folder, name));
  removeIfEmpty(context, folder);
}
