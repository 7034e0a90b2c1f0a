import { causeOf, isMissing } from '../host/errors.ts';
import { leadsElsewhere } from '../host/file-system.ts';
import { childOf, hostPathHolds, isOnDrive, type Place, rootOf } from '../paths/drive-map.ts';
import { isMountPrefix } from '../paths/phantom.ts';
import { isDriveLetter, segmentsOf, type WindowsPath } from '../paths/windows-path.ts';
import type { NameTests } from './kinds/detector.ts';
import { type KindMatch, ROOT_DETECTORS, type RootDetector, rootDetector } from './kinds/index.ts';
import { madeSince } from './kinds/new-root-folder.ts';
import type { MountedDrive } from './drives.ts';
import type { Candidate, Search } from './finding.ts';
import { ignorePolicy } from '../config/ignore.ts';
import { linksAtRoots, weighLinksInto } from './links-into.ts';
import type { Machine } from './machine.ts';
import { hasInvalidName, INVALID_NAME } from './walk.ts';

/** Finds the candidates at the roots of `drives`. With `sinceMs`, any other root folder made since then is one too. */
export function searchRoots(machine: Machine, drives: readonly MountedDrive[], sinceMs?: number): Search {
  const { files } = machine;
  const ignored = ignorePolicy(machine);
  const byAge = sinceMs === undefined ? undefined : rootDetector('new-root-folder', madeSince(sinceMs));
  const search: Search = { candidates: [], skipped: [], unreadable: [] };

  function skip({ path }: Place, reason: 'link' | 'ignored'): void {
    if (!search.skipped.some((entry) => entry.path === path)) search.skipped.push({ path, reason });
  }

  function follow(detector: RootDetector, folder: Place, names: string[], [matches, ...rest]: NameTests): void {
    for (const place of names.filter((name) => matches?.(name)).map((name) => childOf(folder, name))) {
      try {
        const stats = files.lstatSync(place.hostPath);
        if (leadsElsewhere(files, place.hostPath, stats)) skip(place, 'link');
        else if (rest.length === 0) consider(place, detector.judge(place, stats.isDirectory(), machine));
        else if (stats.isDirectory()) follow(detector, place, files.readdirSync(place.hostPath), rest);
      } catch (error) {
        if (ignored.covers(place.hostPath)) skip(place, 'ignored');
        // The routes of several kinds may pass through one folder.
        else if (!search.unreadable.some(({ path }) => path === place.path))
          search.unreadable.push({ path: place.path, reason: whyUnreadable(error) });
      }
    }
  }

  function consider(place: Place, match: KindMatch | undefined): void {
    if (!match || search.candidates.some(({ hostPath }) => hostPathHolds(place.hostPath, hostPath))) return;
    if (ignored.covers(place.hostPath)) skip(place, 'ignored');
    else search.candidates.push(weighLinksInto(machine, { ...place, ...match }, linksAtRoots(machine)));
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

/** The finding at a drive's root that a path would lie in, judged by its names alone, since it may be gone. */
export function findingByName(machine: Machine, place: Place): Candidate | undefined {
  const drive = machine.drives.find(({ letter }) => isOnDrive(place) && place.path.startsWith(letter));
  if (!drive || ignorePolicy(machine).covers(place.path)) return undefined;
  const names = segmentsOf(place.path);
  for (const detector of ROOT_DETECTORS) {
    const route = detector.route(machine);
    if (!followsRoute(route, names)) continue;
    const root = childOf(rootOf(drive), ...names.slice(0, route.length));
    const match = detector.judge(root, true, machine) ?? detector.judge(root, false, machine);
    if (match) return { ...root, ...match, confidence: 'low', evidence: [] };
  }
  return undefined;
}

/** Whether a path lies at or below a name that litter has at a drive's root, on a drive that need not be there. */
export function isNamedLikeLitter(machine: Machine, path: WindowsPath): boolean {
  const names = segmentsOf(path);
  // This machine may lack the drive that a phantom is named for, too.
  if (isDriveLetter(names[isMountPrefix(names[0] ?? '') ? 1 : 0] ?? '')) return true;
  return ROOT_DETECTORS.some((detector) => followsRoute(detector.route(machine), names));
}

function followsRoute(route: NameTests, names: readonly string[]): boolean {
  return route.length <= names.length && route.every((matches, depth) => matches(names[depth] ?? ''));
}

export function whyUnreadable(error: unknown): string {
  if (!isMissing(error)) return causeOf(error);
  return hasInvalidName((error as NodeJS.ErrnoException).path ?? '')
    ? INVALID_NAME
    : 'it vanished while it was being read';
}
