import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { expect, test } from 'vitest';
import { disk, restrictToOwner } from '../../src/host/disk.ts';
import { diskReader, identityOf } from '../../src/host/file-system.ts';
import { sandbox } from '../support/sandbox.ts';

test("a drive's root can be ensured, though it cannot be made", () => {
  const box = sandbox();
  expect(() => mkdirSync(box.at('C:/'), { recursive: true })).toThrow('EPERM');
  expect(() => disk.mkdirSync(box.at('C:/'), { recursive: true })).not.toThrow();
});

test('a file that is held for a moment is renamed and deleted', () => {
  const box = sandbox();
  const [a, b, c, to] = ['a', 'b', 'c', 'to'].map((name) => box.at(`C:/${name}`));
  for (const file of [a, b, c]) writeFileSync(file, '', { flag: 'wx' });
  expect(() => renameSync(a, to)).toThrow(/EBUSY|EPERM|EACCES/);
  disk.renameSync(b, to);
  disk.unlinkSync(c);
  expect([b, c, to].map(existsSync)).toEqual([false, false, true]);
});

test('a rename that waits does not replace what appears meanwhile', () => {
  const box = sandbox();
  const [from, to] = [box.write('C:/from', 'ours'), box.at('C:/to')];
  box.mark('C:/from', 'inUse');
  const waiting = new Int32Array(new SharedArrayBuffer(4));
  const script = `const { to, waiting } = require('node:worker_threads').workerData;
    Atomics.store(waiting, 0, 1); Atomics.notify(waiting, 0);
    setTimeout(() => require('node:fs').writeFileSync(to, 'theirs'), 300);`;
  new Worker(script, { eval: true, workerData: { to, waiting } }).unref();
  Atomics.wait(waiting, 0, 0);
  expect(() => disk.renameSync(from, to)).toThrow('EEXIST');
});

test('the helpers replace a hidden .git file, which a plain write cannot', () => {
  const box = sandbox();
  const gitfile = box.write('C:/tree/.git', 'old');
  expect(() => writeFileSync(gitfile, 'new')).toThrow('EPERM');
  expect(readFileSync(box.write('C:/tree/.git', 'new'), 'utf8')).toBe('new');
});

test('two roots with one file id are told apart where every dev is zero', () => {
  const box = sandbox();
  box.mark('D:/', 'mounted');
  const lstatSync = (path, options) => Object.assign(diskReader.lstatSync(path, options), { dev: 0n, ino: 5n });
  const [c, d] = ['C:/', 'D:/'].map((root) => identityOf({ ...diskReader, lstatSync }, box.at(root)));
  expect(c).not.toBe(d);
});

test.each([
  ['by the same id', ['*S-1-5-21-7'], false],
  ['only as the owner', ['*S-1-3-4'], false],
  ['by no id that can be granted', [], true],
])('a folder on a volume that knows the user %s stays open to the user', (_, ids, staysOpenToAll) => {
  let granted: string[] | undefined;
  const run = (program, ...args) => {
    if (program === 'whoami.exe') return '"pc\\me","S-1-5-21-7"\r\n';
    granted = args.includes('/reset') ? undefined : args.map((arg) => arg.split(':')[0]);
    return '';
  };
  const readdirSync = () => {
    if (granted && !ids.some((id) => granted.includes(id))) throw Object.assign(new Error('EPERM'), { code: 'EPERM' });
    return [];
  };
  restrictToOwner({ ...diskReader, readdirSync }, 'folder', run);
  expect([readdirSync(), granted === undefined]).toEqual([[], staysOpenToAll]);
});
