import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Benchmark, BUILT_COMMAND, median, scratchMachine, secondsOf } from './harness.ts';
import { plantWorktrees } from './trees.ts';

const WORKTREES = 20;
const ROUNDS = 5;

function buildLatestRelease(folder: string): string[] {
  const commit = readFileSync('.ci/released-commits', 'utf8').trim().split('\n').at(-1) ?? '';
  mkdirSync(folder);
  execFileSync('sh', ['-c', 'git archive "$1" | tar -x -C "$2"', 'sh', commit, folder]);
  symlinkSync(resolve('node_modules'), join(folder, 'node_modules'));
  execFileSync('npx', ['tsx', 'scripts/build.ts'], { cwd: folder });
  return [process.execPath, join(folder, 'dist', 'drive-litter.cjs')];
}

export const benchmark: Benchmark = (folder) => {
  const { env, mountRoot } = scratchMachine(folder);
  const [repository, trees] = [join(mountRoot, 'd', 'app'), join(mountRoot, 'd', 'trees')];
  plantWorktrees(repository, 200, trees, WORKTREES, env);
  // Each has a commit of its own, so that there is something to keep from `git gc`.
  const paths = Array.from({ length: WORKTREES }, (_, index) => {
    const cwd = join(trees, `tree-${index}`);
    const git = (...args: string[]): unknown => execFileSync('git', args, { cwd, env, stdio: 'ignore' });
    writeFileSync(join(cwd, 'work.txt'), `${index}\n`);
    git('switch', '--create', `lane-${index}`);
    git('add', '.');
    git('-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', 'commit', '--message', 'Work');
    return cwd;
  });

  function timeClean(command: string[]): number {
    const seconds = secondsOf({ argv: [...command, 'clean', '--worktree', ...paths, '--apply', '--yes'], env });
    secondsOf({ argv: [...command, 'undo', '--apply', '--yes'], env });
    return seconds;
  }
  const released = buildLatestRelease(join(folder, 'released'));
  const ratios = Array.from({ length: ROUNDS }, () => timeClean(BUILT_COMMAND) / timeClean(released));
  return [
    {
      name: `Cleaning ${WORKTREES} worktrees, against the latest release`,
      value: median(ratios),
      limit: 1.25,
      unit: 'x',
    },
  ];
};
