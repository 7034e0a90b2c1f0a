import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Benchmark,
  BUILT_COMMAND,
  type Figure,
  type Job,
  peakMegabytes,
  scratchMachine,
  secondsOf,
} from './harness.ts';
import { plantWorktrees } from './trees.ts';

const APPLY = ['--apply', '--yes'];
/** Ten times the work may take ten times as long, and a little more for noise. */
const LINEAR = 12;

export const benchmark: Benchmark = (folder) => [...rescuing(folder, 'd'), ...rescuing(folder, 'c'), ...naming(folder)];

/** The worktrees were meant for D:, and lie in the phantom on `drive`. */
function rescuing(folder: string, drive: 'c' | 'd'): Figure[] {
  const [few, many] = [70, 700].map((count) => {
    const { env, mountRoot } = scratchMachine(join(folder, `${drive}-${count}`));
    mkdirSync(join(mountRoot, 'd', 'wt'));
    plantWorktrees(join(mountRoot, 'd', 'app'), 100, join(mountRoot, drive, 'd', 'wt'), count, env);
    const command = (...args: string[]): Job => ({ argv: [...BUILT_COMMAND, ...args, ...APPLY], env });
    const start = performance.now();
    const megabytes = peakMegabytes(command('rescue', `${drive}:/d`), folder);
    return { megabytes, duration: performance.now() - start };
  });
  const subject = `Rescuing 700 worktrees ${drive === 'd' ? 'on one drive' : 'across drives'}`;
  return [
    { name: `${subject}, against 70`, value: (many?.duration ?? 0) / (few?.duration ?? 0), limit: LINEAR, unit: 'x' },
    { name: `${subject}, peak memory`, value: many?.megabytes ?? 0, limit: 200, unit: 'MB' },
  ];
}

function naming(folder: string): Figure[] {
  const cleaning = (named: number): number => {
    const { env, mountRoot } = scratchMachine(join(folder, `sink-${named}`));
    const sink = join(mountRoot, 'c', 'tmp');
    mkdirSync(sink);
    for (let child = 0; child < 10 * named; child++) writeFileSync(join(sink, `child-${child}`), String(child));
    const paths = Array.from({ length: named }, (_, index) => `C:/tmp/child-${10 * index}`);
    return secondsOf({ argv: [...BUILT_COMMAND, 'clean', ...paths, ...APPLY], env });
  };
  const name = 'Cleaning 5,000 named children of 50,000, against 500 of 5,000';
  return [{ name, value: cleaning(5000) / cleaning(500), limit: LINEAR, unit: 'x' }];
}
