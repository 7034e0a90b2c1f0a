import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  BARE_NODE,
  type Benchmark,
  BUILT_COMMAND,
  type Figure,
  type Job,
  medianSeconds,
  peakMegabytes,
  scratchMachine,
} from './harness.ts';
import { plantFiles, plantWorktrees } from './trees.ts';

export const benchmark: Benchmark = async (folder) => {
  const idle: Job = { argv: BUILT_COMMAND, env: scratchMachine(join(folder, 'clean')).env };
  const start = medianSeconds({ idle, node: { ...idle, argv: BARE_NODE } }, 41);
  return [
    { name: 'A clean scan, against node -e 0', value: start.idle / start.node, limit: 3.5, unit: 'x' },
    ...largeTrees(folder, idle),
    ...manyChildren(folder),
    ...(await worktrees(folder, idle)),
  ];
};

function phantomOf(folder: string, files: number): { job: Job; tree: string } {
  const { env, mountRoot } = scratchMachine(join(folder, `files-${files}`));
  const tree = join(mountRoot, 'd', 'd');
  plantFiles(tree, files);
  return { job: { argv: BUILT_COMMAND, env, expectedStatus: 1 }, tree };
}

function largeTrees(folder: string, idle: Job): Figure[] {
  const { job: small, tree } = phantomOf(folder, 100_000);
  const { env } = idle;
  const project = { argv: [...BUILT_COMMAND, 'scan', '--project', tree], env };
  const first = medianSeconds(
    { idle, small, project, du: { argv: ['du', '-s', tree], env }, find: { argv: ['find', tree], env } },
    9,
  );
  const { job: large } = phantomOf(folder, 1_000_000);
  const second = medianSeconds({ idle, small, large }, 3);
  return [
    { name: 'A phantom of 100,000 files, against du -s', value: first.small / first.du, limit: 4, unit: 'x' },
    {
      name: 'A project of 100,000 files, less start-up, against find',
      value: (first.project - first.idle) / first.find,
      limit: 3,
      unit: 'x',
    },
    {
      name: 'A million files, against 100,000, less start-up',
      value: (second.large - second.idle) / (second.small - second.idle),
      limit: 11,
      unit: 'x',
    },
    { name: 'A million files, peak memory', value: peakMegabytes(large, folder), limit: 150, unit: 'MB' },
  ];
}

/** As in a real C:\tmp, half of the children are files, and half are folders that hold one. */
function manyChildren(folder: string): Figure[] {
  const { env, mountRoot } = scratchMachine(join(folder, 'children'));
  const sink = join(mountRoot, 'c', 'tmp');
  for (const path of [sink, join(mountRoot, 'c', 'Temp')]) mkdirSync(path);
  for (let index = 0; index < 50_000; index++) {
    const child = join(sink, `child-${index}`);
    if (index % 2) mkdirSync(child);
    writeFileSync(index % 2 ? join(child, 'out.log') : child, String(index));
  }
  const scan = (...args: string[]): Job => ({
    argv: [...BUILT_COMMAND, 'scan', ...args],
    env: { ...env, TEMP: 'C:\\Temp' },
    expectedStatus: 1,
  });
  const du = { argv: ['du', '-s', sink], env };
  const seconds = medianSeconds({ du, text: scan('C:/tmp'), json: scan('C:/tmp', '--json') }, 7);
  return [
    { name: 'scan PATH on 50,000 children, against du -s', value: seconds.text / seconds.du, limit: 4, unit: 'x' },
    { name: 'The same with --json', value: seconds.json / seconds.du, limit: 4, unit: 'x' },
  ];
}

async function worktrees(folder: string, idle: Job): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const files of [100, 1000]) {
    const { env, mountRoot } = scratchMachine(join(folder, `worktrees-${files}`));
    const trees = join(mountRoot, 'd', 'd', 'wt');
    mkdirSync(trees, { recursive: true });
    plantWorktrees(join(mountRoot, 'd', 'repo'), files, trees, 70, env);
    // Git rereads every file that is as new as its index, until a later status has refreshed that.
    await sleep(1100);
    const loop = { argv: ['bash', '-c', 'for tree in */; do git -C "$tree" status; done'], env, cwd: trees };
    const seconds = medianSeconds({ loop, idle, scan: { argv: BUILT_COMMAND, env, expectedStatus: 1 } }, 7);
    const name = `70 worktrees of ${files} files, less start-up, against git status`;
    figures.push({ name, value: (seconds.scan - seconds.idle) / seconds.loop, limit: 1.5, unit: 'x' });
  }
  return figures;
}
