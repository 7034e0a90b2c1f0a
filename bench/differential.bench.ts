import { execFileSync } from 'node:child_process';
import type { Benchmark } from './harness.ts';

const FEWEST_CELLS = 14_000;

/** The whole run against HEAD, both builds included. A lost refusal stops the benchmark. */
export const benchmark: Benchmark = () => {
  const start = performance.now();
  const table = execFileSync('npm', ['run', '--silent', 'differential', '--', 'HEAD'], { encoding: 'utf8' });
  const seconds = (performance.now() - start) / 1000;
  const cells = Number(/^\| total +\| +(\d+)/m.exec(table)?.[1] ?? 0);
  if (cells < FEWEST_CELLS) throw new Error(`The goal is for ${FEWEST_CELLS} cells, and the run had only ${cells}`);
  return [{ name: `npm run differential: ${cells} cells`, value: seconds, limit: 120, unit: 's' }];
};
