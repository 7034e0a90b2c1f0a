// How git-lfs names and stores content. It is never run, so it need not be installed.
import { join, resolve } from 'node:path';
import type { FileReader } from '../host/file-system.ts';
import type { Git } from '../host/git.ts';
import { blobIdOf, lfsIdOf } from './file-contents.ts';
import { configValue, type ObjectFormat } from './repository.ts';

export async function lfsStoreOf(git: Git, commonDir: string): Promise<string> {
  return resolve(commonDir, (await configValue(git, commonDir, 'lfs.storage')) ?? 'lfs', 'objects');
}

export function placeInStore(store: string, lfsId: string): string {
  return join(store, lfsId.slice(0, 2), lfsId.slice(2, 4), lfsId);
}

/** The name of a file's content, and the id of the pointer that git-lfs commits in its place. */
export function lfsPointerOf(
  files: FileReader,
  hostPath: string,
  size: number,
  format: ObjectFormat,
): { lfsId: string; blobId: string } {
  const lfsId = lfsIdOf(files, hostPath);
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${lfsId}\nsize ${size}\n`;
  return { lfsId, blobId: blobIdOf(Buffer.from(pointer), format) };
}
