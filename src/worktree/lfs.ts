// How git-lfs stores a file: a small pointer in the commit, and the content beside the repository's objects.
import { join } from 'node:path';

export function lfsStoreOf(commonDir: string): string {
  return join(commonDir, 'lfs', 'objects');
}

export function lfsObjectPath(commonDir: string, lfsId: string): string {
  return join(lfsStoreOf(commonDir), lfsId.slice(0, 2), lfsId.slice(2, 4), lfsId);
}

export function lfsPointer(lfsId: string, size: number): string {
  return `version https://git-lfs.github.com/spec/v1\noid sha256:${lfsId}\nsize ${size}\n`;
}
