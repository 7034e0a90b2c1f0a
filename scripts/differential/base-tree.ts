import { existsSync, mkdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import spawn from 'cross-spawn';
import { UserError } from '../../src/host/errors.ts';

export const JUDGE = 'scripts/differential/judge.ts';

/** Extracts `ref` into `tree` and builds it there. It makes no worktree, so git has nothing to forget afterwards. */
export function buildBaseTree(ref: string, tree: string): void {
  const found = spawn.sync('git', ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]);
  if (found.status !== 0) {
    throw new UserError(`This repository has no commit ${ref}`, 'In a shallow clone, run git fetch --unshallow first.');
  }
  mkdirSync(tree);
  run('.', 'git', 'archive', '--output', join(tree, 'base.tar'), String(found.stdout).trim());
  run(tree, 'tar', '-xf', 'base.tar');
  if (!existsSync(join(tree, JUDGE))) throw new UserError(`${ref} is too old to compare with: it has no ${JUDGE}`);

  // With another lockfile, the build installs the base's own packages.
  if (readFileSync(join(tree, 'package-lock.json')).equals(readFileSync('package-lock.json'))) {
    symlinkSync(realpathSync('node_modules'), join(tree, 'node_modules'), 'junction');
  }
  run(tree, 'npm', 'run', '--silent', 'build');
}

function run(cwd: string, program: string, ...args: string[]): void {
  const { status, error } = spawn.sync(program, args, { cwd, stdio: ['ignore', 2, 2] });
  if (status !== 0) throw new UserError(`${program} ${args.join(' ')} failed: ${error?.message ?? `exit ${status}`}`);
}
