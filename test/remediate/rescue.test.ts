import { existsSync, readFileSync, readlinkSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { disk } from '../../src/host/disk.ts';
import {
  ADMIN,
  addWorktree,
  commitFile,
  incident,
  KINDS_OF_WORK,
  makeRepository,
  PARENT,
  remove,
  TREE,
} from '../support/incident.ts';
import { sandbox } from '../support/sandbox.ts';
import { gitState, pruneAndCollect, snapshot } from '../support/snapshot.ts';
import { DONE, only, openCore } from '../support/core.ts';

const read = (box, path: string) => readFileSync(box.at(path), 'utf8');

describe.each([
  ['on one drive', 'D:/d'],
  ['across drives', 'C:/d'],
])('%s', (_, phantom) => {
  test('missing is moved, identical is quarantined, and different stays', async () => {
    const box = sandbox();
    const files = { 'missing.txt': 'new', 'same.txt': 'same', 'other.txt': 'ours', 'clash/x': 'x' };
    for (const [name, content] of Object.entries(files)) box.write(`${phantom}/app/${name}`, content);
    for (const [name, content] of Object.entries({ 'Same.txt': 'same', 'other.txt': 'them', clash: 'a file' }))
      box.write(`D:/App/${name}`, content);
    const before = snapshot(box.mountRoot);
    const host = await openCore(box);

    expect(await host.rescue([phantom])).toEqual([
      ...DONE,
      ...only('refused', 'clash exists'),
      ...only('refused', 'other.txt exists'),
    ]);
    expect(['missing.txt', 'Same.txt', 'other.txt'].map((name) => read(box, `D:/App/${name}`))).toEqual([
      'new',
      'same',
      'them',
    ]);
    expect(Object.keys(snapshot(box.at(`${phantom}/app`)))).toEqual(['/clash', '/clash/x', '/other.txt']);
    expect(await host.undo()).toEqual(DONE);
    expect(snapshot(box.mountRoot)).toEqual(before);
  });

  test('a link stays a link, and a file keeps its time', async () => {
    const box = sandbox();
    box.write('D:/shared/big');
    utimesSync(box.write(`${phantom}/new/deep/file`), 1000, 1000);
    symlinkSync(box.at('D:/shared'), box.at(`${phantom}/new/deep/modules`), 'junction');
    const target = readlinkSync(box.at(`${phantom}/new/deep/modules`));
    expect(await (await openCore(box)).rescue([`${phantom}/new/deep`])).toEqual(DONE);
    expect([readlinkSync(box.at('D:/new/deep/modules')), statSync(box.at('D:/new/deep/file')).mtimeMs]).toEqual([
      target,
      1_000_000,
    ]);
    expect(existsSync(box.at(phantom))).toBe(false);
  });

  test('a clone and its worktree both move, and stay linked', async () => {
    const box = sandbox();
    for (const folder of ['D:/repos', 'D:/wt']) box.mkdir(folder);
    makeRepository(box, `${phantom}/repos/app`);
    box.git(`${phantom}/repos/app`, 'worktree', 'add', '--detach', '../../wt/a');
    const before = snapshot(box.mountRoot);
    const host = await openCore(box);
    expect(await host.rescue([phantom])).toEqual(DONE);
    expect(box.git(PARENT, 'worktree', 'list', '--porcelain')).not.toMatch(/prunable|locked/);
    expect(box.git('D:/wt/a', '--no-optional-locks', 'status', '--porcelain')).toBe('');
    expect(await host.undo()).toEqual(DONE);
    expect(snapshot(box.mountRoot)).toEqual(before);
  });

  test('undo says so when the rescued worktree has been removed with git', async () => {
    const box = incident(`${phantom}/wt/a`);
    const host = await openCore(box);
    expect(await host.rescue([phantom])).toEqual(DONE);
    box.git(PARENT, 'worktree', 'remove', '--force', box.at('D:/wt/a'));
    expect(await host.undo()).toEqual(only('done', 'is no longer a worktree'));
  });

  test('the rescued worktree needs nothing from the quarantine', async () => {
    const tree = `${phantom}/wt/a`;
    const box = incident(tree);
    KINDS_OF_WORK['a submodule with a commit of its own'].make(box, tree);
    KINDS_OF_WORK['a staged file that was edited again'].make(box, tree);
    const state = gitState(box, tree);
    const host = await openCore(box);
    expect([await host.rescue([phantom]), await host.purge(false)]).toEqual([DONE, DONE]);
    pruneAndCollect(box);
    expect(gitState(box, 'D:/wt/a')).toEqual(state);
  });
});

test.each([
  ['D:/d/wt/a/.git\n', 'D:/wt/a/.git\n'],
  ['D:\\d\\wt\\a\\.git\r\n', 'D:\\wt\\a\\.git\r\n'],
  ['/mnt/d/d/wt/a/.git\n', '/mnt/d/wt/a/.git\n'],
  ['/d/d/wt/a/.git', '/d/wt/a/.git'],
  ['/d/wt/a/.git\n', 'D:/wt/a/.git\n'],
  ['../../../../../d/wt/a/.git\n', '../../../../../wt/a/.git\n'],
])('the back-pointer %j becomes %j', async (before, after) => {
  const box = incident();
  box.write(`${ADMIN}/gitdir`, before);
  box.write(`${TREE}/.git`, 'gitdir: ../../../repos/app/.git/worktrees/a\n');
  const host = await openCore(box);
  expect(await host.rescue(['D:/d'])).toEqual(DONE);
  expect([read(box, `${ADMIN}/gitdir`), read(box, 'D:/wt/a/.git')]).toEqual([
    after,
    'gitdir: ../../repos/app/.git/worktrees/a\n',
  ]);
  expect(existsSync(box.at(`${ADMIN}/locked`))).toBe(false);
  expect(await host.undo()).toEqual(DONE);
  expect([read(box, `${ADMIN}/gitdir`), existsSync(box.at(`${ADMIN}/locked`))]).toEqual([before, false]);
});

test('a worktree takes the place of an empty folder', async () => {
  const box = incident();
  box.mkdir('D:/wt/a');
  expect(await (await openCore(box)).rescue(['D:/d'])).toEqual(DONE);
  expect(box.git('D:/wt/a', 'branch', '--show-current')).toBe('feature');
});

test.each<[string, (box) => unknown, string?]>([
  ['moves whole or not at all', (box) => box.write('D:/wt/a/other')],
  ['already lists another worktree', (box) => [addWorktree(box, 'D:/wt/a'), remove(box, 'D:/wt/a')]],
  ['is a link', (box) => [remove(box, 'D:/wt'), symlinkSync(box.at('C:/'), box.at('D:/wt'), 'junction')]],
  ['is a link', (box) => [remove(box, 'D:/wt'), symlinkSync(box.at('C:/'), box.at('D:/wt'), 'junction')], TREE],
  ['is part of this litter', (box) => [remove(box, 'D:/d'), box.write('D:/d/d/x')]],
  ['is the quarantine', (box) => box.write('D:/d/.drive-litter/x'), 'D:/d/.drive-litter'],
  ['is not known', (box) => box.write('D:/dev/null'), 'D:/dev/null'],
])('nothing moves when the destination %s', async (reason, change, path = 'D:/d') => {
  const box = incident();
  change(box);
  const before = snapshot(box.mountRoot);
  expect(await (await openCore(box)).rescue([path])).toEqual(only('refused', reason));
  expect(snapshot(box.mountRoot)).toEqual(before);
});

test('files that differ only in their last byte, past the first megabyte, are different', async () => {
  const box = sandbox();
  for (const [path, last] of [
    ['D:/d/big', 'a'],
    ['D:/big', 'b'],
  ])
    box.write(path, 'x'.repeat(3 << 20) + last);
  expect(await (await openCore(box)).rescue(['D:/d'])).toEqual(only('refused', 'is different'));
});

test('two phantoms that want one destination do not both get it', async () => {
  const box = sandbox();
  for (const drive of 'CD') box.write(`${drive}:/d/x`, drive);
  expect(await (await openCore(box)).rescue(['D:/d', 'C:/d'])).toEqual([
    ...DONE,
    ...only('refused', 'something else in this rescue'),
  ]);
  expect([read(box, 'D:/x'), read(box, 'C:/d/x')]).toEqual(['D', 'C']);
});

test.each([
  ['refused', 'bytes free', { statfsSync: () => ({ bsize: 1, bavail: 3 }) }],
  ['failed', 'does not match', { copyFileSync: (_, to) => disk.writeFileSync(to, 'corrupt!') }],
])('a copy is %s when %s', async (outcome, reason, faults) => {
  const box = sandbox();
  box.write('C:/d/app/file', 'original');
  const before = snapshot(box.mountRoot);
  expect(await (await openCore(box, { disk: { ...disk, ...faults } as never })).rescue(['C:/d'])).toEqual(
    only(outcome, reason),
  );
  expect(snapshot(box.mountRoot)).toEqual(before);
});

test('an empty folder is not replaced under the caller', async () => {
  const box = incident();
  box.mkdir('D:/wt/a');
  const host = await openCore({ ...box, home: box.at('D:/wt/a') });
  expect(await host.rescue(['D:/d'])).toEqual(only('refused', 'is the current folder'));
});

test('nothing is rescued into the quarantine, however deep the named path', async () => {
  const box = sandbox();
  box.write('D:/d/.drive-litter/20260101-000000-abcd/file');
  const host = await openCore(box);
  expect(await host.rescue(['D:/d/.drive-litter/20260101-000000-abcd'])).toEqual(only('refused', 'is the quarantine'));
});

test('a link that appears on the way to the destination is not followed', async () => {
  const box = sandbox();
  box.write('D:/d/app/file');
  box.mkdir('D:/app');
  box.mkdir('C:/elsewhere');
  function mkdirSync(folder: string) {
    remove(box, 'D:/app');
    symlinkSync(box.at('C:/elsewhere'), box.at('D:/app'), 'junction');
    disk.mkdirSync(folder);
  }
  const host = await openCore(box, { disk: { ...disk, mkdirSync } as never });
  expect(await host.rescue(['D:/d'])).toEqual(only('failed', 'D:\\app is a link'));
  expect(snapshot(box.at('C:/elsewhere'))).toEqual({});
});

test('a source that is written to after its copy stays out of the quarantine', async () => {
  const box = sandbox();
  box.write('C:/d/first/log', 'early');
  box.write('C:/d/second', 'slow to copy');
  function copyFileSync(from: string, to: string) {
    if (from.endsWith('second')) box.write('C:/d/first/log', 'early, and late');
    disk.copyFileSync(from, to);
  }
  const host = await openCore(box, { disk: { ...disk, copyFileSync } as never });
  const outcomes = await host.rescue(['C:/d']);
  expect(outcomes).toEqual(only('failed', 'C:\\d\\first has changed since it was copied'));
  expect(outcomes).toEqual(only('failed', 'the copy at D:\\first differs from the original, and was kept'));
  expect(read(box, 'C:/d/first/log')).toBe('early, and late');
});

test.skipIf(process.platform !== 'linux')('a copied link keeps a target that is not Unicode', async () => {
  const box = sandbox();
  const target = Buffer.of(0x78, 0xff);
  box.write('C:/d/app/file');
  symlinkSync(target, box.at('C:/d/app/link'));
  expect(await (await openCore(box)).rescue(['C:/d'])).toEqual(DONE);
  expect(readlinkSync(box.at('D:/app/link'), 'buffer')).toEqual(target);
});

describe('undo', () => {
  test('carries later edits back on one drive', async () => {
    const box = incident();
    const host = await openCore(box);
    await host.rescue(['D:/d']);
    box.write('D:/wt/a/a.txt', 'edited later');
    expect(await host.undo()).toEqual(DONE);
    expect(read(box, `${TREE}/a.txt`)).toBe('edited later');
  });

  test.each(['a.txt', 'config'])('refuses to withdraw a copy whose %s was edited', async (name) => {
    const box = incident('C:/d/wt/a');
    commitFile(box, 'C:/d/wt/a', 'config');
    const host = await openCore(box);
    await host.rescue(['C:/d']);
    box.write(`D:/wt/a/${name}`, 'edited later');
    expect(await host.undo()).toEqual(only('refused', 'has changed since it was copied'));
    expect(box.git('D:/wt/a', 'status', '--porcelain')).toBe(` M ${name}`);
  });

  test('refuses to take a clone away from a worktree that it has gained', async () => {
    const box = sandbox();
    makeRepository(box, 'D:/d/app');
    const host = await openCore(box);
    await host.rescue(['D:/d']);
    box.git('D:/app', 'worktree', 'add', box.at('C:/later'));
    expect(await host.undo()).toEqual(only('refused', 'C:\\later depends on a repository in D:\\app'));
    remove(box, 'C:/later');
    expect(await host.undo()).toEqual(DONE);
  });

  test('refuses to carry along a worktree that was made afterwards, or the current folder', async () => {
    const box = incident();
    remove(box, 'D:/wt');
    const host = await openCore(box);
    await host.rescue(['D:/d']);
    expect(await (await openCore({ ...box, home: box.at('D:/wt/a') })).undo()).toEqual(
      only('refused', 'holds the current folder'),
    );
    addWorktree(box, 'D:/wt/b');
    expect(await host.undo()).toEqual(only('refused', 'D:\\wt\\b was made after the rescue'));
  });
});
