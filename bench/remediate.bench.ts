import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  type Benchmark,
  BUILT_COMMAND,
  type Figure,
  type Job,
  median,
  peakMegabytes,
  scratchMachine,
  secondsOf,
} from './harness.ts';
import { plantFiles } from './trees.ts';

const FILES = 100_000;
const ROUNDS = 3;

function cleaningAndPurging(folder: string): Figure[] {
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
}

/** Every file has to be read on both sides before it may go. */
function purgingSafely(folder: string): Figure[] {
  const { env, mountRoot } = scratchMachine(folder);
  const [litter, intended] = [join(mountRoot, 'd', 'd', 'work'), join(mountRoot, 'd', 'work')];
  const job = (...argv: string[]): Job => ({ argv, env });
  const command = (...args: string[]): Job => job(...BUILT_COMMAND, ...args, '--apply', '--yes');
  const purge = command('purge', '--older-than', '0s', '--safe');
  const quarantine = (): void => {
    secondsOf(job('cp', '-r', intended, litter));
    secondsOf(command('clean', 'D:/d/work'));
    mkdirSync(dirname(litter), { recursive: true });
  };
  plantFiles(intended, FILES);
  for (const entry of readdirSync(intended, { recursive: true, withFileTypes: true }))
    if (entry.isFile()) writeFileSync(join(entry.parentPath, entry.name), entry.name);
  mkdirSync(dirname(litter));

  const ratios = Array.from({ length: ROUNDS }, () => {
    secondsOf(job('cp', '-r', intended, litter));
    const byHand = secondsOf(job('diff', '-rq', litter, intended)) + secondsOf(job('rm', '-rf', litter));
    quarantine();
    return secondsOf(purge) / byHand;
  });
  quarantine();
  return [
    {
      name: 'purge --safe of 100,000 spare files, against diff -rq and rm -rf',
      value: median(ratios),
      limit: 3,
      unit: 'x',
    },
    { name: 'The same, peak memory', value: peakMegabytes(purge, folder), limit: 200, unit: 'MB' },
  ];
}

function undoingParts(folder: string): Figure[] {
  const secondsFor = (count: number): number => {
    const { env, mountRoot } = scratchMachine(join(folder, String(count)));
    const sink = join(mountRoot, 'c', 'tmp');
    const names = Array.from({ length: count * 2 }, (_, index) => `file-${index}`);
    mkdirSync(sink);
    for (const name of names) writeFileSync(join(sink, name), name);
    const run = (...args: string[]): number =>
      secondsOf({ argv: [...BUILT_COMMAND, ...args, '--apply', '--yes'], env });
    run('clean', 'C:/tmp');
    return run('undo', ...names.slice(0, count).map((name) => `C:/tmp/${name}`));
  };
  const value = secondsFor(5000) / secondsFor(500);
  return [{ name: 'Undoing 5,000 named files of one tree, against 500', value, limit: 10, unit: 'x' }];
}

export const benchmark: Benchmark = (folder) =>
  [cleaningAndPurging, purgingSafely, undoingParts].flatMap((measure) => measure(join(folder, measure.name)));
