import { join } from 'node:path';
import {
  type Benchmark,
  BUILT_COMMAND,
  type Job,
  median,
  peakMegabytes,
  scratchMachine,
  secondsOf,
} from './harness.ts';
import { plantFiles } from './trees.ts';

const FILES = 100_000;
const ROUNDS = 3;

export const benchmark: Benchmark = (folder) => {
  const { env, mountRoot } = scratchMachine(folder);
  const phantom = join(mountRoot, 'd', 'd');
  const command = (...args: string[]): Job => ({ argv: [...BUILT_COMMAND, ...args, '--apply', '--yes'], env });
  const [clean, purge] = [command('clean', 'D:/d'), command('purge', '--older-than', '0s')];

  const rounds = Array.from({ length: ROUNDS }, () => {
    plantFiles(phantom, FILES);
    const removing = secondsOf({ argv: ['rm', '-rf', phantom], env });
    plantFiles(phantom, FILES);
    const scanning = secondsOf({ argv: BUILT_COMMAND, env, expectedStatus: 1 });
    return { beyondScan: secondsOf(clean) - scanning, purgeRatio: secondsOf(purge) / removing };
  });
  plantFiles(phantom, FILES);
  return [
    {
      name: 'Cleaning 100,000 files, beyond a scan',
      value: median(rounds.map(({ beyondScan }) => beyondScan)),
      limit: 1,
      unit: 's',
    },
    { name: 'Cleaning them, peak memory', value: peakMegabytes(clean, folder), limit: 150, unit: 'MB' },
    {
      name: 'Purging them, against rm -rf',
      value: median(rounds.map(({ purgeRatio }) => purgeRatio)),
      limit: 3,
      unit: 'x',
    },
    { name: 'Purging them, peak memory', value: peakMegabytes(purge, folder), limit: 150, unit: 'MB' },
  ];
};
