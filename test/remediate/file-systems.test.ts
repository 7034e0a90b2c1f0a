// Disks that enforce modes, keep none, or hold no links.
import { chmodSync, statSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { disk } from '../../src/host/disk.ts';
import { read } from '../support/choices.ts';
import { DONE, only, openCore } from '../support/core.ts';
import { sandbox } from '../support/sandbox.ts';
import { snapshot } from '../support/snapshot.ts';

const refusing = (code: string) => (path) => {
  throw Object.assign(new Error(`${code}: refused, call`), { code, path });
};

/** As Linux treats any user but root. */
function enforcingModes() {
  const requireWritable = (folder) => statSync(folder).mode & 0o200 || refusing('EACCES')(folder);
  const guarded = (name) => (path, options) => requireWritable(dirname(path)) && disk[name](path, options);
  return {
    ...disk,
    ...Object.fromEntries(['mkdirSync', 'rmdirSync', 'unlinkSync'].map((name) => [name, guarded(name)])),
    renameSync(from, to) {
      for (const folder of [dirname(from), dirname(to), ...(statSync(from).isDirectory() ? [from] : [])])
        requireWritable(folder);
      disk.renameSync(from, to);
    },
  };
}

test.skipIf(process.platform === 'win32').each(['notes', 'locked/one', 'locked/inner', 'locked/inner/three'])(
  'beside a read-only folder, %s is undone and then the rest',
  async (part) => {
    const box = sandbox();
    for (const name of ['notes', 'locked/one', 'locked/two', 'locked/inner/three']) box.write(`D:/d/${name}`, name);
    const folders = ['D:/d/locked', 'D:/d/locked/inner'].map(box.at);
    for (const folder of folders) chmodSync(folder, 0o555);
    const before = snapshot(box.mountRoot);
    const core = await openCore(box, { disk: enforcingModes() });
    expect([await core.clean(['D:/d']), await core.undo([`D:/d/${part}`]), await core.undo()]).toEqual([
      DONE,
      DONE,
      DONE,
    ]);
    expect([snapshot(box.mountRoot), core.runs()]).toEqual([before, []]);
    expect(folders.map((folder) => statSync(folder).mode & 0o777)).toEqual([0o555, 0o555]);
    for (const folder of folders) chmodSync(folder, 0o755);
  },
);

test.each(['EPERM', 'ENOSYS'])('where modes and times give %s, a rescue, its undo and its purge work', async (code) => {
  const box = sandbox();
  box.write('C:/d/app/file', 'content');
  const core = await openCore(box, { disk: { ...disk, chmodSync: refusing(code), utimesSync: refusing(code) } });
  expect([await core.rescue(['C:/d']), await core.undo()]).toEqual([DONE, DONE]);
  expect([await core.rescue(['C:/d']), await core.purge(false)]).toEqual([DONE, DONE]);
  expect(read(box, 'D:/app/file')).toBe('content');
});

function withLink() {
  const box = sandbox();
  box.write('C:/d/app/file', 'content');
  symlinkSync(box.home, box.at('C:/d/app/link'), 'junction');
  return box;
}

test.each([
  ['exFAT', only('refused', 'C:\\d\\app\\link is a link, which D: cannot hold (exFAT)')],
  ['FAT32', only('refused', 'C:\\d\\app\\link')],
  ['NTFS', []],
])('the plan of a rescue to %s names a link that cannot go there', async (fsType, refusals) => {
  const box = withLink();
  const volumes = [
    { mount: box.at('D:/').replace(/[/\\]$/, ''), label: '', physical: 'Local', removable: false, fsType },
  ];
  const plan = await (await openCore(box)).plan([{ action: 'rescue', paths: ['C:/d'] }], {}, volumes);
  expect(plan.refusals).toEqual(refusals);
});

test('a link that fails unforeseen is named, and nothing is changed', async () => {
  const box = withLink();
  const before = snapshot(box.mountRoot);
  const core = await openCore(box, { disk: { ...disk, symlinkSync: refusing('EPERM') } });
  expect(await core.rescue(['C:/d'])).toEqual(only('failed', 'C:\\d\\app\\link is a link'));
  expect(snapshot(box.mountRoot)).toEqual(before);
});
