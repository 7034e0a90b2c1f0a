import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { nest } from '../test/support/nest.ts';
import {
  type Benchmark,
  BUILT_COMMAND,
  type Figure,
  type Job,
  medianSeconds,
  peakMegabytes,
  scratchMachine,
} from './harness.ts';

const FILES = Number(process.env.BENCH_FILES ?? 300_000);
const FILES_PER_FOLDER = 100;
const SAFELY = [...BUILT_COMMAND, 'clean', '--safe'];

export const benchmark: Benchmark = (folder) => [...strewn(folder), ...nested(folder)];

/** Every folder holds one only copy, so that no piece is larger than a file. */
function strewn(folder: string): Figure[] {
  const { env, mountRoot } = scratchMachine(join(folder, 'strewn'));
  const drive = join(mountRoot, 'd');
  for (let index = 0; index * FILES_PER_FOLDER < FILES; index++) {
    const route = join('app', `package-${Math.floor(index / 100)}`, `module-${index}`);
    for (const top of [drive, join(drive, 'd')]) {
      mkdirSync(join(top, route), { recursive: true });
      for (let file = top === drive ? 1 : 0; file < FILES_PER_FOLDER; file++)
        writeFileSync(join(top, route, `file-${file}.js`), `${index} ${file}`);
    }
  }
  const scanning: Job = { argv: [...BUILT_COMMAND, 'scan'], env, expectedStatus: 1 };
  const before = peakMegabytes(scanning, folder);
  const plan = spawnSync(process.execPath, SAFELY.slice(1), { env, encoding: 'utf8' }).stdout;
  const megabytes = peakMegabytes({ argv: [...SAFELY, '--apply', '--yes'], env, expectedStatus: 1 }, folder);
  const store = join(drive, '.drive-litter');
  const journal = statSync(join(store, readdirSync(store)[0] ?? '', 'journal.json')).size;
  const rows = plan.split('\n').reduce((sum, line) => sum + Math.ceil(line.length / 80), 0);

  const subject = `clean --safe on ${FILES.toLocaleString('en-US')} files, 1% only copies`;
  return [
    { name: `${subject}, peak memory`, value: megabytes, limit: 200, unit: 'MB' },
    { name: 'Its plan, against a screen of 80 by 24', value: rows / 24, limit: 1, unit: 'x' },
    { name: 'Its journal', value: journal / 2 ** 20, limit: 1, unit: 'MB' },
    {
      name: "The next scan's peak memory, against before",
      value: peakMegabytes(scanning, folder) / before,
      limit: 1.25,
      unit: 'x',
    },
  ];
}

function nested(folder: string): Figure[] {
  const cleanUps: (() => void)[] = [];
  function cleaning(depth: number): Job {
    const { env, mountRoot } = scratchMachine(join(folder, `nested-${depth}`));
    for (const top of ['d/app', 'd/d/app']) {
      mkdirSync(join(mountRoot, top), { recursive: true });
      writeFileSync(join(mountRoot, top, 'spare'), 'twice');
    }
    cleanUps.push(nest(join(mountRoot, 'd/d/app'), depth));
    return { argv: SAFELY, env, expectedStatus: 1 };
  }
  const { shallow, deep, deeper } = medianSeconds(
    { shallow: cleaning(500), deep: cleaning(1500), deeper: cleaning(5000) },
    3,
  );
  for (const cleanUp of cleanUps) cleanUp();
  return [
    { name: 'clean --safe on 1,500 nested folders, against 500', value: deep / shallow, limit: 3, unit: 'x' },
    {
      name: 'On 5,000, of which Linux can name about 2,000, against 500',
      value: deeper / shallow,
      limit: 10,
      unit: 'x',
    },
  ];
}
