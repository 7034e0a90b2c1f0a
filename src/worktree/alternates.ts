// A clone made with --shared or --reference holds no objects of its own for what it borrows from another repository.
import { join } from 'node:path';
import { exists } from '../host/file-system.ts';
import { type Disks, readingsOf, routeFrom } from '../host/locate.ts';
import { hostPathHolds } from '../paths/drive-map.ts';
import { readPointerFile } from './pointer-files.ts';

/** One line of a repository's `objects/info/alternates`. */
export interface Alternate {
  file: string;
  spelling: string;
  /** The host path that it names, which need not exist. */
  objectsDir: string;
}

export function alternatesOf(disks: Disks, gitDir: string): Alternate[] {
  return alternatesIn(disks, join(gitDir, 'objects'));
}

function alternatesIn(disks: Disks, objectsDir: string): Alternate[] {
  const file = join(objectsDir, 'info', 'alternates');
  const lines = (readPointerFile(disks.files, file) ?? '').split(/\r?\n/);
  return lines
    .filter((line) => line && !line.startsWith('#'))
    .map((spelling) => {
      const path = /^"(.*)"$/.exec(spelling)?.[1]?.replace(/\\(["\\])/g, '$1') ?? spelling;
      const readings = readingsOf(disks, path, objectsDir);
      const named = readings.find((reading) => exists(disks.files, reading)) ?? readings[0] ?? path;
      return { file, spelling, objectsDir: named };
    });
}

/** A repository's own folder of objects, then each that it borrows from, however indirectly. */
export function objectFoldersOf(disks: Disks, gitDir: string): string[] {
  const folders = new Set([join(gitDir, 'objects')]);
  for (const folder of folders) {
    for (const { objectsDir } of alternatesIn(disks, folder)) folders.add(objectsDir);
  }
  return [...folders];
}

/** Those of the repositories outside a tree that borrow from one inside it. The tree may have been moved away since. */
export function borrowersOf(disks: Disks, commonDirs: Iterable<string>, tree: string): string[] {
  return [...commonDirs].filter((commonDir) => borrowsFrom(disks, objectFoldersOf(disks, commonDir), tree));
}

export function borrowsFrom({ files }: Disks, [own, ...borrowed]: readonly string[], tree: string): boolean {
  const isInside = (folder: string): boolean => hostPathHolds(tree, folder) || Boolean(routeFrom(files, tree, folder));
  return borrowed.some(isInside) && own !== undefined && !isInside(own);
}
