import { expect, test } from 'vitest';
import { formatAge, formatBytes } from '../../src/report/format.ts';
import { showProgress } from '../../src/report/progress.ts';

function drawnAt(times: number[], isTTY: boolean) {
  const written: string[] = [];
  let now = 0;
  const progress = showProgress({ isTTY, columns: 80, write: (text) => written.push(text) > 0 }, () => now);
  for (now of times) progress.update({ path: 'D:\\d', hostPath: '' }, now * 10);
  progress.clear();
  return written.map((text) => text.replace('\r\x1b[K', ''));
}

test('progress shows only for a long walk on a terminal, and is erased', () => {
  expect(drawnAt([100, 500, 520, 700], true)).toEqual(['Reading D:\\d: 5,000 files', 'Reading D:\\d: 7,000 files', '']);
  expect(drawnAt([100], true)).toEqual([]);
  expect(drawnAt([500], false)).toEqual([]);
});

test('sizes and ages read at a glance', () => {
  expect([0, 1023, 1024 ** 2, 1.5 * 1024 ** 3].map(formatBytes)).toEqual(['0 B', '1023 B', '1.0 MB', '1.5 GB']);
  expect([-5, 61_000, 7_200_000].map((age) => formatAge(new Date(0).toISOString(), age))).toEqual([
    'just now',
    '1 minute ago',
    '2 hours ago',
  ]);
});
