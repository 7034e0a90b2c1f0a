import { cpSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { disk } from '../../src/host/disk.ts';
import { ADMIN, addWorktree, incident, makeRepository, PARENT, remove, TREE, tryGit } from '../support/incident.ts';
import { sandbox } from '../support/sandbox.ts';
import { drivesSnapshot, snapshot } from '../support/snapshot.ts';
import { DONE, only, openCore } from '../support/core.ts';

describe('with no path', () => {
  test('takes a sure finding that holds no work', async () => {
    const box = incident();
    box.daysLater(2);
    expect(await (await openCore(box)).clean([])).toEqual(DONE);
  });

  test.each<[string, (box) => unknown]>([
    ['(1 untracked file)', (box) => box.write(`${TREE}/new`)],
    ['low confidence', (box) => remove(box, 'D:/wt')],
    ['full repository', (box) => makeRepository(box, 'D:/d/clone')],
  ])('leaves one with %s', async (reason, change) => {
    const box = incident();
    change(box);
    expect(await (await openCore(box)).clean([])).toEqual(only('refused', reason));
  });

  test.each([
    ['removable', { removable: true, physical: 'Removable' }],
    ['remote', { removable: false, physical: 'Network' }],
  ])('leaves one on a %s drive', async (kind, volume) => {
    const box = incident();
    const volumes = [{ mount: box.at('D:'), label: '', fsType: '', ...volume }] as never;
    expect(await (await openCore(box)).clean([], volumes)).toEqual(only('refused', `${kind} drive`));
  });
});

test.each<[string, (box) => unknown]>([
  ['is locked', (box) => box.git(TREE, 'worktree', 'lock', '.')],
  ['was moved without git', (box) => remove(box, `${ADMIN}/gitdir`)],
  ['is unreachable', (box) => remove(box, PARENT)],
  ['is unknown', (box) => box.write(`${TREE}/.git`, '?')],
  ['index.lock', (box) => box.write(`${ADMIN}/index.lock`)],
  ['holds the current folder', (box) => Object.assign(box, { home: box.at(TREE) })],
  ['the config ignores', (box) => box.write('D:/d/keep/x') && box.config({ ignore: ['D:/d/keep'] })],
  [
    'has worktrees outside',
    (box) => {
      makeRepository(box, 'D:/d/clone');
      box.git('D:/d/clone', 'worktree', 'add', '--detach', box.at('D:/outside'));
    },
  ],
])('naming does not help when it %s', async (reason, change) => {
  const box = incident();
  change(box);
  const before = snapshot(box.mountRoot);
  const host = await openCore(box);
  expect([await host.clean(['D:/d']), await host.rescue(['D:/d'])]).toEqual([
    only('refused', reason),
    only('refused', reason),
  ]);
  expect(snapshot(box.mountRoot)).toEqual(before);
});

test('a lock left by a run that history no longer lists comes with a way forward that works', async () => {
  const box = incident();
  box.git(TREE, 'worktree', 'lock', '--reason', 'drive-litter:gone', '.');
  const host = await openCore(box);
  expect([host.runs(), await host.clean(['D:/d'])]).toEqual([[], only('refused', 'git worktree unlock')]);
  box.git(TREE, 'worktree', 'unlock', '.');
  expect(await host.clean(['D:/d'])).toEqual(DONE);
});

test.each([
  ['D:/repos', 'not a finding'],
  ['D:/', 'not a finding'],
  ['D:/d/..', 'not a finding'],
  ['D:/d/nothing', 'does not exist'],
  ['D:dwt', 'does not exist'],
  ['', 'cannot be empty'],
  [`${TREE}/lib`, 'part of the worktree D:\\d\\wt\\a'],
  [`${TREE}/.git`, 'part of the worktree'],
  ['D:/d/linked/app', 'beyond the link'],
])('%j cannot be named', async (path, message) => {
  const box = incident();
  symlinkSync(box.at('D:/repos'), box.at('D:/d/linked'), 'junction');
  await expect((await openCore(box)).clean([path])).rejects.toThrow(message);
});

test('a path may be typed in any spelling, and twice', async () => {
  const box = incident();
  const paths = ['D:\\d', 'd:/D/', '/d/d', '/mnt/d/d', '/cygdrive/d/d/WT', box.at('D:/d'), '../drives/d/d'];
  expect(await (await openCore(box)).clean(paths)).toEqual([{ path: 'D:\\d', outcome: 'done', reason: null }]);
});

test('one child of a sink goes alone, and parents go once they are empty', async () => {
  const box = sandbox();
  for (const path of ['C:/tmp/hive/x', 'C:/tmp/deep/one/x', 'C:/tmp/deep/two', 'C:/mnt/d/x', 'C:/dev/null'])
    box.write(path, path);
  const before = snapshot(box.mountRoot);
  const host = await openCore(box);
  await host.clean(['C:/tmp/deep/one', 'C:/tmp/deep/two', 'C:/mnt/d', 'C:/dev/null']);
  expect(Object.keys(snapshot(box.at('C:/'), /drive-litter/))).toEqual(['/dev', '/tmp', '/tmp/hive', '/tmp/hive/x']);
  await host.undo();
  expect(snapshot(box.mountRoot)).toEqual(before);
});

test('a clone and its own worktree go together, and come back working', async () => {
  const box = sandbox();
  makeRepository(box, 'C:/tmp/clone');
  box.git('C:/tmp/clone', 'worktree', 'add', '--detach', '../linked');
  const before = snapshot(box.mountRoot);
  const host = await openCore(box);
  expect([await host.clean(['C:/tmp']), await host.undo()]).toEqual([DONE, DONE]);
  expect(snapshot(box.mountRoot)).toEqual(before);
});

test("cleaning a copy leaves the original's entry, and git in the quarantine reaches neither", async () => {
  const box = incident('D:/wt/a');
  cpSync(box.at('D:/wt/a'), box.at(TREE), { recursive: true });
  const entry = snapshot(box.at(ADMIN));
  const host = await openCore(box);
  expect(await host.clean(['D:/d'])).toEqual(DONE);
  expect(snapshot(box.at(ADMIN))).toEqual(entry);
  expect(tryGit(box, `D:/.drive-litter/${host.runs()[0].runId}/1-d/wt/a`, 'status').status).toBe(128);
});

test.each(['EBUSY', 'EPERM'])('a tree in use (%s) is rolled back, with what to close', async (code) => {
  const box = incident();
  const before = drivesSnapshot(box);
  const renameSync = (from, to) => {
    if (from === box.at('D:/d')) throw Object.assign(new Error(`${code}: resource busy, rename`), { code });
    disk.renameSync(from, to);
  };
  expect(await (await openCore(box, { disk: { ...disk, renameSync } })).clean(['D:/d'])).toEqual(
    only('failed', 'Close any terminal'),
  );
  expect(drivesSnapshot(box)).toEqual(before);
  expect(box.git(PARENT, 'for-each-ref', 'refs/drive-litter')).toBe('');
});

test('the journal lists every step before the first one is taken', async () => {
  const box = incident();
  addWorktree(box, 'C:/d/wt/b');
  const seen: string[][] = [];
  const checkpoint = () => {
    const journals = ['C:', 'D:'].map(
      (drive) => `${drive}/.drive-litter/${readdirSync(box.at(`${drive}/.drive-litter`))[0]}/journal.json`,
    );
    seen.push(
      journals.map((path) =>
        JSON.parse(readFileSync(box.at(path), 'utf8'))
          .items[0].steps.map(({ type }) => type)
          .join(' '),
      ),
    );
    return Promise.resolve();
  };
  await (await openCore(box, { checkpoint })).clean(['C:/d', 'D:/d']);
  expect(seen[0]).toEqual(Array(2).fill('lock pack quarantine stow-gitfile park repack'));
});

test('a link where the quarantine belongs is not written through', async () => {
  const box = incident();
  box.mkdir('C:/elsewhere');
  symlinkSync(box.at('C:/elsewhere'), box.at('D:/.drive-litter'), 'junction');
  expect(await (await openCore(box)).clean(['D:/d'])).toEqual(only('failed', 'is a link'));
  expect([readdirSync(box.at('C:/elsewhere')), existsSync(box.at(TREE))]).toEqual([[], true]);
});

describe('an entry is left to a worktree that was', () => {
  const copyTree = (from: string, to: string) => cpSync(from, to, { recursive: true });
  const moveTree = (from: string, to: string) => [copyTree(from, to), rmSync(from, { recursive: true })];

  test.each([
    ['moved by hand to its intended path', moveTree, 'D:/wt/a', PARENT, 'D:/d'],
    ['copied by hand to its intended path', copyTree, 'D:/wt/a', PARENT, 'D:/d'],
    ['moved by hand to the current folder', moveTree, 'C:/a', 'C:/a/lib', 'D:/d'],
    ['renamed by hand', moveTree, 'D:/wt/b', PARENT, 'D:/d'],
    ['moved by hand beside its repository', moveTree, 'D:/repos/feature', PARENT, 'D:/d'],
    ['moved by hand to another part of the phantom', moveTree, 'D:/d/a', PARENT, 'D:/d/wt'],
  ])('%s', async (_, transfer, tree, cwd, named) => {
    const box = incident();
    transfer(box.at(TREE), box.at(tree));
    const host = await openCore({ ...box, home: box.at(cwd) });
    expect(await host.clean([named])).toEqual(only('refused', 'without git, and uses its entry'));

    box.write(`${ADMIN}/gitdir`, `${box.at(`${tree}/.git`)}\n`);
    expect(await host.clean([named])).toEqual(DONE);
    expect(box.git(tree, 'status', '--porcelain', '--branch')).toBe('## feature');
  });
});

test('a quarantine that cannot be written is one failure, which offers no undo', async () => {
  const box = sandbox();
  box.write('C:/tmp/file');
  function denying(original: (path: string, options?) => unknown) {
    return (path: string, options) => {
      if (!/drive-litter.\d{8}/.test(path)) return original(path, options);
      throw Object.assign(new Error('EACCES: permission denied'), { code: 'EACCES' });
    };
  }
  const faults = { mkdirSync: denying(disk.mkdirSync), readdirSync: denying(disk.readdirSync) };
  const host = await openCore(box, { disk: { ...disk, ...faults } as never });
  expect(await host.clean(['C:/tmp'])).toEqual(only('failed', 'nothing was changed'));
});
