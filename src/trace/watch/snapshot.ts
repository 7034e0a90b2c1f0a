// Writes inside litter that is already there are found by comparing it before and after. A file that came and went
// still shows, in its folder's time, and no event can be lost however large the tree is.
import { sep } from 'node:path';
import type { IgnorePolicy } from '../../config/ignore.ts';
import { causeOf, isMissing } from '../../host/errors.ts';
import { type FileReader, isMountPoint } from '../../host/file-system.ts';
import { childOf, type Place } from '../../paths/drive-map.ts';
import type { Unreadable } from '../../scan/finding.ts';

export interface Snapshot {
  /** By the route from the top, which is itself the empty route. */
  stamps: Map<string, string>;
  unreadable: Unreadable[];
}

export interface Write {
  path: string;
  change: 'added' | 'changed' | 'removed';
}

/** Follows no link. */
export function takeSnapshot(files: FileReader, top: Place, ignored: IgnorePolicy): Snapshot {
  const snapshot: Snapshot = { stamps: new Map(), unreadable: [] };
  const pending = [''];
  let volume: number | undefined;
  for (let route = pending.pop(); route !== undefined; route = pending.pop()) {
    const hostPath = top.hostPath + route;
    if (ignored.covers(hostPath)) continue;
    try {
      const stats = files.lstatSync(hostPath);
      volume ??= stats.dev;
      // The change time catches a copy that puts the old modification time back.
      snapshot.stamps.set(route, [stats.size, stats.mtimeMs, stats.ctimeMs].join());
      if (!stats.isDirectory() || isMountPoint(files, hostPath, stats, volume)) continue;
      for (const name of files.readdirSync(hostPath)) pending.push(route + sep + name);
    } catch (error) {
      if (!isMissing(error)) snapshot.unreadable.push({ path: pathAt(top, route), reason: causeOf(error) });
    }
  }
  return snapshot;
}

/** A changed folder is listed only when nothing in it explains the change. */
export function writesBetween(top: Place, { stamps: before }: Snapshot, { stamps: after }: Snapshot): Write[] {
  const routes = [...new Set([...before.keys(), ...after.keys()])].filter(
    (route) => before.get(route) !== after.get(route),
  );
  const explained = new Set(routes.filter(Boolean).map((route) => route.slice(0, route.lastIndexOf(sep))));
  return routes
    .filter((route) => !explained.has(route))
    .toSorted()
    .map((route) => ({
      path: pathAt(top, route),
      change: !before.has(route) ? 'added' : after.has(route) ? 'changed' : 'removed',
    }));
}

function pathAt(top: Place, route: string): string {
  return childOf(top, ...route.split(sep).filter(Boolean)).path;
}
