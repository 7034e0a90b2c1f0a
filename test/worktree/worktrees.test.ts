import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { examineStaleEntries, knownParents } from '../../src/scan/examine.ts';
import { examineWorktrees, findStaleEntry } from '../../src/scan/worktrees.ts';
import { Selection } from '../../src/selection/selection.ts';
import { judgeWorktrees } from '../../src/selection/worktrees.ts';
import {
  addWorktree,
  commitFile,
  incident,
  makeRepository,
  openScanner,
  PARENT,
  remove,
  TREE,
} from '../support/incident.ts';
import { sandbox } from '../support/sandbox.ts';

const LINES = Array.from({ length: 20 }, (_, index) => `line ${index}\n`).join('');

function repository() {
  const box = sandbox();
  makeRepository(box);
  commitFile(box, PARENT, 'long.txt', LINES);
  return box;
}

function branch(box, name) {
  addWorktree(box, `D:/wt/${name}`, '-b', name);
  return `D:/wt/${name}`;
}

function squash(box, name) {
  box.git(PARENT, 'merge', '--squash', name);
  box.git(PARENT, 'commit', '-m', `Squash ${name}`);
}

async function listed(box) {
  const worktrees = await judgeWorktrees(new Selection(await openScanner(box), { repos: [PARENT] }));
  return Object.fromEntries(worktrees.map((worktree) => [worktree.path.replace(/.*[/\\]/, ''), worktree]));
}

test('only a worktree that is merged, holds nothing and can be moved is removable', async () => {
  const box = repository();
  commitFile(box, PARENT, 'package.json', '{}');
  box.write(`${branch(box, 'built')}/node_modules/big/index.js`, 'x'.repeat(5000));
  box.write(`${branch(box, 'secret')}/.env`, 'KEY=1');
  commitFile(box, branch(box, 'open'), 'new.txt');
  box.git(branch(box, 'nested'), 'clone', box.at(PARENT), 'node_modules/clone');
  const ended = spawnSync(process.execPath, ['-e', '0']).pid;
  for (const [name, pid] of Object.entries({ busy: process.pid, abandoned: ended }))
    box.git(branch(box, name), 'worktree', 'lock', '--reason', `agent (pid ${pid})`, '.');
  remove(box, branch(box, 'stale'));
  box.config({ ignore: [branch(box, 'kept')] });
  branch(box, 'unplugged');
  box.write(`${PARENT}/.git/worktrees/unplugged/gitdir`, 'Q:/wt/unplugged/.git\n');

  const all = await listed(box);
  expect(Object.keys(all).filter((name) => all[name].isRemovable)).toEqual(['built', 'abandoned', 'stale']);
  expect(all).toMatchObject({
    built: { files: 7 },
    kept: { files: 6, blockers: [{ reason: 'the config ignores it' }] },
    busy: { checkout: { state: 'locked', lockHolder: { pid: process.pid, alive: true } } },
    abandoned: { checkout: { lockHolder: { alive: false } } },
    stale: { gone: true, checkout: { state: 'stale', branch: 'stale' } },
    unplugged: { checkout: { state: 'unknown' } },
  });
});

describe('a worktree that is named', () => {
  test.each([
    [PARENT, 'is a main checkout'],
    [`${PARENT}/lib`, 'is not a linked worktree'],
    ['D:/wt/a/lib', 'is part of the worktree D:\\wt\\a'],
    ['D:/wt', 'is not a git worktree'],
    ['D:/wt/b', 'does not exist'],
  ])('%s %s', async (typed, message) => {
    const box = incident('D:/wt/a');
    await expect(examineWorktrees(await openScanner(box), {}, [typed])).rejects.toThrow(message);
  });

  test.each([
    ['D:/wt/b', '--repo'],
    ['D:wtb', 'forward slashes'],
  ])('and is missing, as %s is, gets a hint about %s', async (typed, advice) => {
    const scanner = await openScanner(incident('D:/wt/a'));
    await expect(examineWorktrees(scanner, {}, [typed])).rejects.toMatchObject({
      hint: expect.stringContaining(advice),
    });
  });

  test('is examined once, however it is spelled', async () => {
    const box = incident('D:/wt/a');
    expect(await examineWorktrees(await openScanner(box), {}, ['/d/WT/A', 'D:\\wt\\a\\'])).toMatchObject([
      { path: 'D:\\wt\\a', files: 4, blockers: [], repositories: [{ state: 'registered' }] },
    ]);
  });
});

test('an entry stays reachable after its litter was deleted by hand', async () => {
  const box = incident();
  remove(box, branch(box, 'elsewhere'));
  remove(box, 'D:/d');
  const scanner = await openScanner(box, box.at(PARENT));
  const parents = knownParents(scanner.machine, [], [box.at(PARENT)], []);
  const stale = { path: 'D:\\d\\wt\\a', gone: true, action: 'deregister-first', repositories: [{ state: 'stale' }] };
  expect(await examineStaleEntries(scanner.machine, scanner.git, parents, [])).toMatchObject([stale]);
  expect(await findStaleEntry(scanner, {}, TREE.toUpperCase())).toMatchObject(stale);
  expect(await findStaleEntry(scanner, {}, 'D:/d/wt/other')).toBeUndefined();
});

describe('the command', () => {
  test('suggests a clean-up that works and can be undone, with no drives at all', () => {
    const box = repository();
    commitFile(box, branch(box, 'done'), 'new.txt');
    squash(box, 'done');
    remove(box, branch(box, 'stale'));
    box.write(`${branch(box, 'secret')}/.env`, 'KEY=1');
    const run = (...args) => box.run(args, { cwd: box.at(PARENT), env: { DRIVE_ROOT_LITTER_MOUNT_ROOT: undefined } });
    const branches = () =>
      run('worktrees', '--json')
        .json()
        .worktrees.map((worktree) => worktree.branch);

    const { status, stdout } = run('worktrees');
    expect([status, stdout]).toEqual([0, expect.stringContaining('holds 1 ignored path (.env)')]);
    const suggested =
      stdout
        .match(/drive-litter (clean .*)/)?.[1]
        .split(' ')
        .map((word) => word.replaceAll(/["']/g, '')) ?? [];
    expect(run(...suggested, '--apply', '--yes')).toMatchObject({ status: 0 });
    expect(branches()).toEqual(['secret']);
    expect(run('undo', '--apply', '--yes')).toMatchObject({ status: 0 });
    expect(branches().sort()).toEqual(['done', 'secret', 'stale']);
  });

  test('prints the published fields, and exits 3 when git cannot say', () => {
    const box = incident('D:/wt/a');
    const run = () => box.run(['worktrees', '--repo', PARENT, '--json']);
    const listed = { path: 'D:\\wt\\a', parent: 'D:\\repos\\app', files: 4, bytes: expect.any(Number) };
    expect(run().json().worktrees).toMatchObject([
      { ...listed, state: 'registered', branch: 'feature', risks: [], merged: true, modifiedAt: expect.any(String) },
    ]);
    box.write('D:/wt/a/.git', 'garbage');
    const broken = run();
    expect(broken.status).toBe(3);
    expect(broken.json().worktrees).toMatchObject([{ ...listed, state: 'unknown', merged: null, removable: false }]);
  });

  test('needs a repository', () => {
    expect(sandbox().run(['worktrees'])).toMatchObject({ status: 2, stderr: expect.stringContaining('--repo') });
  });
});
