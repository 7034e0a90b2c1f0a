// What the name `.git` alone says of a folder. worktree/checkout.ts reads what it leads to.
import { join } from 'node:path';
import { ancestry } from '../paths/drive-map.ts';
import { exists, type FileReader } from './file-system.ts';

/** In any letter case. A walk asks this of every name, so the length is tried first. */
export function isDotGit(name: string): boolean {
  return name.length === 4 && name.toLowerCase() === '.git';
}

/** The nearest folder, at or above a path, that has a `.git`. */
export function checkoutTopOf(files: FileReader, hostPath: string): string | undefined {
  return ancestry(hostPath).find((folder) => exists(files, join(folder, '.git')));
}
