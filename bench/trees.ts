import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const FILES_PER_FOLDER = 100;

/** Empty files, a hundred to a folder, in folders two levels deep. */
export function plantFiles(root: string, count: number): void {
  for (let folder = 0; folder * FILES_PER_FOLDER < count; folder++) {
    const path = join(root, `package-${Math.floor(folder / 100)}`, `module-${folder}`);
    mkdirSync(path, { recursive: true });
    for (let file = 0; file < FILES_PER_FOLDER; file++) writeFileSync(join(path, `file-${file}.js`), '');
  }
}

/** A repository of `files` files, and `count` worktrees of it under `folder`. */
export function plantWorktrees(
  repository: string,
  files: number,
  folder: string,
  count: number,
  env: NodeJS.ProcessEnv,
): void {
  const git = (...args: string[]): unknown => execFileSync('git', args, { cwd: repository, env, stdio: 'ignore' });
  plantFiles(repository, files);
  git('init');
  git('add', '.');
  git('-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', 'commit', '--message', 'Start');
  for (let index = 0; index < count; index++) git('worktree', 'add', '--detach', join(folder, `tree-${index}`));
}
