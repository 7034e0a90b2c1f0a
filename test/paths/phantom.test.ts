import { expect, test } from 'vitest';
import { posixDrivePrefix, readPhantom } from '../../src/paths/phantom.ts';

test.each([
  ['C:\\d\\x', { root: 'C:\\d', intended: 'D:\\x' }],
  ['C:\\MNT\\d', { root: 'C:\\MNT\\d', intended: 'D:\\' }],
  ['C:\\cygdrive\\e\\a\\b', { root: 'C:\\cygdrive\\e', intended: 'E:\\a\\b' }],
  ['C:\\mnt\\data', undefined],
  ['C:\\', undefined],
])('the phantom of %s', (path, phantom) => {
  expect(readPhantom(path)).toEqual(phantom);
});

test.each([
  ['/d/x', '/d'],
  ['\\d\\', '\\d'],
  ['/mnt/d/x', '/mnt/d'],
  ['/d', undefined],
  ['/mnt/d', undefined],
  ['d/x/y', undefined],
])('the drive prefix of %s', (text, prefix) => {
  expect(posixDrivePrefix(text)).toBe(prefix);
});
