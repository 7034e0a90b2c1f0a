import type { Stats } from 'node:fs';
import { sep } from 'node:path';
import type { IgnorePolicy } from '../config/ignore.ts';
import { causeOf, isMissing } from '../host/errors.ts';
import type { FileReader } from '../host/file-system.ts';
import { childOf, hostSegmentsBelow, type Place } from '../paths/drive-map.ts';
import type { GitFolder } from '../worktree/checkout.ts';
import { isBareRepository } from '../worktree/registrations.ts';
import type { Unreadable } from './finding.ts';

export interface Tree {
  files: number;
  bytes: number;
  links: number;
  createdMs: number;
  /** The latest change to anything in it. */
  modifiedMs: number;
  gitFolders: GitFolder[];
  unreadable: Unreadable[];
  ignored: string[];
  /** Whether something vanished between being listed and being read. */
  changed: boolean;
  /** Whether `keepGoing` ended the walk early. */
  stopped: boolean;
}

export interface WalkOptions {
  /** What to leave out. */
  ignored?: IgnorePolicy;
  /** Called every few hundred entries with the files counted so far. Returning false stops the walk. */
  keepGoing?: (root: Place, files: number) => boolean;
}

const ENTRIES_PER_CHECK = 256;

export const INVALID_NAME = 'its name is not valid Unicode';

/** Such a name seems to be missing: it is still there, but cannot be given back to the file system. */
export function hasInvalidName(hostPath: string): boolean {
  return hostPath.includes('\ufffd');
}

export function creationTime({ birthtimeMs, mtimeMs }: Stats): number {
  // Zero on a file system that records no creation time.
  return birthtimeMs || mtimeMs;
}

/** Measures a file or folder and notes every git checkout in it, following no link. Throws only if the root fails. */
export function walkTree(files: FileReader, root: Place, { ignored, keepGoing }: WalkOptions = {}): Tree {
  const rootStats = files.lstatSync(root.hostPath);
  const tree: Tree = {
    files: 0,
    bytes: 0,
    links: 0,
    createdMs: creationTime(rootStats),
    modifiedMs: 0,
    gitFolders: [],
    unreadable: [],
    ignored: [],
    changed: false,
    stopped: false,
  };
  // Breadth first, so that a walk which is cut short has seen the checkouts near the top.
  let level: Folder[] = [];
  let entries = 0;

  const placeAt = (hostPath: string): Place => childOf(root, ...(hostSegmentsBelow(root.hostPath, hostPath) ?? []));

  function count(hostPath: string, stats: Stats, inGitDir: boolean): void {
    if (stats.mtimeMs > tree.modifiedMs) tree.modifiedMs = stats.mtimeMs;
    if (stats.isSymbolicLink()) tree.links++;
    else if (!stats.isDirectory()) {
      tree.files++;
      tree.bytes += stats.size;
    } else if (stats.dev === rootStats.dev) level.push({ hostPath, inGitDir });
    else tree.unreadable.push({ path: placeAt(hostPath).path, reason: 'another volume is mounted here' });
  }

  function noteFailure(hostPath: string, error: unknown): void {
    if (!isMissing(error)) tree.unreadable.push({ path: placeAt(hostPath).path, reason: causeOf(error) });
    else if (hasInvalidName(hostPath)) tree.unreadable.push({ path: placeAt(hostPath).path, reason: INVALID_NAME });
    else tree.changed = true;
  }

  function readFolder({ hostPath: folder, inGitDir }: Folder): void {
    const firstChild = level.length;
    for (const name of namesAsRead(files, folder)) {
      tree.stopped = entries++ % ENTRIES_PER_CHECK === 0 && keepGoing?.(root, tree.files) === false;
      if (tree.stopped) return;
      const hostPath = folder + sep + name;
      const isDotGit = name.length === 4 && name.toLowerCase() === '.git';
      if (isDotGit) tree.gitFolders.push({ ...placeAt(folder), bare: false });
      try {
        if (ignored?.covers(hostPath)) tree.ignored.push(placeAt(hostPath).path);
        else count(hostPath, files.lstatSync(hostPath), inGitDir || isDotGit);
      } catch (error) {
        noteFailure(hostPath, error);
      }
    }
    const children = level.slice(firstChild);
    const hasObjects = children.some(({ hostPath }) => hostPath === `${folder}${sep}objects`);
    if (hasObjects && !inGitDir && isBareRepository({ files }, folder)) {
      tree.gitFolders.push({ ...placeAt(folder), bare: true });
      for (const child of children) child.inGitDir = true;
    }
  }

  count(root.hostPath, rootStats, false);
  while (level.length > 0) {
    const folders = level;
    level = [];
    for (const folder of folders) {
      try {
        readFolder(folder);
      } catch (error) {
        noteFailure(folder.hostPath, error);
      }
      if (tree.stopped) return tree;
    }
  }
  return tree;
}

interface Folder {
  hostPath: string;
  /** A git dir holds folders that look like bare repositories, such as those of its submodules. */
  inGitDir: boolean;
}

/** Streams the names, so that one folder of a million files needs no more memory than a small one. */
function* namesAsRead(files: FileReader, folder: string): Generator<string> {
  const listing = files.opendirSync(folder, { bufferSize: 128 });
  try {
    for (let entry = listing.readSync(); entry; entry = listing.readSync()) yield entry.name;
  } finally {
    listing.closeSync();
  }
}
