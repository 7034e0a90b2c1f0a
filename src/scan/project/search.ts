import { dirname, join, sep } from 'node:path';
import { trackedFiles } from '../../git/files.ts';
import { checkoutTopOf } from '../../host/dot-git.ts';
import { causeOf } from '../../host/errors.ts';
import { entryAt, leadsElsewhere } from '../../host/file-system.ts';
import type { Git } from '../../host/git.ts';
import { childOf, hostSegmentsBelow, type Place } from '../../paths/drive-map.ts';
import type { PathSet } from '../../paths/path-set.ts';
import { type Candidate, QUARANTINE_FOLDER, type Search } from '../finding.ts';
import { ignorePolicy } from '../../config/ignore.ts';
import type { Machine } from '../machine.ts';
import { type KindMatch, projectJudge } from '../kinds/index.ts';
import { weighLinksInto } from '../links-into.ts';
import { INVALID_NAME, garbledNameSpotter } from '../walk.ts';
import { whyUnreadable } from '../search-roots.ts';

const NOT_ENTERED = new Set(['.git', 'node_modules', QUARANTINE_FOLDER]);

/** Finds the candidates inside a project, setting apart those that git tracks. With `along`, only at or above those. */
export async function searchProject(machine: Machine, git: Git, project: Place, along?: PathSet): Promise<Search> {
  const search: Search = { candidates: [], skipped: [], unreadable: [] };
  const trackedIn = new Map<string, Promise<Set<string>>>();

  async function isTracked({ hostPath }: Candidate): Promise<boolean> {
    const checkout = checkoutTopOf(machine.files, dirname(hostPath));
    if (!checkout) return false;
    const paths = trackedIn.get(checkout) ?? trackedPaths(git, checkout);
    trackedIn.set(checkout, paths);
    return (await paths).has(hostSegmentsBelow(checkout, hostPath)?.join('/').toLowerCase() ?? '');
  }

  const untracked: Candidate[] = [];
  const tracked: Candidate[] = [];
  const addMatchesUnder = matchFinder(machine, project, search, along);
  addMatchesUnder(project.hostPath);
  // The list grows on the way: a tracked folder with a suspect name is an ordinary one, and may hold litter.
  for (const candidate of search.candidates) {
    try {
      if (!(await isTracked(candidate))) untracked.push(weighLinksInto(machine, candidate));
      else {
        tracked.push(candidate);
        search.skipped.push({ path: candidate.path, reason: 'tracked' });
        if (entryAt(machine.files, candidate.hostPath)?.isDirectory()) addMatchesUnder(candidate.hostPath);
      }
    } catch (error) {
      const reason = `it looks like litter, but whether git tracks it is unknown: ${causeOf(error)}`;
      search.unreadable.push({ path: candidate.path, reason });
    }
  }
  return { ...search, tracked, candidates: untracked.toSorted((left, right) => (left.path < right.path ? -1 : 1)) };
}

async function trackedPaths(git: Git, checkout: string): Promise<Set<string>> {
  return withFolders((await trackedFiles(git, { cwd: checkout })).map((path) => path.toLowerCase()));
}

/** Paths as git lists them, and every folder that holds one. */
export function withFolders(files: readonly string[]): Set<string> {
  const paths = new Set<string>();
  for (const file of files) {
    for (let path = file; path && !paths.has(path); path = path.slice(0, Math.max(path.lastIndexOf('/'), 0))) {
      paths.add(path);
    }
  }
  return paths;
}

/** Adds to `search` what matches under a folder of the project. A match is not entered. */
function matchFinder(machine: Machine, project: Place, search: Search, along?: PathSet): (top: string) => void {
  const { files } = machine;
  const ignored = ignorePolicy(machine);
  const judge = projectJudge(machine, project);
  const isGarbled = garbledNameSpotter();

  function consider(place: Place, match: KindMatch): void {
    const { path, hostPath } = place;
    if (leadsElsewhere(files, hostPath)) search.skipped.push({ path, reason: 'link' });
    else if (ignored.covers(hostPath)) search.skipped.push({ path, reason: 'ignored' });
    else search.candidates.push({ ...place, ...match });
  }

  function searchFolder(hostPath: string, pending: string[]): void {
    const folder = (): Place => childOf(project, ...(hostSegmentsBelow(project.hostPath, hostPath) ?? []));
    try {
      if (ignored.covers(hostPath)) return void search.skipped.push({ path: folder().path, reason: 'ignored' });
      for (const entry of files.readdirSync(hostPath, { withFileTypes: true })) {
        const { name } = entry;
        if (along && !along.hasAtOrBelow(join(hostPath, name))) continue;
        const match = judge(entry, folder);
        if (!match && (!entry.isDirectory() || NOT_ENTERED.has(name.toLowerCase()))) continue;
        if (isGarbled(name, hostPath + sep + name))
          search.unreadable.push({ path: childOf(folder(), name).path, reason: INVALID_NAME });
        else if (match) consider(childOf(folder(), name), match);
        else pending.push(hostPath + sep + name);
      }
    } catch (error) {
      search.unreadable.push({ path: folder().path, reason: whyUnreadable(error) });
    }
  }

  return (top) => {
    const pending = [top];
    for (let hostPath = pending.pop(); hostPath; hostPath = pending.pop()) searchFolder(hostPath, pending);
  };
}
