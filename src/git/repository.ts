// Git itself, and a repository as a whole: its worktrees, its config and its remotes.
import { basename, dirname, resolve } from 'node:path';
import { isDotGit } from '../host/dot-git.ts';
import type { Git, GitCall } from '../host/git.ts';
import { inGitDir, recordsOf } from './calls.ts';

export async function gitVersion(git: Git): Promise<string> {
  return (await git(['version'], { cwd: dirname(process.execPath) })).trim();
}

/** Lets git find the repository by itself, so that it checks who owns it. */
function withOwnershipCheck(commonDir: string): GitCall {
  if (isDotGit(basename(commonDir))) return { cwd: dirname(commonDir) };
  // That setting guards against programs in a repository's config, and no call of ours runs one.
  return { cwd: commonDir, config: ['safe.bareRepository=all'] };
}

/** What stands for `folder` in its repository's main checkout. For a bare repository, that is the folder around it. */
export async function inMainCheckout(git: Git, folder: string): Promise<string> {
  const output = await git(['rev-parse', '--git-common-dir', '--show-prefix'], { cwd: folder, searchUpwards: true });
  const [commonDir = '', prefix = ''] = recordsOf(output);
  return resolve(folder, commonDir, '..', prefix);
}

export type ObjectFormat = 'sha1' | 'sha256';

export async function objectFormat(git: Git, commonDir: string): Promise<ObjectFormat> {
  const answer = await git(['rev-parse', '--show-object-format'], withOwnershipCheck(commonDir));
  return answer.trim() === 'sha256' ? 'sha256' : 'sha1';
}

export interface ListedWorktree {
  path: string;
  /** Null when nothing has been committed yet. */
  head: string | null;
  /** Without `refs/heads/`; null when detached, which includes mid-rebase. */
  branch: string | null;
}

/** The main checkout comes first. */
export async function listWorktrees(git: Git, commonDir: string): Promise<ListedWorktree[]> {
  const output = await git(['worktree', 'list', '--porcelain', '-z'], withOwnershipCheck(commonDir));
  return output
    .split('\0\0')
    .filter(Boolean)
    .map((entry) => {
      const lines = recordsOf(entry, '\0');
      const field = (prefix: string): string | undefined =>
        lines.find((line) => line.startsWith(prefix))?.slice(prefix.length);
      const head = field('HEAD ');
      return {
        path: field('worktree ') ?? '',
        head: head && !/^0+$/.test(head) ? head : null,
        branch: field('branch refs/heads/') ?? null,
      };
    });
}

export async function configKeys(git: Git, call: GitCall): Promise<string[]> {
  return recordsOf(await git(['config', '--list', '--name-only', '-z'], call), '\0');
}

export async function configValue(git: Git, gitDir: string, key: string): Promise<string | undefined> {
  return (await git(['config', '--get', key], { ...inGitDir(gitDir), alsoAccept: 1 })).trim() || undefined;
}

/** Each remote's name, and the URL that it is fetched from. */
export async function listRemotes(git: Git, gitDir: string): Promise<{ name: string; url: string }[]> {
  const output = await git(['remote', '--verbose'], inGitDir(gitDir));
  return Array.from(output.matchAll(/^(\S+)\t(.*) \(fetch\)/gm), ([, name = '', url = '']) => ({ name, url }));
}

export type ConfigEntry = [key: string, value: string];

/** What the repository's own config file says under `[branch "NAME"]`. */
export async function branchSettings(git: Git, gitDir: string, branch: string): Promise<ConfigEntry[]> {
  const prefix = `branch.${branch}.`;
  return recordsOf(await git(['config', '--local', '--list', '-z'], inGitDir(gitDir)), '\0').flatMap(
    (record): ConfigEntry[] => {
      const [, key = '', value = 'true'] = /^([^\n]*)(?:\n(.*))?$/s.exec(record) ?? [];
      return key.startsWith(prefix) && !key.includes('.', prefix.length) ? [[key, value]] : [];
    },
  );
}

export async function removeBranchSettings(git: Git, gitDir: string, branch: string): Promise<void> {
  await git(['config', '--local', '--remove-section', `branch.${branch}`], inGitDir(gitDir));
}

export async function addSetting(git: Git, gitDir: string, [key, value]: ConfigEntry): Promise<void> {
  await git(['config', '--local', '--add', '--', key, value], inGitDir(gitDir));
}
