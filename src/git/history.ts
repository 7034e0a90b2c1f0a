// Walks over commits.
import type { Git } from '../host/git.ts';
import { asLines, inGitDir, recordsOf } from './calls.ts';
import { SHARED_REFS } from './refs.ts';

/** Each commit's parents, with children before their parents. */
export type CommitGraph = ReadonlyMap<string, readonly string[]>;

/** The commits that `revisions` select, for as long as `wantsMore` says. */
export async function readGraph(
  git: Git,
  gitDir: string,
  revisions: readonly string[],
  wantsMore: (id: string, count: number) => boolean = () => true,
): Promise<CommitGraph> {
  const graph = new Map<string, string[]>();
  await git(['rev-list', '--parents', '--date-order', '--stdin'], {
    ...inGitDir(gitDir),
    input: asLines(new Set(revisions)),
    onLine(line) {
      const [id = '', ...parents] = line.split(' ');
      return wantsMore(id, graph.set(id, parents).size);
    },
  });
  return graph;
}

/** Those of the graph's commits that the tips lead to, themselves included. */
export function ancestorsIn(graph: CommitGraph, tips: readonly string[]): Set<string> {
  const found = new Set(tips.filter((id) => graph.has(id)));
  for (const id of found) {
    for (const parent of graph.get(id) ?? []) if (graph.has(parent)) found.add(parent);
  }
  return found;
}

/** The commits that the tips lead to, and no shared ref does. */
export async function strayCommits(git: Git, gitDir: string, tips: readonly string[]): Promise<CommitGraph> {
  if (tips.length === 0) return new Map();
  const args = ['rev-list', '--parents', '--ignore-missing', '--stdin', '--not', ...SHARED_REFS];
  const output = await git(args, { ...inGitDir(gitDir), input: asLines(new Set(tips)) });
  return new Map(recordsOf(output).map((line) => [line.replace(/ .*/, ''), line.split(' ').slice(1)]));
}

/** The tips of the repository in a folder, and those of `commits` that they lead to. */
export async function commitsKeptIn(git: Git, folder: string, commits: readonly string[]): Promise<string[]> {
  const call = { cwd: folder, config: ['safe.bareRepository=all'], input: asLines(commits) };
  const [own, present, unreachable] = await Promise.all([
    git(['rev-list', '--no-walk', ...SHARED_REFS], call),
    git(['rev-list', '--no-walk', '--ignore-missing', '--stdin'], call),
    git(['rev-list', '--ignore-missing', '--stdin', '--not', ...SHARED_REFS], call),
  ]);
  const lost = new Set(recordsOf(unreachable));
  return [...recordsOf(own), ...recordsOf(present).filter((id) => !lost.has(id))];
}

/** Stashes are counted apart, and `git maintenance` keeps copies of a remote's refs under `prefetch`. */
const OWN_REFS = ['--exclude=refs/stash', '--exclude=refs/prefetch/*', ...SHARED_REFS];

/** How many commits a repository's refs hold beyond those of `pushed`, and the names of those refs. */
export async function commitsBeyond(
  git: Git,
  gitDir: string,
  pushed: readonly string[],
): Promise<{ count: number; names: string[] }> {
  const names = new Set<string>();
  let count = 0;
  await git(['log', '--no-show-signature', '--format=%S', '--ignore-missing', ...OWN_REFS, '--stdin', '--'], {
    ...inGitDir(gitDir),
    input: asLines(pushed.map((id) => `^${id}`)),
    onLine(ref) {
      names.add(ref.replace(/^refs\/(heads|remotes)\//, ''));
      count++;
    },
  });
  return { count, names: [...names] };
}

/** What one commit did to one file. */
export interface FileChange {
  /** From the checkout's top. */
  path: string;
  commit: { id: string; subject: string; committedAt: string };
  /** Null when the commit deleted the file. */
  blobId: string | null;
}

const FILE_LOG = [
  'log',
  '--raw',
  '-z',
  '--root',
  '--no-abbrev',
  '--no-renames',
  '--no-follow',
  '--no-color',
  '--no-show-signature',
  '--encoding=UTF-8',
  '--format=%H %ct %s',
  '--ignore-missing',
  'HEAD',
];

/** The changes in the history of HEAD to what is at or below these paths, in any letter case. The latest comes first. */
export async function fileChanges(git: Git, checkout: string, paths: readonly string[]): Promise<FileChange[]> {
  const pathspecs = paths.map((path) => `:(literal,icase)${path}`);
  const records = (await git([...FILE_LOG, '--', ...pathspecs], { cwd: checkout })).split('\0').values();
  const changes: FileChange[] = [];
  let commit: FileChange['commit'] | undefined;
  for (const record of records) {
    const [, blobId, status] = /^\n?:\d+ \d+ \w+ (\w+) (\w)/.exec(record) ?? [];
    if (commit && blobId)
      changes.push({ path: records.next().value ?? '', commit, blobId: status === 'D' ? null : blobId });
    const [, id, seconds, subject = ''] = /^(\w+) (\d+) (.*)$/s.exec(record) ?? [];
    if (id) commit = { id, subject, committedAt: new Date(Number(seconds) * 1000).toISOString() };
  }
  return changes;
}

/** The commits that a repository's refs and reflogs name, and what its indexes hold. */
export async function neededObjects(git: Git, gitDir: string): Promise<string[]> {
  const roots = ['--all', '--reflog', '--indexed-objects'];
  return recordsOf(await git(['rev-list', '--no-walk', '--objects', '--no-object-names', ...roots], inGitDir(gitDir)));
}
