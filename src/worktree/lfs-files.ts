// With its filter switched off, git takes a git-lfs file for modified whenever it has to read it.
import { join } from 'node:path';
import { lfsPointerOf } from '../git/lfs.ts';
import { type FileReader, localFileAt } from '../host/file-system.ts';
import type { GitCall } from '../host/git.ts';

const SHA1_DIGITS = 40;

/** Whether the blob `id` is the pointer to what the file at `path` holds. Only a proof looks for the stored content. */
export function isUneditedLfsFile(
  files: FileReader,
  { workTree, config }: GitCall & { workTree: string },
  path: string,
  id: string | undefined,
): boolean {
  if (!id || !config?.includes('filter.lfs.clean=')) return false;
  const hostPath = join(workTree, path);
  const stats = localFileAt(files, hostPath);
  if (!stats) return false;
  return lfsPointerOf(files, hostPath, stats.size, id.length === SHA1_DIGITS ? 'sha1' : 'sha256').blobId === id;
}
