// What a released build stored, today's build must list, undo and purge.
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { incident, PARENT, TREE } from '../support/incident.ts';
import { saveDrives } from '../support/recovery.ts';
import { drivesSnapshot, expectSoundRepository, gitState, pruneAndCollect } from '../support/snapshot.ts';
import { APPLY, RELEASES, withWork } from './releases.ts';

const PURGE = ['purge', '--older-than', '0s', ...APPLY];

/** Every quarantine, parked entry and pin. */
const traces = (box) => [
  ...readdirSync(box.mountRoot, { recursive: true }).filter((path) => /(\.|\.git.)drive-litter$/.test(path)),
  ...box.git(PARENT, 'for-each-ref', 'refs/drive-litter').split('\n').filter(Boolean),
];

describe.each(RELEASES)('release $name', ({ released }) => {
  test.each([
    ['a clean', TREE, ['clean', 'D:/d']],
    ['a clean on two drives', TREE, ['clean', 'D:/d', 'C:/tmp']],
    ['a rescue', TREE, ['rescue', 'D:/d']],
    ['a rescue across drives', 'C:/d/wt/a', ['rescue', 'C:/d']],
    ['a clean in a project', TREE, ['clean'], 'on a drive'],
    ["a clean into a project's own quarantine", TREE, ['clean'], 'on no drive'],
  ])('%s is listed as it was, and undone or purged', (_, tree, command, project) => {
    const box = withWork(tree);
    const scope = project ? ['--project', box.at(PARENT)] : [];
    const env = project === 'on no drive' ? { DRIVE_ROOT_LITTER_MOUNT_ROOT: '' } : {};
    const today = (...args) => box.run([...args, ...scope, '--json'], { env });
    const before = [gitState(box, tree), drivesSnapshot(box)];
    expect(released(box, [...command, ...scope, ...APPLY], env).status).toBe(0);
    pruneAndCollect(box);
    const restoreDrives = saveDrives(box);

    const listed = released(box, ['history', ...scope, '--json'], env).json();
    expect(listed.runs).toHaveLength(1);
    expect(today('history').json()).toMatchObject(listed);
    expect(today('undo', ...APPLY).status).toBe(0);
    expect([gitState(box, tree), drivesSnapshot(box)]).toEqual(before);

    restoreDrives();
    expect(today(...PURGE, '--discard-work').json().items[0].outcome).toBe('done');
    expect(traces(box)).toEqual([]);
    expectSoundRepository(box);
  });

  test('its work is kept by a purge, found by name and brought out', () => {
    const box = withWork(TREE);
    const state = gitState(box, TREE);
    released(box, ['clean', 'D:/d', 'C:/tmp', ...APPLY]);
    expect(box.run([...PURGE, '--json']).json().items).toMatchObject([{ outcome: 'refused' }, { outcome: 'refused' }]);
    expect(box.run(['history', 'notes.txt', '--json']).json().matches).toMatchObject([{ path: 'C:\\tmp\\notes.txt' }]);
    expect(box.run(['undo', 'C:/tmp/notes.txt', '--to', 'D:/out', ...APPLY]).status).toBe(0);
    // This rewrites the journal in today's format, with its pin still in it.
    expect(box.run(['purge', 'D:/d/wt/duplicate.txt', ...APPLY]).status).toBe(0);
    pruneAndCollect(box);
    expect(box.run(['undo', ...APPLY]).status).toBe(0);
    expect([gitState(box, TREE), readFileSync(box.at('D:/out/notes.txt'), 'utf8'), traces(box)]).toEqual([
      state,
      'notes',
      [],
    ]);
  });

  test('a spare worktree is purged with no flag, and its pin with it', () => {
    const box = incident();
    released(box, ['clean', 'D:/d', ...APPLY]);
    expect(traces(box)).toHaveLength(3);
    expect([box.run(PURGE).status, traces(box)]).toEqual([0, []]);
  });

  test("it refuses today's runs, and changes nothing", async () => {
    const box = withWork(TREE);
    box.run(['clean', 'D:/d', ...APPLY]);
    // A release dates a run that it cannot read at the end of the second in its id.
    await setTimeout(1000);
    const before = traces(box);
    expect(released(box, ['undo', ...APPLY]).stderr).toContain('upgrade drive-litter');
    expect([released(box, [...PURGE, '--discard-work']).status, traces(box)]).toEqual([1, before]);
  });

  test("a scan's JSON keeps every field", () => {
    const box = withWork(TREE);
    for (const scope of [[], ['--project', PARENT]]) {
      const before = released(box, ['scan', ...scope, '--json']);
      const now = box.run(['scan', ...scope, '--json']);
      expect(now.json()).toMatchObject(before.json());
      expect(now.status).toBe(before.status);
    }
  });
});
