import { existsSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ADMIN, addWorktree, incident, KINDS_OF_WORK, PARENT, remove, TREE } from '../support/incident.ts';
import {
  expectSoundRepository,
  forgetSharedReflogs,
  gitState,
  pruneAndCollect,
  snapshot,
} from '../support/snapshot.ts';
import { DONE, openCore } from '../support/core.ts';

/** The incident with work in it, between a healthy neighbour and one whose folder is on an unplugged drive. */
function busyIncident(make, tree = TREE) {
  const box = incident(tree);
  make(box, tree);
  addWorktree(box, 'D:/wt/healthy');
  addWorktree(box, 'D:/wt/unplugged');
  remove(box, 'D:/wt/unplugged');
  forgetSharedReflogs(box);
  const neighbours = () => ['healthy', 'unplugged'].map((name) => snapshot(box.at(`${PARENT}/.git/worktrees/${name}`)));
  return { box, neighbours };
}

describe.each(Object.entries(KINDS_OF_WORK))('%s', (_, { make }) => {
  test('survives clean, a prune, gc and undo', async () => {
    const { box, neighbours } = busyIncident(make);
    const [state, others] = [gitState(box, TREE), neighbours()];
    const host = await openCore(box);

    expect(await host.clean(['D:/d'])).toEqual(DONE);
    expect([existsSync(box.at('D:/d')), existsSync(box.at(ADMIN)), neighbours()]).toEqual([false, false, others]);
    pruneAndCollect(box, 'D:/wt/healthy');

    expect(await host.undo()).toEqual([{ path: 'D:\\d', outcome: 'done', reason: null }]);
    expect(gitState(box, TREE)).toEqual(state);
    expectSoundRepository(box);
    expect(readdirSync(box.at('D:/')).sort()).toEqual(['d', 'repos', 'wt']);
    expect(
      ['drive-litter', 'worktrees/a/locked'].filter((name) => existsSync(box.at(`${PARENT}/.git/${name}`))),
    ).toEqual([]);
  });

  test.each([
    ['on its drive', TREE],
    ['across drives', 'C:/d/wt/a'],
  ])('survives a rescue %s, and its undo', async (_, tree) => {
    const { box, neighbours } = busyIncident(make, tree);
    const [state, others] = [gitState(box, tree), neighbours()];
    const host = await openCore(box);
    const phantom = tree.slice(0, 4);

    expect(await host.rescue([phantom])).toEqual(DONE);
    expect([existsSync(box.at(phantom)), neighbours()]).toEqual([false, others]);
    box.git('D:/wt/healthy', 'worktree', 'prune');
    expect(gitState(box, 'D:/wt/a')).toEqual(state);

    expect(await host.undo()).toEqual([expect.objectContaining({ outcome: 'done', reason: null })]);
    expect(gitState(box, tree)).toEqual(state);
    expect(existsSync(box.at('D:/wt/a'))).toBe(false);
    expectSoundRepository(box);
  });
});

test('a stale entry keeps its index through clean, gc and undo', async () => {
  const box = incident();
  addWorktree(box, 'D:/d/wt/gone');
  box.write('D:/d/wt/gone/a.txt', 'only in the index\n');
  box.git('D:/d/wt/gone', 'add', '.');
  remove(box, 'D:/d/wt/gone');
  const host = await openCore(box);

  expect(await host.clean(['D:/d'])).toEqual(DONE);
  expect(box.git(PARENT, 'worktree', 'list').split('\n')).toHaveLength(1);
  pruneAndCollect(box);
  expect(await host.undo()).toEqual(DONE);
  expect(box.git(`${PARENT}/.git/worktrees/gone`, '--git-dir=.', 'show', ':a.txt')).toBe('only in the index');
});

test('a worktree with no commit yet comes back', async () => {
  const box = incident();
  box.git(TREE, 'checkout', '--orphan', 'unborn');
  box.git(TREE, 'read-tree', '--empty');
  const host = await openCore(box);
  expect([await host.clean(['D:/d']), await host.undo()]).toEqual([DONE, DONE]);
  expect(box.git(TREE, 'symbolic-ref', 'HEAD')).toBe('refs/heads/unborn');
});
