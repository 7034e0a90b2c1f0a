// Projects that are known only from a PATH, as in `scan .` and `clean nul`.
import { dirname } from 'node:path';
import { groupBy, remembering } from '../../collections/maps.ts';
import { loadConfig } from '../../config/load.ts';
import { checkoutTopOf } from '../../host/dot-git.ts';
import { entryAt } from '../../host/file-system.ts';
import type { Git } from '../../host/git.ts';
import { hostPathHolds, isDriveRoot, placeOf } from '../../paths/drive-map.ts';
import { PathSet } from '../../paths/path-set.ts';
import type { Search } from '../finding.ts';
import type { Machine } from '../machine.ts';
import { searchProject } from './search.ts';

/** A folder in a git checkout is one, and so is the current folder. A drive's root never is. */
export function isProject(machine: Machine, hostPath: string): boolean {
  const { files, drives, cwd } = machine;
  if (dirname(hostPath) === hostPath || isDriveRoot(drives, hostPath)) return false;
  return hostPath === cwd || Boolean(entryAt(files, hostPath)?.isDirectory() && checkoutTopOf(files, hostPath));
}

/**
 * The project litter that lies at or above each path, with nothing else of its project read. The machine that comes
 * back also ignores what those projects' own files say to.
 */
export async function searchAbove(
  given: Machine,
  git: Git,
  hostPaths: readonly string[],
): Promise<{ machine: Machine; search: Search }> {
  const projectOf = remembering(
    (folder) => checkoutTopOf(given.files, folder) ?? (hostPathHolds(given.cwd, folder) ? given.cwd : folder),
  );
  const projects = groupBy(hostPaths, (hostPath) => projectOf(dirname(hostPath)));
  const ignore = new Set(given.config.ignore);
  for (const projectFolder of projects.keys()) {
    const config = await loadConfig({ ...given, projectFolder }, given.files);
    if (config.projectFault) throw config.projectFault;
    for (const entry of config.ignore) ignore.add(entry);
  }
  const machine = { ...given, config: { ...given.config, ignore: [...ignore] } };
  const searches = await Promise.all(
    [...projects].map(([folder, paths]) =>
      searchProject(machine, git, placeOf(machine.drives, folder), new PathSet(paths)),
    ),
  );
  return { machine, search: joinSearches(searches) };
}

export function joinSearches(searches: readonly Search[]): Search {
  return {
    candidates: searches.flatMap(({ candidates }) => candidates),
    skipped: searches.flatMap(({ skipped }) => skipped),
    unreadable: searches.flatMap(({ unreadable }) => unreadable),
  };
}
