// What the released build stored, today's build must list, undo and purge. `.ci/run` sets RELEASED_COMMAND.
import { existsSync, readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { incident, KINDS_OF_WORK, PARENT, TREE } from '../support/incident.ts';
import { preloading } from '../support/sandbox.ts';
import { drivesSnapshot, expectSoundRepository, gitState, pruneAndCollect } from '../support/snapshot.ts';

const APPLY = ['--apply', '--yes'];
const FAULTS = resolve('test/support/faults.cjs');

/** Without the Windows layer, under which the released build cannot finish. */
function released(box, args, env = {}) {
  const command = process.env.RELEASED_COMMAND;
  return box.run(args, { command, withoutWindowsFs: true, env: { NODE_OPTIONS: preloading(FAULTS), ...env } });
}

function withWork(tree) {
  const box = incident(tree);
  KINDS_OF_WORK['a detached commit'].make(box, tree);
  KINDS_OF_WORK['a staged file that was edited again'].make(box, tree);
  for (const folder of [tree.slice(0, 4), 'D:']) box.write(`${folder}/wt/duplicate.txt`, 'same');
  box.write('C:/tmp/notes.txt', 'notes');
  box.write(`${PARENT}/data;C/dump.sql`, 'rows');
  pruneAndCollect(box);
  return box;
}

describe.each([
  ['a clean', TREE, ['clean', 'D:/d'], []],
  ['a clean on two drives', TREE, ['clean', 'D:/d', 'C:/tmp'], []],
  ['a rescue', TREE, ['rescue', 'D:/d'], []],
  ['a rescue across drives', 'C:/d/wt/a', ['rescue', 'C:/d'], []],
  ['a clean in a project', TREE, ['clean'], ['--project', PARENT]],
])('%s by the released build', (_, tree, command, scope) => {
  const today = (box, ...args) => box.run([...args, ...scope, '--json']);

  test('is listed as it was, and undone', () => {
    const box = withWork(tree);
    const [state, files] = [gitState(box, tree), drivesSnapshot(box)];
    expect(released(box, [...command, ...scope, ...APPLY]).status).toBe(0);
    pruneAndCollect(box);

    const listed = JSON.parse(released(box, ['history', ...scope, '--json']).stdout);
    expect(listed.runs).toHaveLength(1);
    expect(today(box, 'history').json()).toMatchObject(listed);
    expect(today(box, 'undo', ...APPLY).status).toBe(0);
    expect([gitState(box, tree), drivesSnapshot(box)]).toEqual([state, files]);
  });

  test('is purged whole', () => {
    const box = withWork(tree);
    released(box, [...command, ...scope, ...APPLY]);

    expect(today(box, 'purge', '--older-than', '0s', '--discard-work', ...APPLY).json().items[0].outcome).toBe('done');
    expect(['C:', 'D:'].filter((drive) => existsSync(box.at(`${drive}/.drive-litter`)))).toEqual([]);
    expect(box.git(PARENT, 'for-each-ref', 'refs/drive-litter')).toBe('');
    expect(readdirSync(box.at(`${PARENT}/.git`))).not.toContain('drive-litter');
    expectSoundRepository(box);
  });
});

test('the work in a released run still needs --discard-work', () => {
  const box = withWork(TREE);
  released(box, ['clean', 'D:/d', ...APPLY]);
  expect(box.run(['purge', '--older-than', '0s', ...APPLY]).status).toBe(1);
  expect(box.run(['undo', ...APPLY]).status).toBe(0);
});

test.each([
  ['clean', TREE],
  ['rescue', 'C:/d/wt/a'],
])('a %s that the released build was killed in is undone, from any point', (verb, tree) => {
  let interrupted = 0;
  for (let step = 5; ; step += 7) {
    const box = withWork(tree);
    const [state, files] = [gitState(box, tree), drivesSnapshot(box)];
    if (released(box, [verb, tree.slice(0, 4), ...APPLY], { STOP_AT_STEP: String(step) }).status === 0) break;
    pruneAndCollect(box);

    if (box.run(['history', '--json']).json().runs[0]?.state === 'interrupted') interrupted++;
    expect(box.run(['undo', ...APPLY]).status, `step ${step}`).toBe(0);
    expect([gitState(box, tree), drivesSnapshot(box)], `step ${step}`).toEqual([state, files]);
  }
  expect(interrupted).toBeGreaterThan(1);
});

test('a purge that the released build was killed in is finished', () => {
  const box = withWork(TREE);
  const purge = ['purge', '--older-than', '0s', '--discard-work', ...APPLY];
  released(box, ['clean', 'D:/d', ...APPLY]);
  released(box, purge, { STOP_AT_STEP: '6' });

  expect(box.run(['history', '--json']).json().runs[0].state).toBe('partly-purged');
  expect(box.run(purge).status).toBe(0);
  expect(existsSync(box.at('D:/.drive-litter'))).toBe(false);
});

test("a scan's JSON keeps every field of the released one", () => {
  const box = withWork(TREE);
  for (const scope of [[], ['--project', PARENT]]) {
    const before = released(box, ['scan', ...scope, '--json']);
    const now = box.run(['scan', ...scope, '--json']);
    expect(now.json()).toMatchObject(JSON.parse(before.stdout));
    expect(now.status).toBe(before.status);
  }
});
