// A purge that stops halfway leaves a run that can be neither undone nor finished, so each tree is checked first.
import type { Stats } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { causeOf, errorCode, isMissing } from '../../host/errors.ts';
import { entryAt, exists, requireSameVolume } from '../../host/file-system.ts';
import { ancestry, placeOf } from '../../paths/drive-map.ts';
import { hasInvalidName, INVALID_NAME } from '../../scan/walk.ts';
import type { RunHost } from '../run-host.ts';
import { shown } from '../safe-files.ts';
import type { Step } from '../step.ts';
import type { Run, Size } from '../store/runs.ts';

export interface Deletable extends Size {
  /** The first thing in it that could not be deleted. */
  obstacle?: string;
}

export type SpaceOf = (stats: Stats) => number;

export interface StoredTree {
  runFolder: string;
  hostPath: string;
}

const FILES_PER_REPORT = 1024;

/** A gitfile is deleted after the trees, so that a purge that is run again can still prove what is left of them. */
export function isNeededForProof({ type }: Step): boolean {
  return type === 'stow-gitfile';
}

/** What these steps keep in a run's own folders. Whatever route a journal gives, it leads through no link. */
export function storedTreesOf({ disk }: RunHost, { parts }: Run, steps: readonly Step[]): StoredTree[] {
  const inOrder = steps.toSorted((left, right) => Number(isNeededForProof(left)) - Number(isNeededForProof(right)));
  const routes = inOrder.flatMap((step) => {
    if (step.type === 'quarantine') return [[step.slot, ...(step.within ?? [])]];
    // A part of a copy shares its digest with the rest.
    return 'slot' in step && !('within' in step && step.within) ? [[step.slot]] : [];
  });
  return routes
    .flatMap((route) =>
      parts.map(({ folder }) => ({ runFolder: folder.hostPath, hostPath: join(folder.hostPath, ...route) })),
    )
    .filter((tree) => exists(disk, tree.hostPath))
    .filter((tree) => foldersAround(tree).every((folder) => entryAt(disk, folder)?.isDirectory()));
}

/** Those below the run's folder, innermost first. */
export function foldersAround({ runFolder, hostPath }: StoredTree): string[] {
  return ancestry(dirname(hostPath)).filter((folder) => folder.length > runFolder.length);
}

/** Measures a tree as it is now. On Windows this sees no access lists, and no files that are open. */
export function checkDeletable(host: RunHost, root: string, spaceOf: SpaceOf): Deletable {
  const { disk } = host;
  const result: Deletable = { files: 0, bytes: 0 };

  function check(hostPath: string, devAbove: number | undefined): void {
    try {
      const stats = disk.lstatSync(hostPath);
      if (stats.isDirectory()) return checkFolder(hostPath, stats, devAbove);
      if (stats.isSymbolicLink()) return;
      result.bytes += spaceOf(stats);
      if (++result.files % FILES_PER_REPORT === 0) host.keepGoing?.(placeOf(host.machine.drives, root), result.files);
    } catch (error) {
      const cause = isMissing(error) ? hasInvalidName(hostPath) && INVALID_NAME : causeOf(error);
      if (cause) result.obstacle ??= `${shortened(shown(host, hostPath))} cannot be deleted: ${cause}`;
    }
  }

  function checkFolder(folder: string, stats: Stats, devAbove: number | undefined): void {
    if (devAbove !== undefined) requireSameVolume(disk, folder, stats, devAbove);
    const names = unlessOwnMode(stats, () => disk.readdirSync(folder)) ?? [];
    const { W_OK, X_OK } = disk.constants;
    if (names.length > 0) unlessOwnMode(stats, () => disk.accessSync(folder, W_OK | X_OK));
    for (const name of names) check(folder + sep + name, stats.dev);
  }

  check(root, undefined);
  return result;
}

/** A folder's owner can give itself the access that the folder's mode denies, and the delete does. */
function unlessOwnMode<Result>({ uid }: Stats, use: () => Result): Result | undefined {
  try {
    return use();
  } catch (error) {
    if (errorCode(error) === 'EACCES' && uid === process.getuid?.()) return undefined;
    throw error;
  }
}

/** A path that is too long for the system is too long to read. */
function shortened(path: string): string {
  return path.length > 200 ? `${path.slice(0, 120)}…${path.slice(-60)}` : path;
}
