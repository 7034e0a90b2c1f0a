import { join } from 'node:path';
import { expect, test } from 'vitest';
import { preloading, sandbox, writeFile } from '../support/sandbox.ts';
import { callRecord } from '../support/transcripts.ts';

/** stderr is a terminal, and each look at the clock finds that a second has gone. */
const SLOW_TERMINAL = `process.stderr.isTTY = true;
const now = Date.now;
let seconds = 0;
Date.now = () => now() + 1000 * ++seconds;`;

test.each([
  [['blame'], 'Reading file 1 of 1: 200 calls so far'],
  [['guard', 'measure'], 'Reading file 1 of 1: 200 calls so far'],
  [['guard', 'lint', 'a.sh'], 'Reading script 1 of 1'],
  [['guard', 'diff', '--corpus', 'a.jsonl', '--base', 'exit 0', '--branch', 'exit 0'], 'about 1 of 1 calls'],
])('%j shows progress on long work, and clears it', (args, progress) => {
  const box = sandbox();
  box.write('D:/d/out/a');
  const calls = Array.from({ length: 200 }, () => callRecord('ls'));
  writeFile(join(box.home, '.claude/projects/app/s.jsonl'), calls.join('\n'));
  for (const name of ['a.sh', 'a.jsonl']) writeFile(join(box.home, name), '"ls"');
  const preload = preloading(writeFile(join(box.home, 'terminal.cjs'), SLOW_TERMINAL));
  const { stderr } = box.run(args, { env: { NODE_OPTIONS: `${box.env.NODE_OPTIONS} ${preload}` } });
  expect(stderr).toContain(progress);
  expect(stderr.endsWith('\r\x1b[K')).toBe(true);
});
