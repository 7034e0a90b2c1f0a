import { expect, test } from 'vitest';
import { ignorePolicy } from '../../src/config/ignore.ts';

const covers = (entry, path, env = {}) => ignorePolicy({ config: { ignore: [entry] }, env }).covers(path);

test.each([
  ['C:/tmp', 'C:\\TMP\\a', true],
  ['/c/tmp/', 'C:\\tmp', true],
  ['C:\\', 'C:\\d', true],
  ['C:/tmp', 'C:\\tmp2', false],
  ['C:/tmp/a', 'C:\\tmp', false],
  ['C:/tmp/_bazel_*', 'C:\\tmp\\_Bazel_me\\x', true],
  ['C:/tmp/*', 'C:\\tmp', false],
  ['C:/*/cache', 'C:\\tmp\\a\\cache', false],
  ['C:/tmp/a*b*a', 'C:\\tmp\\aba', true],
  ['C:/tmp/caf\u00e9', 'C:\\tmp\\cafe\u0301\\x', true],
  ['C:/tmp/cafe\u0301*', 'C:\\tmp\\CAF\u00c9S', true],
  ['C:/tmp/hive ', 'C:\\tmp\\hive', true],
  ['C:/tmp/ab*ba', 'C:\\tmp\\aba', false],
])('%s covers %s: %s', (entry, path, expected) => {
  expect(covers(entry, path)).toBe(expected);
});

test('the variable keeps tmp on every drive, and nothing else', () => {
  const env = { DRIVE_ROOT_LITTER_IGNORE_SINKS: 'other, TMP' };
  expect(['E:\\tmp\\a', 'E:\\other'].map((path) => covers('C:/x', path, env))).toEqual([true, false]);
});
