import { chmodSync, existsSync, readdirSync, statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DONE, only, openCore } from '../support/core.ts';
import { addWorktree, incident, KINDS_OF_WORK, makeRepository, PARENT, remove } from '../support/incident.ts';
import { sandbox } from '../support/sandbox.ts';
import { drivesSnapshot, gitState, pruneAndCollect, snapshot } from '../support/snapshot.ts';

const done = (...paths: string[]) => paths.map((path) => ({ path, outcome: 'done', reason: null }));

describe.each([
  ['a clean', 'clean', 'D:/d'],
  ['a rescue', 'rescue', 'D:/d'],
  ['a rescue across drives', 'rescue', 'C:/d'],
])('from %s', (_, verb, phantom) => {
  const [a, b] = [`${phantom}/trees/a`, `${phantom}/trees/b`];
  const shown = (path: string) => path.replaceAll('/', '\\');

  test('one worktree comes back, then one file, and then the rest', async () => {
    const box = incident(a);
    addWorktree(box, b);
    for (const tree of [a, b]) KINDS_OF_WORK['a staged file that was edited again'].make(box, tree);
    for (const name of ['one', 'two']) box.write(`${phantom}/notes/${name}.txt`, name);
    pruneAndCollect(box);
    const [before, states] = [drivesSnapshot(box), [a, b].map((tree) => gitState(box, tree))];
    const host = await openCore(box);
    expect(await host[verb]([phantom])).toEqual(DONE);

    expect(await host.undo([a.toUpperCase()])).toEqual(done(shown(a)));
    pruneAndCollect(box);
    expect({ ...gitState(box, a), refs: '' }).toEqual({ ...states[0], refs: '' });
    expect([existsSync(box.at(b)), existsSync(box.at('D:/trees/a'))]).toEqual([false, false]);

    expect(await host.undo([`${phantom}/notes/one.txt`])).toEqual(done(shown(`${phantom}/notes/one.txt`)));
    expect(readdirSync(box.at(`${phantom}/notes`))).toEqual(['one.txt']);
    expect(host.runs()).toMatchObject([{ state: 'complete' }]);
    await expect(host.undo([a])).rejects.toThrow('No run holds');

    expect(await host.undo()).toEqual(done(shown(phantom)));
    expect([a, b].map((tree) => gitState(box, tree))).toEqual(states);
    expect(drivesSnapshot(box)).toEqual(before);
  });

  test('a run ends when all that it holds has been named', async () => {
    const box = sandbox();
    for (const name of ['a.log', 'b.log']) box.write(`${phantom}/deep/er/${name}`, name);
    const before = snapshot(box.mountRoot);
    const host = await openCore(box);
    await host[verb]([phantom]);
    expect(await host.undo([`${phantom}/*/er/*.log`])).toEqual([...DONE, ...DONE]);
    expect(snapshot(box.mountRoot)).toEqual(before);
  });

  test('a clone and its worktree come back together or not at all', async () => {
    const box = sandbox();
    makeRepository(box, `${phantom}/x/clone`);
    box.git(`${phantom}/x/clone`, 'worktree', 'add', '--detach', box.at(`${phantom}/x/tree`));
    box.write(`${phantom}/x/other.txt`, 'other');
    const state = gitState(box, `${phantom}/x/tree`);
    const host = await openCore(box);
    expect(await host[verb]([phantom])).toEqual(DONE);
    for (const name of ['clone', 'tree'])
      await expect(host.undo([`${phantom}/x/${name}`])).rejects.toThrow('cannot be parted');
    await expect(host.undo([`${phantom}/x/clone/.git/HEAD`])).rejects.toThrow('is part of the git checkout');
    expect(await host.undo([`${phantom}/x/clone`, `${phantom}/x/tree`])).toEqual([...DONE, ...DONE]);
    expect(gitState(box, `${phantom}/x/tree`)).toEqual(state);
    expect(existsSync(box.at(`${phantom}/x/other.txt`))).toBe(false);
  });
});

test('a rescued thing may be named where it is now', async () => {
  const box = sandbox();
  for (const name of ['one', 'two']) box.write(`D:/d/notes/${name}`, name);
  const host = await openCore(box);
  await host.rescue(['D:/d']);
  expect(await host.undo(['D:/notes/one'])).toEqual(done('D:\\d\\notes\\one'));
});

test('a file comes out of a quarantined worktree, and the worktree later closes around it', async () => {
  const box = incident();
  box.write('D:/d/wt/a/.env', 'KEY=1');
  const state = gitState(box, 'D:/d/wt/a');
  const host = await openCore(box);
  await host.clean(['D:/d']);
  expect(await host.undo(['D:/d/wt/a/.env'])).toEqual(DONE);
  expect(readdirSync(box.at('D:/d/wt/a'))).toEqual(['.env']);
  expect(await host.undo(['D:/d/wt/a'])).toEqual(DONE);
  expect([gitState(box, 'D:/d/wt/a'), host.runs()]).toEqual([state, []]);
});

test('a submodule does not come back without its worktree', async () => {
  const box = incident();
  KINDS_OF_WORK['a submodule with a commit of its own'].make(box, 'D:/d/wt/a');
  const host = await openCore(box);
  await host.clean(['D:/d']);
  await expect(host.undo(['D:/d/wt/a/sub'])).rejects.toThrow('is part of the git checkout D:\\d\\wt\\a');
});

test('the work leaves the run with its worktree, and the rest can be purged', async () => {
  const box = incident();
  addWorktree(box, 'D:/d/wt/b');
  KINDS_OF_WORK['a detached commit'].make(box, 'D:/d/wt/a');
  const state = gitState(box, 'D:/d/wt/a');
  const host = await openCore(box);
  await host.clean(['D:/d']);
  await host.undo(['D:/d/wt/a']);
  expect(await host.purge(false)).toEqual(DONE);
  pruneAndCollect(box);
  expect([gitState(box, 'D:/d/wt/a'), readdirSync(box.at('D:/d/wt'))]).toEqual([state, ['a']]);
});

test('a stale entry comes back alone', async () => {
  const box = incident();
  addWorktree(box, 'D:/d/wt/s');
  remove(box, 'D:/d/wt/s');
  const host = await openCore(box);
  await host.clean(['D:/d']);
  expect(await host.undo(['D:/d/wt/s'])).toEqual(done('D:\\d\\wt\\s'));
  expect([readdirSync(box.at(`${PARENT}/.git/worktrees`)), existsSync(box.at('D:/d'))]).toEqual([['s'], false]);
});

test('the rest overwrites nothing that has appeared beside a restored part', async () => {
  const box = sandbox();
  for (const name of ['one', 'two', 'three']) box.write(`C:/tmp/${name}`, name);
  const host = await openCore(box);
  await host.clean(['C:/tmp']);
  await host.undo(['C:/tmp/one']);
  box.write('C:/tmp/two', 'new');
  const before = snapshot(box.mountRoot);
  for (const paths of [[], ['C:/tmp/two']])
    expect(await host.undo(paths)).toEqual(only('refused', 'C:\\tmp\\two exists again'));
  expect(snapshot(box.mountRoot)).toEqual(before);
  expect(await host.undo(['C:/tmp/three'])).toEqual(DONE);
});

test.skipIf(process.platform === 'win32')('the folders on the way to a part stay as private as they were', async () => {
  const box = sandbox();
  for (const name of ['one', 'two']) box.write(`C:/tmp/keys/${name}`, name);
  chmodSync(box.at('C:/tmp/keys'), 0o700);
  const host = await openCore(box);
  await host.clean(['C:/tmp']);
  await host.undo(['C:/tmp/keys/one']);
  expect(statSync(box.at('C:/tmp/keys')).mode & 0o777).toBe(0o700);
});

test.each(['D:/d', 'C:/d'])('a file from %s and the one that it displaced come back together', async (phantom) => {
  const box = sandbox();
  for (const name of ['one', 'two']) {
    box.write(`${phantom}/notes/${name}`, `litter ${name}`);
    box.write(`D:/notes/${name}`, `intended ${name}`);
  }
  const [before, intended] = [snapshot(box.mountRoot), snapshot(box.at('D:/notes'))];
  const host = await openCore(box);
  expect(await host.rescue([phantom], { prefer: 'litter' })).toEqual(DONE);
  expect(await host.undo(['D:/notes/one'])).toEqual(DONE);
  expect(snapshot(box.at('D:/notes'))).toEqual({
    '/one': intended['/one'],
    '/two': before[`/${phantom[0].toLowerCase()}/d/notes/two`],
  });
  expect(await host.undo()).toEqual(DONE);
  expect(snapshot(box.mountRoot)).toEqual(before);
});

test('with no run named, a path comes from the latest run that holds it', async () => {
  const box = sandbox();
  for (const path of ['C:/tmp/old', 'D:/d/new']) box.write(path, path);
  const host = await openCore(box);
  for (const path of ['C:/tmp', 'D:/d']) await host.clean([path]);
  expect(await host.undo(['/c/tmp/old'])).toEqual(done('C:\\tmp\\old'));
  expect(host.runs()).toHaveLength(1);
});

test('the gap that an undone file leaves in a worktree is no work', async () => {
  const box = incident();
  const host = await openCore(box);
  await host.clean(['D:/d']);
  expect([await host.undo(['D:/d/wt/a/a.txt']), await host.purgeSafely()]).toEqual([DONE, DONE]);
});

test('nor is the gap in the original of a copy', async () => {
  const box = sandbox();
  for (const name of ['one', 'two']) box.write(`C:/d/notes/${name}`, name);
  const host = await openCore(box);
  await host.rescue(['C:/d']);
  await host.undo(['C:/d/notes/one']);
  expect(await host.purge(false)).toEqual(DONE);
});
