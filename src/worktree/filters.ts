import { type Git, type GitCall, GitError, recordsOf } from '../host/git.ts';

export interface Filters {
  /** Settings that stop every configured filter from running. */
  disabled: string[];
  /** Whether another worktree of this repository could see other filters. */
  varyByWorktree: boolean;
}

/** `git status` pipes files through the filters that a repository configures, and those are programs. */
export async function readFilters(git: Git, call: GitCall): Promise<Filters> {
  const keys = recordsOf(await git(['config', '--list', '--name-only', '-z'], call), '\0');
  const filters = new Set(keys.flatMap((key) => /^filter\..*(?=\.[^.]+$)/s.exec(key) ?? []));
  if ([...filters].some((name) => /[=\ufffd]/.test(name))) {
    throw new GitError('it configures a filter whose name makes it impossible to switch off');
  }
  return {
    disabled: [...filters].flatMap((name) => [`${name}.clean=`, `${name}.process=`, `${name}.required=false`]),
    varyByWorktree: keys.some((key) => key.startsWith('includeif.') || key === 'extensions.worktreeconfig'),
  };
}
