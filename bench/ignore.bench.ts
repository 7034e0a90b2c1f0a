import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Benchmark, BUILT_COMMAND, type Job, medianSeconds, scratchMachine } from './harness.ts';

const FOLDERS = 1000;
const FILES_PER_FOLDER = 50;

/** Names, wildcards and paths below a wildcard. All lie in the scanned tree, and none matches. */
function entriesFor(count: number): string[] {
  const shapes = ['D:/d/work/kept-#', 'D:/d/work/cache-#-*', 'D:/d/work/*/kept-#', 'D:/d/work/*-#-cache'];
  return Array.from({ length: count }, (_, index) => shapes[index % shapes.length]?.replace('#', `${index}`) ?? '');
}

export const benchmark: Benchmark = (folder) => {
  const { env, mountRoot } = scratchMachine(folder);
  for (let number = 0; number < FOLDERS; number++) {
    const module = join(mountRoot, 'd', 'd', 'work', `module-${number}`);
    mkdirSync(module, { recursive: true });
    for (let file = 0; file < FILES_PER_FOLDER; file++) writeFileSync(join(module, `file-${file}.js`), '');
  }
  function scanWith(count: number): Job {
    const config = join(folder, `ignore-${count}.json`);
    writeFileSync(config, JSON.stringify({ ignore: entriesFor(count) }));
    return { argv: [...BUILT_COMMAND, 'scan'], env: { ...env, DRIVE_LITTER_CONFIG: config }, expectedStatus: 1 };
  }
  const { none, some, many } = medianSeconds({ none: scanWith(0), some: scanWith(100), many: scanWith(1000) }, 5);
  return [
    { name: 'A scan of 50,000 files with 1,000 ignore entries, against none', value: many / none, limit: 2, unit: 'x' },
    { name: 'The same, against 100 entries', value: many / some, limit: 1.5, unit: 'x' },
  ];
};
