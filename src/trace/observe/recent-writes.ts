// Finds what was written in a tree since some time. It runs after every shell call, so of a large tree it reads a part:
// the paths that the command names, every folder that changed, and some of the other entries, from the top down.
import type { Dirent, Stats } from 'node:fs';
import { basename, sep } from 'node:path';
import type { IgnorePolicy } from '../../config/ignore.ts';
import type { FileReader } from '../../host/file-system.ts';
import { childOf, hostSegmentsBelow, type Place } from '../../paths/drive-map.ts';

export interface RecentWrite {
  path: string;
  atMs: number;
}

export interface WriteSearch {
  files: FileReader;
  ignored: IgnorePolicy;
  sinceMs: number;
  /** The command and its folder. */
  hints: string;
  /** How many entries to read in folders that have not changed. */
  mostUnchanged: number;
}

const MAX_ENTRIES_OF_CHANGED_FOLDERS = 5000;
const MAX_WRITES = 20;
const MAX_HINT_LENGTH = 10_000;

interface Visit {
  hostPath: string;
  inChangedFolder: boolean;
}

/** Follows no link. A folder is listed when it is new and empty, or changed and too large to read. A removal is no write. */
export function recentWrites(
  top: Place,
  { files, ignored, sinceMs, hints, mostUnchanged }: WriteSearch,
): RecentWrite[] {
  const writes = new Map<string, number>();
  const likely: Visit[] = [{ hostPath: top.hostPath, inChangedFolder: true }];
  const others: Visit[] = [];
  const pieces = hints.slice(0, MAX_HINT_LENGTH).split(/[/\\]+/);
  const visited = new Set<string>();
  const allowance = { changed: MAX_ENTRIES_OF_CHANGED_FOLDERS, unchanged: mostUnchanged };

  function visit({ hostPath, inChangedFolder }: Visit): void {
    const stats = files.lstatSync(hostPath, { throwIfNoEntry: false });
    // The command may spell a name in another case than the folder lists it.
    if (!stats || visited.has(hostPath.toLowerCase())) return;
    visited.add(hostPath.toLowerCase());
    const isWritten = wasWritten(stats, sinceMs, inChangedFolder);
    if (!stats.isDirectory()) {
      if (isWritten) writes.set(hostPath, stats.ctimeMs);
      return;
    }
    const isChanged = stats.ctimeMs >= sinceMs;
    const pool = isChanged ? 'changed' : 'unchanged';
    const limit = allowance[pool];
    const entries = firstEntries(files, hostPath, limit);
    allowance[pool] -= entries.length;
    const child = (name: string): Visit => ({ hostPath: hostPath + sep + name, inChangedFolder: isChanged });
    (isChanged ? likely : others).push(...entries.map(({ name }) => child(name)));
    likely.push(...namesAfter(basename(hostPath), pieces).map(child));
    const mayHideWrites = isChanged && limit > 0 && entries.length === limit;
    if (mayHideWrites || (isWritten && limit > 0 && entries.length === 0)) writes.set(hostPath, stats.ctimeMs);
  }

  for (let next = likely.pop(); next && writes.size < MAX_WRITES; next = likely.pop() ?? others.shift()) {
    try {
      if (!ignored.covers(next.hostPath)) visit(next);
    } catch {
      // A scan reports what cannot be read.
    }
  }
  return [...writes]
    .map(([hostPath, atMs]) => ({
      path: childOf(top, ...(hostSegmentsBelow(top.hostPath, hostPath) ?? [])).path,
      atMs,
    }))
    .toSorted((left, right) => (left.path < right.path ? -1 : 1));
}

/** A file that was moved in, or copied with its old date, has only a new change time. A new date alone may be in the future. */
function wasWritten(stats: Stats, sinceMs: number, inChangedFolder: boolean): boolean {
  if (stats.isDirectory()) return stats.birthtimeMs >= sinceMs;
  return stats.ctimeMs >= sinceMs && (inChangedFolder || stats.mtimeMs >= sinceMs);
}

function firstEntries(files: FileReader, folder: string, limit: number): Dirent[] {
  const entries: Dirent[] = [];
  if (limit <= 0) return entries;
  const listing = files.opendirSync(folder);
  try {
    for (let entry = listing.readSync(); entry; entry = entries.length < limit ? listing.readSync() : null) {
      entries.push(entry);
    }
  } finally {
    listing.closeSync();
  }
  return entries;
}

/** The names that follow `name` in a text that was split at its slashes: `wt` for `d` in `cd /d/wt/a`. */
function namesAfter(name: string, pieces: string[]): string[] {
  return pieces
    .filter((_, index) => pieces[index - 1]?.toLowerCase() === name.toLowerCase())
    .flatMap((piece) => [piece, ...piece.split(/[\s"'`;|&<>()]/, 1)])
    .filter((next) => !/^\.{0,2}$/.test(next));
}
