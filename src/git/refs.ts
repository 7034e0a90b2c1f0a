import type { Git } from '../host/git.ts';
import { asLines, inGitDir, recordsOf } from './calls.ts';

/** Where releases up to journal format 2 kept a worktree's objects. */
export const PIN_NAMESPACE = 'refs/drive-litter';
export const PRIVATE_NAMESPACES = ['refs/worktree', 'refs/bisect', 'refs/rewritten'];

/** Arguments for `rev-list`: the refs that outlive every worktree and every run of ours. */
export const SHARED_REFS = [
  ...[PIN_NAMESPACE, ...PRIVATE_NAMESPACES].map((namespace) => `--exclude=${namespace}/*`),
  '--glob=refs/*',
];

const DURABLE = ['core.fsync=all'];

export interface Ref {
  name: string;
  id: string;
  /** For a symbolic ref, the ref that it names. */
  target: string;
  /** For a branch, the ref that it tracks. */
  upstream: string;
  /** Whether the git dir's HEAD names it. */
  isCurrent: boolean;
}

export async function listRefs(git: Git, gitDir: string, prefixes: readonly string[]): Promise<Ref[]> {
  const format = '--format=%(refname) %(objectname) %(symref) %(upstream) %(HEAD)';
  return recordsOf(await git(['for-each-ref', format, ...prefixes], inGitDir(gitDir))).map((line) => {
    const [name = '', id = '', target = '', upstream = '', star] = line.split(' ');
    return { name, id, target, upstream, isCurrent: star === '*' };
  });
}

/** Null if there is no such ref, or it is unborn. */
export async function resolveRef(git: Git, gitDir: string, ref: string): Promise<string | null> {
  return (await git(['rev-parse', '--quiet', '--verify', ref], { ...inGitDir(gitDir), alsoAccept: 1 })).trim() || null;
}

/** The ref that HEAD names. Empty when it is detached. */
export async function headTarget(git: Git, gitDir: string): Promise<string> {
  return (await git(['symbolic-ref', '--quiet', 'HEAD'], { ...inGitDir(gitDir), alsoAccept: 1 })).trim();
}

export async function pointHeadAt(git: Git, gitDir: string, ref: string): Promise<void> {
  await git(['symbolic-ref', 'HEAD', ref], inGitDir(gitDir));
}

/** Names and values of HEAD, the other root refs and the private namespaces. Only for reftable, which no file shows. */
export async function reftableRefs(git: Git, gitDir: string): Promise<Map<string, string>> {
  const format = '--format=%(refname) %(objectname)';
  const output = await git(['for-each-ref', '--include-root-refs', format], inGitDir(gitDir));
  const isPrivate = (name: string): boolean =>
    !name.startsWith('refs/') || PRIVATE_NAMESPACES.some((namespace) => name.startsWith(`${namespace}/`));
  const refs = recordsOf(output).map((line) => line.split(' ') as [string, string]);
  return new Map(refs.filter(([name]) => isPrivate(name)));
}

/** The names of a worktree's own refs that hold a blob, a tree or an annotated tag, which no walk over commits meets. */
export async function refsToOtherObjects(git: Git, gitDir: string): Promise<string[]> {
  const output = await git(['for-each-ref', '--format=%(objecttype) %(refname)', 'refs/worktree'], inGitDir(gitDir));
  return recordsOf(output).flatMap((line) => (line.startsWith('commit ') ? [] : line.replace(/^\w+ /, '')));
}

/** The commits in every reflog that is visible from a git dir, shared ones included. */
export async function reflogCommits(git: Git, gitDir: string): Promise<string[]> {
  // With no reflog at all, git would find the list of commits empty and call that wrong usage.
  const args = ['rev-list', '--single-worktree', '--no-walk', '--reflog', '--ignore-missing', 'HEAD', '--'];
  return recordsOf(await git(args, inGitDir(gitDir)));
}

export async function countStashes(git: Git, gitDir: string): Promise<number> {
  const args = ['rev-list', '--count', '--walk-reflogs', '--ignore-missing', 'refs/stash', '--'];
  return Number(await git(args, inGitDir(gitDir)));
}

/** One transaction. */
export async function updateRefs(git: Git, gitDir: string, commands: string[]): Promise<void> {
  const input = asLines(['start', ...commands, 'commit']);
  await git(['update-ref', '--stdin'], { ...inGitDir(gitDir), config: DURABLE, input });
}

/** The commits that one ref's reflog has named. */
export async function reflogOf(git: Git, gitDir: string, ref: string): Promise<string[]> {
  return recordsOf(await git(['rev-list', '--walk-reflogs', '--ignore-missing', ref, '--'], inGitDir(gitDir)));
}

/** The body of the commit message at a ref. Empty if there is no such ref. */
export function messageBodyAt(git: Git, gitDir: string, ref: string): Promise<string> {
  return git(['for-each-ref', '--format=%(body)', ref], inGitDir(gitDir));
}
