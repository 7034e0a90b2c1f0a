import { dirname, join, sep } from 'node:path';
import { causeOf } from '../../host/errors.ts';
import { entryAt, exists } from '../../host/file-system.ts';
import { type Git, recordsOf } from '../../host/git.ts';
import { ancestry, childOf, hostSegmentsBelow, type Place } from '../../paths/drive-map.ts';
import { type Candidate, QUARANTINE_FOLDER, type Search } from '../finding.ts';
import { ignorePolicy } from '../../config/ignore.ts';
import type { Machine } from '../machine.ts';
import { projectJudge } from './names.ts';
import { whyUnreadable } from '../search-roots.ts';

const NOT_ENTERED = new Set(['.git', 'node_modules', QUARANTINE_FOLDER]);

/** Finds the candidates inside a project, leaving out whatever git tracks. */
export async function searchProject(machine: Machine, git: Git, project: Place): Promise<Search> {
  const search: Search = { candidates: [], skipped: [], unreadable: [] };
  const trackedIn = new Map<string, Promise<Set<string>>>();

  async function isTracked({ hostPath }: Candidate): Promise<boolean> {
    const checkout = ancestry(dirname(hostPath)).find((folder) => exists(machine.files, join(folder, '.git')));
    if (!checkout) return false;
    const tracked = trackedIn.get(checkout) ?? trackedPaths(git, checkout);
    trackedIn.set(checkout, tracked);
    return (await tracked).has(hostSegmentsBelow(checkout, hostPath)?.join('/').toLowerCase() ?? '');
  }

  const untracked: Candidate[] = [];
  addMatchesUnder(project.hostPath, machine, project, search);
  // The list grows on the way: a tracked folder with a suspect name is an ordinary one, and may hold litter.
  for (const candidate of search.candidates) {
    try {
      if (!(await isTracked(candidate))) untracked.push(candidate);
      else if (entryAt(machine.files, candidate.hostPath)?.isDirectory())
        addMatchesUnder(candidate.hostPath, machine, project, search);
    } catch (error) {
      const reason = `it looks like litter, but whether git tracks it is unknown: ${causeOf(error)}`;
      search.unreadable.push({ path: candidate.path, reason });
    }
  }
  return { ...search, candidates: untracked.toSorted((left, right) => (left.path < right.path ? -1 : 1)) };
}

/** Every tracked file and every folder that holds one, in lower case. */
async function trackedPaths(git: Git, checkout: string): Promise<Set<string>> {
  const tracked = new Set<string>();
  for (const file of recordsOf((await git(['ls-files', '-z'], { cwd: checkout })).toLowerCase(), '\0')) {
    for (let path = file; path && !tracked.has(path); path = path.slice(0, Math.max(path.lastIndexOf('/'), 0))) {
      tracked.add(path);
    }
  }
  return tracked;
}

function addMatchesUnder(top: string, machine: Machine, project: Place, search: Search): void {
  const ignored = ignorePolicy(machine);
  const judge = projectJudge(machine, project);
  const pending = [top];

  for (let hostPath = pending.pop(); hostPath; hostPath = pending.pop()) {
    const route = hostPath;
    const folder = (): Place => childOf(project, ...(hostSegmentsBelow(project.hostPath, route) ?? []));
    try {
      if (ignored.covers(hostPath)) {
        search.skipped.push({ path: folder().path, reason: 'ignored' });
        continue;
      }
      for (const entry of machine.files.readdirSync(hostPath, { withFileTypes: true })) {
        const match = judge(entry, folder);
        if (match) {
          const place = childOf(folder(), entry.name);
          if (entry.isSymbolicLink()) search.skipped.push({ path: place.path, reason: 'link' });
          else if (ignored.covers(place.hostPath)) search.skipped.push({ path: place.path, reason: 'ignored' });
          else search.candidates.push({ ...place, ...match });
        } else if (entry.isDirectory() && !NOT_ENTERED.has(entry.name.toLowerCase())) {
          pending.push(hostPath + sep + entry.name);
        }
      }
    } catch (error) {
      search.unreadable.push({ path: folder().path, reason: whyUnreadable(error) });
    }
  }
}
