import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Benchmark, BUILT_COMMAND, type Job, medianSeconds, peakMegabytes, scratchMachine } from './harness.ts';
import { plantWorktrees } from './trees.ts';

const SHELL_LOOP = 'for tree in "$1"/*; do git -C "$tree" status --porcelain; du -s "$tree"; done';

export const benchmark: Benchmark = (folder) => {
  const { env, mountRoot } = scratchMachine(folder);

  /** Every other worktree has a commit of its own, so that the search for a squashed copy is timed too. */
  function plant(name: string, count: number, files: number): { list: Job; loop: Job } {
    const [repository, trees] = [join(mountRoot, 'd', name), join(mountRoot, 'd', `${name}-trees`)];
    plantWorktrees(repository, files, trees, count, env);
    for (let index = 0; index < count; index += 2) {
      const cwd = join(trees, `tree-${index}`);
      const git = (...args: string[]): unknown => execFileSync('git', args, { cwd, env, stdio: 'ignore' });
      writeFileSync(join(cwd, 'work.txt'), `${index}\n`);
      git('add', '.');
      git('-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', 'commit', '--message', 'Work');
    }
    return {
      list: { argv: [...BUILT_COMMAND, 'worktrees', '--repo', repository], env },
      loop: { argv: ['sh', '-c', SHELL_LOOP, 'sh', trees], env },
    };
  }

  const typical = medianSeconds(plant('typical', 70, 1000), 5);
  const [few, many] = [plant('few', 70, 100).list, plant('many', 700, 100).list];
  const growth = medianSeconds({ few, many }, 3);
  return [
    {
      name: 'Listing 70 worktrees of 1,000 files, against a loop of git status and du',
      value: typical.list / typical.loop,
      limit: 2,
      unit: 'x',
    },
    { name: 'Listing 700 worktrees, against 70', value: growth.many / growth.few, limit: 10, unit: 'x' },
    { name: 'Listing 700 worktrees, peak memory', value: peakMegabytes(many, folder), limit: 200, unit: 'MB' },
  ];
};
