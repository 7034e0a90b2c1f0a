// The only commands that make a repository or a commit. The demo runs them, in its own folder.
import type { Git } from '../host/git.ts';

export async function initRepository(git: Git, folder: string): Promise<void> {
  await git(['init', '--initial-branch=main'], { cwd: folder });
}

export async function commitFile(git: Git, checkout: string, file: string): Promise<void> {
  const config = ['user.name=Demo', 'user.email=demo@example.com'];
  await git(['add', file], { cwd: checkout });
  await git(['commit', '--message', `Add ${file}`], { cwd: checkout, config });
}

export async function addDetachedWorktree(git: Git, checkout: string, tree: string): Promise<void> {
  await git(['worktree', 'add', '--detach', tree], { cwd: checkout });
}
