// The refs and reflogs that belong to one worktree, and that git forgets along with it.
import { join } from 'node:path';
import { entryAt, exists, type FileReader, namesIn } from '../host/file-system.ts';
import { type Git, recordsOf } from '../host/git.ts';
import { ancestorsIn } from './commit-graph.ts';

export interface GitHost {
  files: FileReader;
  git: Git;
}

export const PIN_NAMESPACE = 'refs/drive-litter';
const PRIVATE_NAMESPACES = ['refs/worktree', 'refs/bisect', 'refs/rewritten'];

/** Arguments for `rev-list`: the refs that outlive every worktree and every run of ours. */
export const SHARED_REFS = [
  ...[PIN_NAMESPACE, ...PRIVATE_NAMESPACES].map((namespace) => `--exclude=${namespace}/*`),
  '--glob=refs/*',
];

export function usesReftable(files: FileReader, gitDir: string): boolean {
  return exists(files, join(gitDir, 'reftable'));
}

/** The regular files at or below a path. */
export function filesUnder(files: FileReader, hostPath: string): string[] {
  const stats = entryAt(files, hostPath);
  if (!stats?.isDirectory()) return stats?.isFile() ? [hostPath] : [];
  return namesIn(files, hostPath).flatMap((name) => filesUnder(files, join(hostPath, name)));
}

/** Names and values of HEAD, the other root refs and the private namespaces. Only for reftable, which no file shows. */
export async function reftableRefs(git: Git, gitDir: string): Promise<Map<string, string>> {
  const format = '--format=%(refname) %(objectname)';
  const output = await git(['for-each-ref', '--include-root-refs', format], { cwd: gitDir, gitDir });
  const isPrivate = (name: string): boolean =>
    !name.startsWith('refs/') || PRIVATE_NAMESPACES.some((namespace) => name.startsWith(`${namespace}/`));
  const refs = recordsOf(output).map((line) => line.split(' ') as [string, string]);
  return new Map(refs.filter(([name]) => isPrivate(name)));
}

/** The commits in every reflog that is visible from a git dir, shared ones included. */
export async function reflogCommits(git: Git, gitDir: string): Promise<string[]> {
  // With no reflog at all, git would find the list of commits empty and call that wrong usage.
  const args = ['rev-list', '--single-worktree', '--no-walk', '--reflog', '--ignore-missing', 'HEAD', '--'];
  return recordsOf(await git(args, { cwd: gitDir, gitDir }));
}

/** The object ids that a worktree's private refs and reflogs name. */
export async function privateTips({ files, git }: GitHost, gitDir: string, commonDir: string): Promise<string[]> {
  if (usesReftable(files, gitDir)) {
    const shared = new Set(await reflogCommits(git, commonDir));
    const logged = (await reflogCommits(git, gitDir)).filter((id) => !shared.has(id));
    const refs = [...(await reftableRefs(git, gitDir))].filter(([name]) => name === 'HEAD' || name.startsWith('refs/'));
    return [...refs.map(([, id]) => id), ...logged];
  }
  return ['HEAD', ...PRIVATE_NAMESPACES]
    .flatMap((name) => [join(gitDir, name), join(gitDir, 'logs', name)])
    .flatMap((path) => filesUnder(files, path))
    .flatMap((file) => files.readFileSync(file, 'latin1').match(/(?<=^|^[0-9a-f]{40,64} )[0-9a-f]{40,64}/gm) ?? []);
}

/** Asks git once about the tips of many worktrees. The result counts the commits that only some of them keep alive. */
export async function strayCommitCounter(
  git: Git,
  commonDir: string,
  allTips: string[],
): Promise<(tips: string[]) => number> {
  const args = ['rev-list', '--parents', '--ignore-missing', '--stdin', '--not', ...SHARED_REFS];
  const input = `${[...new Set(allTips)].join('\n')}\n`;
  const output = allTips.length > 0 ? await git(args, { cwd: commonDir, gitDir: commonDir, input }) : '';
  const graph = new Map(recordsOf(output).map((line) => [line.replace(/ .*/, ''), line.split(' ').slice(1)]));
  return (tips) => ancestorsIn(graph, tips).size;
}
