// What has become of the drive roots, and of the top of one folder, since a session's last look.
import { basename, dirname } from 'node:path';
import { ignorePolicy } from '../../config/ignore.ts';
import { entryAt } from '../../host/file-system.ts';
import { childOf, hostPathHolds, type Place, placeOf, rootOf } from '../../paths/drive-map.ts';
import { letterOf, segmentsOf } from '../../paths/windows-path.ts';
import type { MountedDrive } from '../../scan/drives.ts';
import type { Candidate } from '../../scan/finding.ts';
import { isExpectedAtRoot } from '../../scan/kinds/new-root-folder.ts';
import type { Machine } from '../../scan/machine.ts';
import { KINDS, projectJudge } from '../../scan/kinds/index.ts';
import { searchRoots } from '../../scan/search-roots.ts';
import { createSurveyor } from '../../scan/survey.ts';
import type { Look } from './looks.ts';
import { type RecentWrite, recentWrites } from './recent-writes.ts';

/** Litter that is new or was written to, or another new root folder. */
export interface RecentChange {
  path: string;
  /** What it is one more of: itself at a drive's root, and its kind in the call's folder. */
  topic: string;
  /** Undefined for a root folder that is no known kind of litter. */
  candidate: Candidate | undefined;
  /** Zero where the file system records none. */
  createdMs: number;
  isNew: boolean;
  /** When it, or anything seen in it, last changed. */
  latestMs: number;
  writes: RecentWrite[];
}

export interface DiskChanges extends Pick<Look, 'rootEntries' | 'cleanFolder'> {
  changes: RecentChange[];
}

/** Many machines keep a large `C:\tmp` for good, and every call would pay for reading it. */
const MOST_UNCHANGED_ENTRIES = { high: 300, low: 50 };

function rootEntriesOf({ mounted }: Machine): Look['rootEntries'] {
  return Object.fromEntries(
    mounted.filter(isScanned).map(({ letter, entries }) => [letter, entries.map(({ name }) => name)]),
  );
}

/** `machine.cwd` is the call's folder. Of a large tree, the paths in `command` are read first. */
export function compareWith(machine: Machine, last: Look, command: string): DiskChanges {
  const { files } = machine;
  const ignored = ignorePolicy(machine);
  const search = { files, sinceMs: last.atMs, hints: `${machine.cwd}/ ${command}` };

  function changeAt(place: Place, candidate?: Candidate): RecentChange[] {
    const stats = entryAt(files, place.hostPath);
    if (!stats || stats.isSymbolicLink()) return [];
    const createdMs = stats.birthtimeMs;
    const isNew = stats.birthtimeMs >= last.atMs || (stats.ctimeMs >= last.atMs && isUnderNewRootFolder(place, last));
    if (!isNew && !candidate) return [];
    const writes = recentWrites(place, {
      ...search,
      ignored: { covers: (hostPath) => ignored.covers(hostPath) || isOwnedChild(candidate, hostPath) },
      mostUnchanged: MOST_UNCHANGED_ENTRIES[candidate?.confidence ?? 'low'],
    });
    const topic = candidate && atTop.includes(candidate) ? `${candidate.kind} in ${machine.cwd}` : place.path;
    const latestMs = Math.max(isNew ? stats.ctimeMs : 0, ...writes.map(({ atMs }) => atMs));
    return isNew || writes.length > 0
      ? [{ path: place.path, topic, candidate, createdMs, isNew, latestMs, writes }]
      : [];
  }

  const { candidates } = searchRoots(machine, machine.mounted);
  const surveyor = createSurveyor(machine);
  // A scan takes a low-confidence folder that is being worked in for a deliberate one.
  const isDeliberate = (candidate: Candidate): boolean =>
    candidate.confidence === 'low' && surveyor.holdsCwd(candidate) && !isUnderNewRootFolder(candidate, last);
  const atTop = isStillClean(machine, last) ? [] : litterAtTop(machine);
  const litter = [...candidates.filter((candidate) => !isDeliberate(candidate)), ...atTop];
  const otherFolders = machine.mounted
    .filter(isScanned)
    .flatMap((drive) => unseenFolders(drive, last))
    .filter(
      ({ hostPath }) => !ignored.covers(hostPath) && !litter.some((one) => hostPathHolds(hostPath, one.hostPath)),
    );
  const changes = [
    ...litter.flatMap((candidate) => unlessUnreadable(() => changeAt(candidate, candidate))),
    ...otherFolders.flatMap((place) => unlessUnreadable(() => changeAt(place))),
  ];
  const rootEntries = { ...last.rootEntries, ...rootEntriesOf(machine) };
  return { changes, rootEntries, cleanFolder: atTop.length === 0 ? machine.cwd : undefined };
}

/** Bazel and Spark write to `C:\tmp` on purpose. */
function isOwnedChild(candidate: Candidate | undefined, hostPath: string): boolean {
  if (candidate?.hostPath !== dirname(hostPath)) return false;
  return KINDS[candidate.kind].ownerOf?.(basename(hostPath)) !== undefined;
}

/** A name that appears in a folder changes the folder's time. */
function isStillClean({ files, cwd }: Machine, { cleanFolder, atMs }: Look): boolean {
  return cleanFolder === cwd && files.statSync(cwd).ctimeMs < atMs;
}

function litterAtTop(machine: Machine): Candidate[] {
  const { files, drives, cwd } = machine;
  const folder = placeOf(drives, cwd);
  const judge = projectJudge(machine, folder);
  const ignored = ignorePolicy(machine);
  return unlessUnreadable(() => files.readdirSync(cwd, { withFileTypes: true }))
    .flatMap((entry) =>
      unlessUnreadable(() => {
        const match = judge(entry, () => folder);
        return match ? [{ ...childOf(folder, entry.name), ...match }] : [];
      }),
    )
    .filter(({ hostPath }) => !ignored.covers(hostPath));
}

/** With no earlier listing of the drive that is all of them, and their creation times decide. */
function unseenFolders(drive: MountedDrive, { rootEntries }: Look): Place[] {
  const seen = new Set(rootEntries[drive.letter]);
  return drive.entries
    .filter((entry) => entry.isDirectory() && !seen.has(entry.name) && !isExpectedAtRoot(entry.name))
    .map(({ name }) => childOf(rootOf(drive), name));
}

/** A folder that was moved to the root keeps its creation time, and some file systems record none. */
function isUnderNewRootFolder({ path }: Place, { rootEntries }: Look): boolean {
  const seen = rootEntries[letterOf(path)];
  return seen !== undefined && !seen.includes(segmentsOf(path)[0] ?? '');
}

function isScanned({ state }: MountedDrive): boolean {
  return state === 'scanned';
}

/** The start note and a scan say what cannot be read. Here it would be said after every call. */
function unlessUnreadable<Item>(read: () => Item[]): Item[] {
  try {
    return read();
  } catch {
    return [];
  }
}
