import fc from 'fast-check';
import { expect, test } from 'vitest';
import { printable } from '../../src/paths/printable.ts';
import { readDrivePath, spell } from '../../src/paths/spellings.ts';
import { onDrive, segmentsBelow } from '../../src/paths/windows-path.ts';

test.each(['D:\\d\\x', 'd:/d/x/', '/d/d/x', '/mnt/d/d//x', '/cygdrive/D/d/y/../x', '\\\\?\\D:\\d\\x', 'D:/d\\x'])(
  'reads %s',
  (text) => expect(readDrivePath(text)?.path).toBe('D:\\d\\x'),
);

test.each(['d', 'D:x', '/tmp/x', '/mnt/data', '//d/x', '/d:x', '\\\\server\\share', ''])(
  '%j is not a path on a drive',
  (text) => expect(readDrivePath(text)).toBeUndefined(),
);

test('every spelling reads back as the same path', () => {
  const segments = fc.array(fc.stringMatching(/^[\w $'é]{1,8}$/), { minLength: 1 });
  const spellings = fc.constantFrom('backslash', 'slash', 'msys', 'wsl', 'cygwin');
  const roundTrip = fc.property(segments, spellings, (names, spelling) => {
    const path = onDrive('e', ...names);
    expect(readDrivePath(spell(path, spelling))).toEqual({ path, spelling });
  });
  fc.assert(roundTrip, { seed: 1 });
});

test('a folder holds whole segments only, in any case', () => {
  expect(segmentsBelow('D:\\d', 'D:\\D\\wt')).toEqual(['wt']);
  expect(segmentsBelow('D:\\d', 'D:\\dev')).toBeUndefined();
  expect(segmentsBelow('D:\\d', 'C:\\d')).toBeUndefined();
});

test('controls and direction marks are shown, not obeyed', () => {
  expect(printable('a\x1b[2J\n\u202eé')).toBe('a<U+001B>[2J<U+000A><U+202E>é');
});
