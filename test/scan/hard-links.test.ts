import { linkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { diskReader } from '../../src/host/file-system.ts';
import { placeOf } from '../../src/paths/drive-map.ts';
import { spaceCounter } from '../../src/scan/hard-links.ts';
import { walkTree } from '../../src/scan/walk.ts';
import { sandbox } from '../support/sandbox.ts';

test.each(['C', 'D'])('on %s:, a file counts once for all its names, and not while one is elsewhere', (letter) => {
  const box = sandbox();
  const at = (name) => box.at(`${letter}:/tree/${name}`);
  box.write(`${letter}:/tree/plain`, '1');
  linkSync(box.write(`${letter}:/tree/twice`, '2'.repeat(10)), at('again'));
  linkSync(box.write(`${letter}:/store/package`, '3'.repeat(100)), at('package'));
  const measure = (name) => walkTree(diskReader, placeOf([], at(name)));
  expect(measure('.')).toMatchObject({ files: 4, bytes: 11, copyBytes: 121 });
  expect(measure('package')).toMatchObject({ files: 1, bytes: 0, copyBytes: 100 });
});

test('two NTFS ids that round to one number are two files', () => {
  const spaceOf = spaceCounter();
  const file = (size) => ({ ino: 2 ** 60, nlink: 2, size, isDirectory: () => false, isSymbolicLink: () => false });
  expect([file(1), file(2), file(1)].map(spaceOf)).toEqual([0, 0, 1]);
});
