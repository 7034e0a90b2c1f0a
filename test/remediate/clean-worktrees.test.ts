import { existsSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { carryOut, planOf, read } from '../support/choices.ts';
import { only } from '../support/core.ts';
import { ADMIN, addWorktree, incident, KINDS_OF_WORK, PARENT, remove, TREE } from '../support/incident.ts';
import { gitState, pruneAndCollect } from '../support/snapshot.ts';

const APPLY = ['--apply', '--yes'];
const entriesOf = (box) => readdirSync(box.at(`${PARENT}/.git/worktrees`)).sort();

describe('--worktree', () => {
  test('takes a worktree that is in no litter, and leaves the folder around it', async () => {
    const box = incident('D:/wt/a');
    KINDS_OF_WORK['a staged file that was edited again'].make(box, 'D:/wt/a');
    const state = gitState(box, 'D:/wt/a');
    const run = await carryOut(box, [{ action: 'clean-worktree', paths: ['d:\\WT\\a'] }]);
    expect([run.done, readdirSync(box.at('D:/wt')), entriesOf(box)]).toEqual([['D:\\wt\\a'], [], []]);
    await run.expectUndone();
    expect(gitState(box, 'D:/wt/a')).toEqual(state);
  });

  test('with a *, --safe and --older-than, takes only worktrees, and of those the spare and the old', async () => {
    const box = incident('D:/wt/a');
    addWorktree(box, 'D:/wt/dirty');
    box.write('D:/wt/dirty/new', 'work');
    box.write('D:/wt/plain/file');
    const choice = { action: 'clean-worktree', paths: ['D:/wt/*'] } as const;
    expect((await planOf(box, [{ ...choice, olderThanMs: 3_600_000 }])).plan.items).toEqual([]);
    box.daysLater(2);
    const run = await carryOut(box, [{ ...choice, safe: true }]);
    expect([run.done, run.left]).toEqual([['D:\\wt\\a'], ['D:\\wt\\dirty']]);
    await run.expectUndone();
  });

  test.skipIf(process.platform === 'win32')('works with no drives at all, through a prune, gc and undo', () => {
    const box = incident('D:/wt/a');
    KINDS_OF_WORK['a detached commit'].make(box, 'D:/wt/a');
    const state = gitState(box, 'D:/wt/a');
    const run = (...args) =>
      box.run([...args, ...APPLY], { cwd: box.at(PARENT), env: { DRIVE_ROOT_LITTER_MOUNT_ROOT: '' } });
    expect([run('clean', '--worktree', '../../wt/a').status, existsSync(box.at('D:/wt/a'))]).toEqual([0, false]);
    pruneAndCollect(box);
    expect(run('undo').status).toBe(0);
    expect(gitState(box, 'D:/wt/a')).toEqual(state);
  });

  test.each([
    [[PARENT], 'main checkout'],
    [['D:/wt'], 'not a git worktree'],
    [[`${TREE}/lib`], 'part of the worktree'],
    [['D:/repos/*'], 'matches no linked worktree'],
    [[], 'needs the path'],
  ])('%j is exit 2', (paths, message) => {
    expect(incident().run(['clean', '--worktree', ...paths, ...APPLY])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  });
});

describe('a stale entry', () => {
  function twoStaleEntries(deleted: string[]) {
    const box = incident();
    for (const name of ['s', 'other']) addWorktree(box, `D:/d/wt/${name}`, '-b', name);
    for (const path of deleted) remove(box, path);
    return box;
  }
  const repos = [PARENT];

  test.each([
    ['whose folder is gone', ['D:/d/wt/s', 'D:/d/wt/other'], {}],
    ['whose phantom is gone', ['D:/d'], { repos }],
  ])('%s is deregistered alone', async (_, deleted, scope) => {
    const box = twoStaleEntries(deleted);
    const run = await carryOut(box, [{ action: 'clean', paths: ['D:/d/wt/s'] }], scope);
    expect([run.done, entriesOf(box)]).toEqual([['D:\\d\\wt\\s'], ['a', 'other']]);
    box.git(PARENT, 'branch', '--force', 's', 'main');
    await run.expectUndone();
  });

  test('goes with a bare clean once its phantom is gone, if it is in scope', async () => {
    const box = twoStaleEntries(['D:/d']);
    for (const elsewhere of [{ letters: ['C'] }, { project: { path: 'D:\\repos\\app', hostPath: box.at(PARENT) } }])
      expect((await planOf(box, [{ action: 'clean', paths: [] }], { repos, ...elsewhere })).plan.items).toEqual([]);
    const run = await carryOut(box, [{ action: 'clean', paths: [] }], { repos });
    expect([run.done.length, entriesOf(box)]).toEqual([3, []]);
    await run.expectUndone();
  });

  test.each([[[['D:/d/wt/s', 'D:/d']]], [[['D:/d/wt/s'], ['D:/d']]], [[['D:/d'], ['D:/d/wt/s']]]])(
    'is deregistered once when it is named with its phantom: %j',
    async (lists) => {
      const box = twoStaleEntries(['D:/d/wt/s']);
      const run = await carryOut(
        box,
        lists.map((paths) => ({ action: 'clean', paths })),
      );
      expect(entriesOf(box)).toEqual([]);
      await run.expectUndone();
    },
  );

  test('is a piece of its own for --safe', async () => {
    const box = twoStaleEntries(['D:/d/wt/s']);
    box.write('D:/d/wt/other/new', 'work');
    box.daysLater(2);
    const run = await carryOut(box, [{ action: 'clean', paths: ['D:/d'], safe: true }]);
    expect(entriesOf(box)).toEqual(['other']);
    await run.expectUndone();
  });

  test('that is locked is left by a --safe that names nothing', async () => {
    const box = twoStaleEntries([]);
    box.git('D:/d/wt/s', 'worktree', 'lock', '--reason', 'claude agent s (pid 99999996)', '.');
    remove(box, 'D:/d/wt/s');
    box.daysLater(2);
    await carryOut(box, [{ action: 'clean', paths: [], safe: true }]);
    expect(entriesOf(box)).toEqual(['s']);
  });
});

describe('a lock', () => {
  function lockedBy(pid: number) {
    const box = incident();
    box.git(TREE, 'worktree', 'lock', '--reason', `claude agent a (pid ${pid})`, '.');
    return box;
  }
  const DEAD = 99_999_996;

  test.each([
    { action: 'clean', paths: ['D:/d'] },
    { action: 'clean-worktree', paths: [TREE] },
  ] as const)('whose process has ended is taken over by $action, and put back by undo', async (choice) => {
    const run = await carryOut(lockedBy(DEAD), [choice]);
    expect([run.left, run.text]).toEqual([[], expect.stringContaining('that process has ended')]);
    await run.expectUndone();
  });

  test('whose process has ended stays on a rescued worktree', async () => {
    const box = lockedBy(DEAD);
    const lock = read(box, `${ADMIN}/locked`);
    const run = await carryOut(box, [{ action: 'rescue', paths: ['D:/d'] }]);
    expect([box.git('D:/wt/a', 'branch', '--show-current'), read(box, `${ADMIN}/locked`)]).toEqual(['feature', lock]);
    expect(read(box, `${ADMIN}/gitdir`)).not.toMatch(/d.d.wt/);
    await run.expectUndone();
  });

  test('stops a bare clean even so, and any clean while its process lives', async () => {
    const refusalsOf = async (pid, paths) => (await planOf(lockedBy(pid), [{ action: 'clean', paths }])).plan.refusals;
    expect(await refusalsOf(DEAD, [])).toEqual(only('refused', 'a locked worktree, which needs review'));
    expect(await refusalsOf(process.pid, ['D:/d'])).toEqual(only('refused', 'is locked'));
  });
});
