import { causeOf, isMissing } from '../host/errors.ts';
import { childOf, hostPathHolds, type Place, rootOf } from '../paths/drive-map.ts';
import type { RootDetector, Route, KindMatch } from './kinds/detector.ts';
import { driveLetter } from './kinds/drive-letter.ts';
import { mountPrefix } from './kinds/mount-prefix.ts';
import { newRootFolder } from './kinds/new-root-folder.ts';
import { nullDevice } from './kinds/null-device.ts';
import { tempSink } from './kinds/temp-sink.ts';
import type { MountedDrive } from './drives.ts';
import type { Search } from './finding.ts';
import { ignorePolicy } from '../config/ignore.ts';
import type { Machine } from './machine.ts';
import { hasInvalidName, INVALID_NAME } from './walk.ts';

export const ROOT_DETECTORS: readonly RootDetector[] = [driveLetter, mountPrefix, tempSink, nullDevice];

/** Finds the candidates at the roots of `drives`. With `sinceMs`, any other root folder made since then is one too. */
export function searchRoots(machine: Machine, drives: readonly MountedDrive[], sinceMs?: number): Search {
  const { files } = machine;
  const ignored = ignorePolicy(machine);
  const byAge = sinceMs === undefined ? undefined : newRootFolder(sinceMs);
  const search: Search = { candidates: [], skipped: [], unreadable: [] };

  function skip({ path }: Place, reason: 'link' | 'ignored'): void {
    if (!search.skipped.some((entry) => entry.path === path)) search.skipped.push({ path, reason });
  }

  function follow(detector: RootDetector, folder: Place, names: string[], [matches, ...rest]: Route): void {
    for (const place of names.filter((name) => matches?.(name)).map((name) => childOf(folder, name))) {
      try {
        const stats = files.lstatSync(place.hostPath);
        // Windows shows a volume that is mounted in a folder as a plain folder.
        const isMountPoint = stats.isDirectory() && stats.dev !== files.statSync(folder.hostPath).dev;
        if (stats.isSymbolicLink() || isMountPoint) skip(place, 'link');
        else if (rest.length === 0) consider(place, detector.judge(place, stats.isDirectory(), machine));
        else if (stats.isDirectory()) follow(detector, place, files.readdirSync(place.hostPath), rest);
      } catch (error) {
        if (ignored.covers(place.hostPath)) skip(place, 'ignored');
        else search.unreadable.push({ path: place.path, reason: whyUnreadable(error) });
      }
    }
  }

  function consider(place: Place, match: KindMatch | undefined): void {
    if (!match || search.candidates.some(({ hostPath }) => hostPathHolds(place.hostPath, hostPath))) return;
    if (ignored.covers(place.hostPath)) skip(place, 'ignored');
    else search.candidates.push({ ...place, ...match });
  }

  for (const drive of drives.filter(({ state }) => state !== 'alias')) {
    const root = rootOf(drive);
    if (ignored.covers(drive.hostRoot)) skip(root, 'ignored');
    else if (drive.reason) search.unreadable.push({ path: root.path, reason: drive.reason });
    else {
      const names = drive.entries.map(({ name }) => name);
      for (const detector of ROOT_DETECTORS) follow(detector, root, names, detector.route(machine));
      // Only folders: Windows refuses even to stat the likes of pagefile.sys.
      const folders = drive.entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
      if (byAge) follow(byAge, root, folders, byAge.route(machine));
    }
  }
  return search;
}

export function whyUnreadable(error: unknown): string {
  if (!isMissing(error)) return causeOf(error);
  return hasInvalidName((error as NodeJS.ErrnoException).path ?? '')
    ? INVALID_NAME
    : 'it vanished while it was being read';
}
