// npm run bench [-- NAME…] runs every bench/NAME.bench.ts, or the ones named. Linux only.
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Benchmark, Figure } from './harness.ts';

const available = readdirSync('bench').flatMap((file) => /^.+(?=\.bench\.ts$)/.exec(file) ?? []);
const requested = process.argv.slice(2);

for (const name of requested.length > 0 ? requested : available) {
  const { benchmark } = (await import(`./${name}.bench.ts`)) as { benchmark: Benchmark };
  const folder = mkdtempSync(join(tmpdir(), 'drive-litter-bench-'));
  try {
    console.log([name, ...(await benchmark(folder)).map(formatFigure)].join('\n'));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function formatFigure({ name, value, limit, unit }: Figure): string {
  const shown = `${value.toFixed(unit === 'MB' ? 0 : 2)} ${unit}`;
  return `  ${name.padEnd(68)}${shown.padStart(9)}   goal ${limit} ${unit}${value > limit ? '   MISSED' : ''}`;
}
