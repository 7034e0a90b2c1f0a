// Litter that git tracks. It is found by the names in the index, since such a name may be one that no disk can hold.
import { resolve } from 'node:path';
import { groupBy } from '../../collections/maps.ts';
import { ignorePolicy } from '../../config/ignore.ts';
import { addedFiles, trackedFiles } from '../../git/files.ts';
import { checkoutTopOf } from '../../host/dot-git.ts';
import { UserError } from '../../host/errors.ts';
import { entryAt } from '../../host/file-system.ts';
import type { GitCall } from '../../host/git.ts';
import { childOf, type Place } from '../../paths/drive-map.ts';
import type { Candidate, Finding, Skipped } from '../finding.ts';
import { stray } from '../kinds/detector.ts';
import { type KindMatch, projectJudge } from '../kinds/index.ts';
import { whyNoCheckout } from '../kinds/invalid-name.ts';
import type { Machine } from '../machine.ts';
import type { Scanner } from '../scan.ts';
import { lastChangeIn, walkTree } from '../walk.ts';
import { withFolders } from './search.ts';

/** What the next commit would add, or everything in the index. */
export type Tracking = 'staged' | 'tracked';

const WAYS_FORWARD: Record<Tracking, string> = {
  staged: 'rename it with git mv, or unstage it with git reset',
  tracked: 'rename it with git mv, or have git stop tracking it, and commit that',
};

export async function searchIndex(
  { machine, git }: Scanner,
  project: Place,
  tracking: Tracking,
): Promise<{ candidates: Candidate[]; skipped: Skipped[] }> {
  const call = indexCall(machine, project, tracking);
  const all = await trackedFiles(git, call);
  const added = new Set(tracking === 'staged' ? await addedFiles(git, call) : all);
  const earlier = withFolders(all.filter((path) => !added.has(path)));
  const judge = indexJudge(machine, project, all, earlier);

  const matches = new Map<string, KindMatch | undefined>();
  for (const path of added) {
    const names = path.split('/');
    // The first name on the way that matches stands for everything below it.
    names.some((_, depth) => {
      const route = names.slice(0, depth + 1);
      const key = route.join('/');
      if (!matches.has(key)) matches.set(key, judge(route, depth < names.length - 1));
      return matches.get(key);
    });
  }

  const ignored = ignorePolicy(machine);
  const found = [...matches].flatMap(([path, match]) =>
    match ? { ...childOf(project, ...path.split('/')), ...match } : [],
  );
  return {
    candidates: found.filter(({ hostPath }) => !ignored.covers(hostPath)),
    skipped: found.flatMap(({ path, hostPath }) => (ignored.covers(hostPath) ? { path, reason: 'ignored' } : [])),
  };
}

function indexCall({ files, env, cwd }: Machine, project: Place, tracking: Tracking): GitCall {
  const top = checkoutTopOf(files, project.hostPath);
  if (!top) throw new UserError(`--${tracking} needs a git repository, and ${project.path} is not in one`);
  // For `git commit -a` and `git commit PATH`, git gives its hook a temporary index.
  const isHookIndex =
    env.GIT_INDEX_FILE && checkoutTopOf(files, files.realpathSync.native(cwd)) === files.realpathSync.native(top);
  const hookEnv = isHookIndex ? { GIT_INDEX_FILE: resolve(top, env.GIT_INDEX_FILE ?? '') } : undefined;
  return { cwd: project.hostPath, searchUpwards: true, env: hookEnv };
}

function indexJudge(
  machine: Machine,
  project: Place,
  all: readonly string[],
  earlier: ReadonlySet<string>,
): (route: string[], isFolder: boolean) => KindMatch | undefined {
  const judge = projectJudge(machine, project);
  const spellings = groupBy(withFolders(all), (path) => path.toLowerCase());
  const filePaths = new Set(all);

  return (route, isFolder) => {
    const [path, name = ''] = [route.join('/'), route.at(-1)];
    // Folders that differ only in case merge on Windows, and lose nothing.
    const clash = spellings
      .get(path.toLowerCase())
      ?.find((other) => other !== path && (!isFolder || filePaths.has(other)));
    const fault =
      whyNoCheckout(name) ?? (clash && `it differs from ${clash} only in case, so Windows can hold just one of them`);
    const folder = (): Place => childOf(project, ...route.slice(0, -1));
    const match = earlier.has(path) ? undefined : judge({ name, isDirectory: () => isFolder }, folder);
    if (!fault) return match;
    if (match?.confidence !== 'high') return { kind: match?.kind ?? 'invalid-name', ...stray('high', fault) };
    return { ...match, evidence: [...match.evidence, fault] };
  };
}

/** No command moves it, so git is not asked about the checkouts in it. */
export function trackedFinding({ files }: Machine, candidate: Candidate, tracking: Tracking): Finding {
  const stats = entryAt(files, candidate.hostPath);
  const tree = stats && walkTree(files, candidate);
  return {
    ...candidate,
    files: tree?.files ?? 0,
    bytes: tree?.bytes ?? 0,
    createdAt: new Date(tree?.createdMs ?? Date.now()).toISOString(),
    modifiedAt: new Date(tree?.modifiedMs ?? Date.now()).toISOString(),
    activeAt: new Date(tree ? lastChangeIn(tree) : Date.now()).toISOString(),
    ignored: [],
    repositories: [],
    unreadable: tree?.unreadable ?? [],
    blockers: [
      { reason: tracking === 'staged' ? 'it is staged' : 'git tracks it', wayForward: WAYS_FORWARD[tracking] },
    ],
    action: 'review',
    isTracked: true,
  };
}
