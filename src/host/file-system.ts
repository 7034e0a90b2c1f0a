import type * as fs from 'node:fs';
import { lstatSync, opendirSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { isMissing } from './errors.ts';

/** All that reading code may do to a disk. Synchronous, because awaiting each file makes a walk ten times slower. */
export type FileReader = Pick<
  typeof fs,
  'lstatSync' | 'statSync' | 'readdirSync' | 'opendirSync' | 'readFileSync' | 'realpathSync'
>;

export const diskReader: FileReader = { lstatSync, statSync, readdirSync, opendirSync, readFileSync, realpathSync };

/** Undefined when the thing read does not exist. Every other failure is thrown, so it cannot pass for absence. */
export function unlessMissing<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** Does not follow a final link. */
export function entryAt(files: FileReader, hostPath: string): fs.Stats | undefined {
  return unlessMissing(() => files.lstatSync(hostPath, { throwIfNoEntry: false }));
}

export function exists(files: FileReader, hostPath: string): boolean {
  return entryAt(files, hostPath) !== undefined;
}

/** Empty for a folder that does not exist. */
export function namesIn(files: FileReader, folder: string): string[] {
  return unlessMissing(() => files.readdirSync(folder)) ?? [];
}

/** The same string for every path that leads to one file, and undefined if there is none. A final link is itself. */
export function identityOf(files: FileReader, hostPath: string): string | undefined {
  const stats = unlessMissing(() => files.lstatSync(hostPath, { bigint: true, throwIfNoEntry: false }));
  if (!stats) return undefined;
  // Some network file systems number every file zero.
  return stats.ino ? `${stats.dev}:${stats.ino}` : files.realpathSync.native(hostPath).toLowerCase();
}

/** The identity of what a path leads to, through a final link too. */
export function targetIdentityOf(files: FileReader, hostPath: string): string | undefined {
  const isLink = entryAt(files, hostPath)?.isSymbolicLink();
  return unlessMissing(() => identityOf(files, isLink ? files.realpathSync.native(hostPath) : hostPath));
}
