import type { Stats } from 'node:fs';
import { sep } from 'node:path';
import type { IgnorePolicy } from '../config/ignore.ts';
import { isDotGit } from '../host/dot-git.ts';
import { causeOf, isMissing } from '../host/errors.ts';
import { exists, type FileReader, isMountPoint } from '../host/file-system.ts';
import { childOf, hostSegmentsBelow, type Place } from '../paths/drive-map.ts';
import type { GitFolder } from '../worktree/checkout.ts';
import { isBareRepository } from '../worktree/registrations.ts';
import type { Unreadable } from './finding.ts';
import { spaceCounter } from './hard-links.ts';

interface Totals {
  files: number;
  /** The space that deleting it would free. */
  bytes: number;
  /** The latest change to anything in it. */
  modifiedMs: number;
}

export interface Tree extends Totals {
  /** The space that a copy of it would take, which is more if it holds hard links. */
  copyBytes: number;
  links: number;
  /** The host path of one of them. */
  link?: string;
  /** The host paths of the first few files, those nearest the top first. */
  firstFiles: string[];
  createdMs: number;
  /** The latest creation of anything in it. A file that was unpacked or copied keeps an older date of change. */
  lastCreatedMs: number;
  gitFolders: GitFolder[];
  unreadable: Unreadable[];
  ignored: string[];
  /** Whether something vanished between being listed and being read. */
  changed: boolean;
  /** Whether `keepGoing` ended the walk early. */
  stopped: boolean;
}

/** The part of a tree that one entry at its top accounts for. */
export interface ChildTotals extends Totals {
  name: string;
  isFolder: boolean;
}

export interface WalkOptions {
  /** What to leave out. */
  ignored?: IgnorePolicy;
  /** Called every few hundred entries with the files counted so far. Returning false stops the walk. */
  keepGoing?: (root: Place, files: number) => boolean;
  /** Called for each entry at the top. Its totals are complete once the walk has ended. */
  onChild?: (child: ChildTotals) => void;
}

const FIRST_FILES = 4;
const ENTRIES_PER_CHECK = 256;
const SMALL_FOLDER_BYTES = 64 * 1024;

export const INVALID_NAME = 'its name is not valid Unicode';

/** Such a name seems to be missing: it is still there, but cannot be given back to the file system. */
export function hasInvalidName(hostPath: string): boolean {
  return hostPath.includes('\ufffd');
}

/** An invalid name is listed with U+FFFD in it. If a real name reads the same, that one would be read in its place. */
export function garbledNameSpotter(): (name: string, hostPath: string) => boolean {
  const seen = new Set<string>();
  return (name, hostPath) => hasInvalidName(name) && seen.size === seen.add(hostPath).size;
}

export function creationTime({ birthtimeMs, mtimeMs }: Stats): number {
  // Zero on a file system that records no creation time.
  return birthtimeMs || mtimeMs;
}

/** When anything in a tree was last made or changed. */
export function lastChangeIn({ modifiedMs, lastCreatedMs }: Tree): number {
  return Math.max(modifiedMs, lastCreatedMs);
}

/** Measures a file or folder and notes every git checkout in it, following no link. Throws only if the root fails. */
export function walkTree(files: FileReader, root: Place, { ignored, keepGoing, onChild }: WalkOptions = {}): Tree {
  const rootStats = files.lstatSync(root.hostPath);
  const tree: Tree = {
    files: 0,
    bytes: 0,
    copyBytes: 0,
    links: 0,
    firstFiles: [],
    createdMs: creationTime(rootStats),
    lastCreatedMs: 0,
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
  const isGarbled = garbledNameSpotter();
  const spaceOf = spaceCounter();

  const placeAt = (hostPath: string): Place => childOf(root, ...(hostSegmentsBelow(root.hostPath, hostPath) ?? []));

  function count(hostPath: string, stats: Stats, bytes: number, inGitDir: boolean, within: readonly Totals[]): void {
    addEntry(tree, stats, bytes);
    if (stats.birthtimeMs > tree.lastCreatedMs) tree.lastCreatedMs = stats.birthtimeMs;
    if (stats.isSymbolicLink()) [tree.links, tree.link] = [tree.links + 1, tree.link ?? hostPath];
    else if (!stats.isDirectory()) {
      tree.copyBytes += stats.size;
      if (tree.firstFiles.length < FIRST_FILES) tree.firstFiles.push(hostPath);
    } else if (hostPath === root.hostPath || !isMountPoint(files, hostPath, stats, rootStats.dev))
      level.push({
        hostPath,
        inGitDir,
        modifiedMs: stats.mtimeMs,
        isSmall: stats.size > 0 && stats.size <= SMALL_FOLDER_BYTES,
        within,
      });
    else noteUnreadable(hostPath, 'another volume is mounted here');
  }

  function beginChild(name: string, stats: Stats, bytes: number): Totals[] {
    const child = { name, isFolder: stats.isDirectory(), files: 0, bytes: 0, modifiedMs: 0 };
    addEntry(child, stats, bytes);
    onChild?.(child);
    return [child];
  }

  function noteUnreadable(hostPath: string, reason: string): void {
    tree.unreadable.push({ path: placeAt(hostPath).path, reason });
  }

  function noteFailure(hostPath: string, error: unknown): void {
    if (!isMissing(error)) noteUnreadable(hostPath, causeOf(error));
    else if (hasInvalidName(hostPath)) noteUnreadable(hostPath, INVALID_NAME);
    else tree.changed = true;
  }

  function readFolder({ hostPath: folder, inGitDir, modifiedMs, isSmall, within }: Folder): void {
    const firstChild = level.length;
    const listsChildren = onChild && folder === root.hostPath;
    const own: Totals = { files: 0, bytes: 0, modifiedMs };
    let worktree: GitFolder | undefined;
    for (const name of isSmall ? files.readdirSync(folder) : namesAsRead(files, folder)) {
      tree.stopped = entries++ % ENTRIES_PER_CHECK === 0 && keepGoing?.(root, tree.files) === false;
      if (tree.stopped) return;
      const hostPath = folder + sep + name;
      const isGitEntry = isDotGit(name);
      if (isGitEntry) tree.gitFolders.push({ ...placeAt(folder), bare: false });
      try {
        if (ignored?.covers(hostPath)) tree.ignored.push(placeAt(hostPath).path);
        else if (isGarbled(name, hostPath)) noteUnreadable(hostPath, INVALID_NAME);
        else {
          const stats = files.lstatSync(hostPath);
          const bytes = spaceOf(stats);
          addEntry(own, stats, bytes);
          count(
            hostPath,
            stats,
            bytes,
            inGitDir || isGitEntry,
            listsChildren ? beginChild(name, stats, bytes) : within,
          );
          if (isGitEntry && stats.isFile()) worktree = tree.gitFolders.at(-1);
        }
      } catch (error) {
        noteFailure(hostPath, error);
      }
    }
    for (const totals of within) addTotals(totals, own);

    const subfolders = level.slice(firstChild);
    if (worktree) {
      worktree.size = own;
      for (const subfolder of subfolders) subfolder.within = [...subfolder.within, own];
    }
    const hasObjects = subfolders.some(({ hostPath }) => hostPath === `${folder}${sep}objects`);
    if (hasObjects && !inGitDir && isBareRepository({ files }, folder)) {
      tree.gitFolders.push({ ...placeAt(folder), bare: true });
      for (const subfolder of subfolders) subfolder.inGitDir = true;
    }
  }

  count(root.hostPath, rootStats, spaceOf(rootStats), false, []);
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
  modifiedMs: number;
  /** Its size shows that it has few entries. Listing those at once is quicker than streaming them. */
  isSmall: boolean;
  /** The totals of the child and of the worktrees that it lies in. */
  within: readonly Totals[];
}

function addTotals(totals: Totals, { files, bytes, modifiedMs }: Totals): void {
  totals.files += files;
  totals.bytes += bytes;
  totals.modifiedMs = Math.max(totals.modifiedMs, modifiedMs);
}

function addEntry(totals: Totals, stats: Stats, bytes: number): void {
  if (stats.mtimeMs > totals.modifiedMs) totals.modifiedMs = stats.mtimeMs;
  if (stats.isDirectory() || stats.isSymbolicLink()) return;
  totals.files++;
  totals.bytes += bytes;
}

/** Whether a folder is known to hold nothing but folders. */
export function holdsNoFile(files: FileReader, folder: Place): boolean {
  if (!exists(files, folder.hostPath)) return true;
  const tree = walkTree(files, folder, { keepGoing: (_, found) => found === 0 });
  return tree.files + tree.links + tree.unreadable.length === 0;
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
