// Reading the disk, with the differences of Windows evened out.
import type * as fs from 'node:fs';
import {
  closeSync,
  fstatSync,
  opendirSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
  realpathSync,
  statSync,
} from 'node:fs';
import { basename, dirname, isAbsolute, join, parse, sep } from 'node:path';
import { errorCode, isMissing, UserError } from './errors.ts';
import { isPlaceholder, lstatAnyLink, withTrueType } from './reparse-points.ts';

/** All that reading code may do to a disk. Synchronous, because awaiting each file makes a walk ten times slower. */
export type FileReader = Pick<
  typeof fs,
  | 'lstatSync'
  | 'statSync'
  | 'readdirSync'
  | 'opendirSync'
  | 'readFileSync'
  | 'readlinkSync'
  | 'realpathSync'
  | 'openSync'
  | 'fstatSync'
  | 'readSync'
  | 'closeSync'
>;

export const diskReader = {
  lstatSync: lstatAnyLink,
  statSync,
  readdirSync: listFolder,
  opendirSync: openFolder,
  readFileSync,
  readlinkSync,
  realpathSync: Object.assign((hostPath: string) => realPathOf(hostPath), { native: realPathOf }),
  openSync,
  fstatSync,
  readSync,
  closeSync,
} as FileReader;

function listFolder(folder: string, options?: { withFileTypes: true }): string[] | fs.Dirent[] {
  if (!options?.withFileTypes) return readdirSync(folder, options as undefined);
  return readdirSync(folder, options).map((entry) => withTrueType(folder, entry));
}

function openFolder(folder: string, options?: fs.OpenDirOptions): fs.Dir {
  const listing = opendirSync(folder, options);
  const next = listing.readSync.bind(listing);
  listing.readSync = (): fs.Dirent | null => {
    const entry = next();
    return entry && withTrueType(folder, entry);
  };
  return listing;
}

function realPathOf(hostPath: string): string {
  try {
    return realpathSync.native(hostPath);
  } catch (error) {
    // Some RAM disks cannot say what a handle's path is. Node's own resolver does not ask them.
    if (errorCode(error) === 'EISDIR') return realpathSync(hostPath);
    throw error;
  }
}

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

/** A plain file that can be read without downloading it from a cloud drive. */
export function localFileAt(files: FileReader, hostPath: string): fs.Stats | undefined {
  const stats = entryAt(files, hostPath);
  return stats?.isFile() && !isPlaceholder(hostPath, stats) ? stats : undefined;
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
  // Some Nodes give every NTFS volume the number zero, and the roots of two such volumes share an id.
  if (stats.ino) return `${stats.dev || volumeOf(files, hostPath)}:${stats.ino}`;
  // Some network file systems number every file zero.
  const { native } = files.realpathSync;
  return (
    stats.isSymbolicLink() ? join(native(dirname(hostPath)), basename(hostPath)) : native(hostPath)
  ).toLowerCase();
}

/** The identity of what a path leads to, through a final link too. */
export function targetIdentityOf(files: FileReader, hostPath: string): string | undefined {
  const isLink = entryAt(files, hostPath)?.isSymbolicLink();
  return unlessMissing(() => identityOf(files, isLink ? files.realpathSync.native(hostPath) : hostPath));
}

/** The volume that holds an entry. It is asked of an open folder, since some Nodes put a file's id in a path's `dev`. */
export function volumeOf(files: FileReader, hostPath: string): bigint {
  const descriptor = files.openSync(files.lstatSync(hostPath).isDirectory() ? hostPath : dirname(hostPath), 'r');
  try {
    return files.fstatSync(descriptor, { bigint: true }).dev;
  } finally {
    files.closeSync(descriptor);
  }
}

/** Whether an entry is a folder at which another volume is mounted. A walk passes what it knows, and seldom needs more. */
export function isMountPoint(
  files: FileReader,
  hostPath: string,
  stats: fs.Stats = files.lstatSync(hostPath),
  devAbove?: number,
): boolean {
  if (!stats.isDirectory()) return false;
  const above = dirname(hostPath);
  if (stats.dev === (devAbove ?? files.statSync(above).dev)) return false;
  return volumeOf(files, hostPath) !== volumeOf(files, files.realpathSync.native(above));
}

/** Where a search stops. Windows shows a volume that is mounted in a folder as a plain folder. */
export function leadsElsewhere(files: FileReader, hostPath: string, stats = files.lstatSync(hostPath)): boolean {
  return stats.isSymbolicLink() || isMountPoint(files, hostPath, stats);
}

/** For a walk that must see all of a tree, and so cannot pass over a mounted volume. */
export function requireSameVolume(files: FileReader, hostPath: string, stats: fs.Stats, devAbove?: number): void {
  if (isMountPoint(files, hostPath, stats, devAbove)) throw new Error('another volume is mounted there');
}

/** A link's target, for comparing. Before libuv 1.49.2 a new junction's target gains a separator, which is dropped. */
export function linkTargetOf(files: FileReader, hostPath: string): Buffer {
  let target: Buffer;
  try {
    target = files.readlinkSync(hostPath, 'buffer');
  } catch (error) {
    if (errorCode(error) !== 'EINVAL') throw error;
    throw new UserError(`${hostPath} is a link made by WSL or Cygwin, which this version of Node cannot read or copy`);
  }
  const text = target.toString();
  return isAbsolute(text) && text.endsWith(sep) && text !== parse(text).root ? target.subarray(0, -1) : target;
}
