import { type Git, recordsOf } from '../host/git.ts';
import { parentFolder } from './checkout.ts';

export interface ListedWorktree {
  path: string;
  /** Null when nothing has been committed yet. */
  head: string | null;
  /** Without `refs/heads/`; null when detached, which includes mid-rebase. */
  branch: string | null;
}

/** The main checkout comes first. This call also makes git's ownership check on the repository. */
export async function listWorktrees(git: Git, commonDir: string): Promise<ListedWorktree[]> {
  return parseWorktreeList(await git(['worktree', 'list', '--porcelain', '-z'], { cwd: parentFolder(commonDir) }));
}

function parseWorktreeList(output: string): ListedWorktree[] {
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
