// Notes what appears in some folders while a command runs, since it may be gone by the end.
import { isMissing } from '../../host/errors.ts';
import { entryAt, type FileReader } from '../../host/file-system.ts';
import type { WatchFolder } from '../../host/folder-watch.ts';
import { childOf, type Place } from '../../paths/drive-map.ts';
import type { NameTests } from '../../scan/kinds/detector.ts';
import type { RootDetector } from '../../scan/kinds/index.ts';
import type { Unreadable } from '../../scan/finding.ts';
import { ignorePolicy } from '../../config/ignore.ts';
import type { Machine } from '../../scan/machine.ts';
import { whyUnreadable } from '../../scan/search-roots.ts';

/** An entry that was not there when the watch began. */
export interface Arrival extends Place {
  /** `unknown` when it left before it could be looked at. */
  type: 'folder' | 'file' | 'link' | 'unknown';
  /** The detector whose route ends at it. */
  detector: RootDetector | undefined;
  /** By the end of the watch. */
  gone: boolean;
}

export interface ArrivalWatch {
  stop(): Promise<{ arrivals: Arrival[]; unwatched: Unreadable[] }>;
}

/** What is left of one detector's route, from some folder on. */
interface RouteLeft {
  detector: RootDetector;
  route: NameTests;
}

/** Watches each of `tops`, and the folders such as `mnt` that a detector's route leads through. Nothing is watched recursively. */
export function watchArrivals(
  machine: Machine,
  tops: readonly Place[],
  detectors: readonly RootDetector[],
  watchFolder: WatchFolder,
): ArrivalWatch {
  const { files } = machine;
  const ignored = ignorePolicy(machine);
  const arrivals = new Map<string, Omit<Arrival, 'gone'>>();
  const unwatched: Unreadable[] = [];
  /** How to end the watch on each folder, by its host path. */
  const watches = new Map<string, () => Promise<void>>();
  const ending: Promise<void>[] = [];

  function record(place: Place, type: Arrival['type'], routes: RouteLeft[]): void {
    const earlier = arrivals.get(place.hostPath)?.type;
    if (earlier === 'folder' || (earlier && type === 'unknown')) return;
    const detector = routes.find(({ route }) => route.length === 0)?.detector;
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

  function startWatch(folder: Place, routes: RouteLeft[], isNewFolder: boolean): void {
    function notice(name: string, mayWatch: boolean): void {
      const onward = follow(routes, name);
      const isNew = !known.has(name);
      if (!isNew && onward.length === 0) return;
      const place = childOf(folder, name);
      if (ignored.covers(place.hostPath)) return;
      const type = typeOf(files, place);
      if (isNew) record(place, type, onward);
      const deeper = onward.filter(({ route }) => route.length > 0);
      if (mayWatch && type === 'folder' && deeper.length > 0) startWatch(place, deeper, isNew);
    }

    const watch = watchFolder(folder.hostPath, (name) => notice(name, true));
    // A folder that is removed and made again needs a new watch.
    const endEarlier = watches.get(folder.hostPath);
    if (endEarlier) ending.push(endEarlier());
    watches.set(folder.hostPath, async () => {
      const reason = await watch.stop();
      if (reason) unwatched.push({ path: folder.path, reason });
      for (const name of list(folder)) notice(name, false);
    });

    const names = list(folder);
    const known = new Set(isNewFolder ? [] : names);
    for (const name of names) notice(name, true);
  }

  const routes = detectors.map((detector) => ({ detector, route: detector.route(machine) }));
  for (const top of tops) if (!ignored.covers(top.hostPath)) startWatch(top, routes, false);

  return {
    async stop() {
      await Promise.all([...ending, ...[...watches.values()].map((end) => end())]);
      const atEnd = [...arrivals.values()].map((arrival) => ({
        ...arrival,
        gone: typeOf(files, arrival) === 'unknown',
      }));
      return { arrivals: atEnd, unwatched };
    },
  };
}

function follow(routes: RouteLeft[], name: string): RouteLeft[] {
  return routes.flatMap(({ detector, route: [matches, ...route] }) => (matches?.(name) ? [{ detector, route }] : []));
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
