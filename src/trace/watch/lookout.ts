// Notes what appears at the drive roots while a command runs, since it may be gone by the end.
import { isMissing } from '../../host/errors.ts';
import { entryAt, type FileReader } from '../../host/file-system.ts';
import type { WatchFolder } from '../../host/folder-watch.ts';
import { childOf, type Place, rootOf } from '../../paths/drive-map.ts';
import type { RootDetector, Route } from '../../scan/kinds/detector.ts';
import type { MountedDrive } from '../../scan/drives.ts';
import type { Unreadable } from '../../scan/finding.ts';
import { ignorePolicy } from '../../config/ignore.ts';
import type { Machine } from '../../scan/machine.ts';
import { ROOT_DETECTORS, whyUnreadable } from '../../scan/search-roots.ts';

/** An entry that was not there when the watch began. */
export interface Arrival extends Place {
  /** `unknown` when it left before it could be looked at. */
  type: 'folder' | 'file' | 'link' | 'unknown';
  /** The detector whose route ends at it. */
  detector: RootDetector | undefined;
  /** By the end of the watch. */
  gone: boolean;
}

export interface Lookout {
  stop(): Promise<{ arrivals: Arrival[]; unwatched: Unreadable[] }>;
}

/** What is left of one detector's route, from some folder on. */
interface Trail {
  detector: RootDetector;
  route: Route;
}

/** Watches each root, and the folders such as `mnt` that lead from it to litter. Nothing is watched recursively. */
export function postLookout(machine: Machine, drives: readonly MountedDrive[], watchFolder: WatchFolder): Lookout {
  const { files } = machine;
  const ignored = ignorePolicy(machine);
  const arrivals = new Map<string, Omit<Arrival, 'gone'>>();
  const unwatched: Unreadable[] = [];
  /** How to end the watch on each folder, by its host path. */
  const posts = new Map<string, () => Promise<void>>();
  const ending: Promise<void>[] = [];

  function record(place: Place, type: Arrival['type'], trails: Trail[]): void {
    const earlier = arrivals.get(place.hostPath)?.type;
    if (earlier === 'folder' || (earlier && type === 'unknown')) return;
    const detector = trails.find(({ route }) => route.length === 0)?.detector;
    arrivals.set(place.hostPath, { ...place, type, detector });
  }

  function list({ path, hostPath }: Place): string[] {
    try {
      return files.readdirSync(hostPath);
    } catch (error) {
      if (!isMissing(error)) unwatched.push({ path, reason: whyUnreadable(error) });
      return [];
    }
  }

  function post(folder: Place, trails: Trail[], isNewFolder: boolean): void {
    function notice(name: string, mayPost: boolean): void {
      const onward = follow(trails, name);
      const isNew = !known.has(name);
      if (!isNew && onward.length === 0) return;
      const place = childOf(folder, name);
      if (ignored.covers(place.hostPath)) return;
      const type = typeOf(files, place);
      if (isNew) record(place, type, onward);
      const deeper = onward.filter(({ route }) => route.length > 0);
      if (mayPost && type === 'folder' && deeper.length > 0) post(place, deeper, isNew);
    }

    const watch = watchFolder(folder.hostPath, (name) => notice(name, true));
    // A folder that is removed and made again needs a new watch.
    const endEarlier = posts.get(folder.hostPath);
    if (endEarlier) ending.push(endEarlier());
    posts.set(folder.hostPath, async () => {
      const reason = await watch.stop();
      if (reason) unwatched.push({ path: folder.path, reason });
      for (const name of list(folder)) notice(name, false);
    });

    const names = list(folder);
    const known = new Set(isNewFolder ? [] : names);
    for (const name of names) notice(name, true);
  }

  const trails = ROOT_DETECTORS.map((detector) => ({ detector, route: detector.route(machine) }));
  for (const drive of drives) if (!ignored.covers(drive.hostRoot)) post(rootOf(drive), trails, false);

  return {
    async stop() {
      await Promise.all([...ending, ...[...posts.values()].map((end) => end())]);
      const atEnd = [...arrivals.values()].map((arrival) => ({
        ...arrival,
        gone: typeOf(files, arrival) === 'unknown',
      }));
      return { arrivals: atEnd, unwatched };
    },
  };
}

function follow(trails: Trail[], name: string): Trail[] {
  return trails.flatMap(({ detector, route: [matches, ...route] }) => (matches?.(name) ? [{ detector, route }] : []));
}

function typeOf(files: FileReader, { hostPath }: Place): Arrival['type'] {
  try {
    const stats = entryAt(files, hostPath);
    return !stats ? 'unknown' : stats.isSymbolicLink() ? 'link' : stats.isDirectory() ? 'folder' : 'file';
  } catch {
    // Windows refuses to look at an entry that is being deleted.
    return 'unknown';
  }
}
