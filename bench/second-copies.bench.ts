import { execFileSync } from 'node:child_process';
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Benchmark, BUILT_COMMAND, type Job, medianSeconds, peakMegabytes, scratchMachine } from './harness.ts';

const FILES = 100_000;
const FILES_PER_FOLDER = 100;

/** No two are alike, and none is empty, since an empty file needs no proof. */
function plantSmallFiles(root: string): void {
  for (let file = 0; file < FILES; file++) {
    const folder = join(root, `module-${Math.floor(file / FILES_PER_FOLDER)}`);
    if (file % FILES_PER_FOLDER === 0) mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `file-${file}.js`), `export const value = ${file};\n`.repeat(20));
  }
}

export const benchmark: Benchmark = (folder) => {
  const { env, mountRoot } = scratchMachine(folder);
  const [litter, intended] = [join(mountRoot, 'd', 'd', 'work'), join(mountRoot, 'd', 'work')];
  for (const root of [litter, intended]) plantSmallFiles(root);
  // It exits 1 unless every file is proven spare.
  const prove: Job = { argv: [...BUILT_COMMAND, 'clean', '--safe', 'D:/d'], env };
  const byTwins = medianSeconds({ prove, diff: { argv: ['diff', '-rq', litter, intended], env } }, 3);
  const twinsMemory = peakMegabytes(prove, folder);

  // Now only a commit holds them. Its objects are packed, as those of any repository of this size are.
  const git = (...args: string[]): unknown => execFileSync('git', args, { cwd: intended, env, stdio: 'ignore' });
  git('init');
  git('-c', 'core.bigFileThreshold=1', 'add', '.');
  git('-c', 'gc.auto=0', '-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', 'commit', '--message', 'Start');
  const elsewhere = join(folder, 'elsewhere');
  renameSync(intended, elsewhere);
  mkdirSync(intended);
  renameSync(join(elsewhere, '.git'), join(intended, '.git'));
  const byCommit = medianSeconds({ prove, diff: { argv: ['diff', '-rq', litter, elsewhere, '-x', '.git'], env } }, 3);

  const ratio = ({ prove: proving, diff }: typeof byTwins): number => proving / diff;
  return [
    {
      name: 'Proving 100,000 files spare by their twins, against diff -rq',
      value: ratio(byTwins),
      limit: 3,
      unit: 'x',
    },
    { name: 'Proving them by twins, peak memory', value: twinsMemory, limit: 200, unit: 'MB' },
    { name: 'Proving them by a commit, against diff -rq', value: ratio(byCommit), limit: 3, unit: 'x' },
    { name: 'Proving them by a commit, peak memory', value: peakMegabytes(prove, folder), limit: 200, unit: 'MB' },
  ];
};
