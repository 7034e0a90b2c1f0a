// Where a run is kept when its tree is on no drive.
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { incident, makeRepository, PARENT, TREE } from '../support/incident.ts';
import { sandbox } from '../support/sandbox.ts';
import { gitState } from '../support/snapshot.ts';

const posixTest = test.skipIf(process.platform === 'win32');
const otherVolume = ['/dev/shm', '/tmp', '/var/tmp'].find(
  (folder) => existsSync(folder) && statSync(folder).dev !== statSync(tmpdir()).dev,
);

function expectFoundFromAnywhere(box, home: string, store: string) {
  const env = { DRIVE_ROOT_LITTER_MOUNT_ROOT: '', HOME: home };
  const change = (...args: string[]) => box.run([...args, '--apply', '--yes'], { env, cwd: box.folder });
  const state = gitState(box, TREE);

  expect(change('clean', '--worktree', box.at(TREE))).toMatchObject({ status: 0 });
  const [run] = box.run(['history', '--json'], { env }).json().runs;
  expect(run.folders).toEqual([join(store, run.runId)]);
  expect([change('undo').status, gitState(box, TREE)]).toEqual([0, state]);

  change('clean', '--worktree', box.at(TREE));
  expect(change('purge', '--older-than', '0s', '--safe').status).toBe(0);
  expect([existsSync(store), readdirSync(home).includes('.drive-litter')]).toEqual([false, false]);
}

posixTest('a worktree on no drive is quarantined in the home folder', () => {
  const box = incident();
  expectFoundFromAnywhere(box, box.home, join(box.home, '.drive-litter'));
});

test.skipIf(!otherVolume)('one on another volume is quarantined beside itself, and the home folder knows where', () => {
  const box = incident();
  const home = mkdtempSync(join(otherVolume, 'drive-litter-test-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  expectFoundFromAnywhere(box, home, box.at('D:/d/wt/.drive-litter'));
});

const NO_DRIVES = { env: { DRIVE_ROOT_LITTER_MOUNT_ROOT: '' } };
const inProject = (box, project, ...args) =>
  box.run([...args, '--project', box.at(project), '--apply', '--yes'], NO_DRIVES);

posixTest.each([
  ['a checkout', PARENT, PARENT],
  ['a folder in a checkout', `${PARENT}/lib`, PARENT],
  ['a linked worktree', TREE, TREE],
  ['a folder of checkouts', 'D:/repos', PARENT],
])('git clean does not reach what was cleaned from %s on no drive', (_, project, checkout) => {
  const box = incident();
  const file = box.write(`${checkout}/lib/data;C/dump.sql`, 'rows');
  expect([inProject(box, project, 'clean', join(file, '..')).status, existsSync(file)]).toEqual([0, false]);
  box.git(checkout, 'clean', '-xffd');
  expect([inProject(box, project, 'undo').status, readFileSync(file, 'utf8')]).toEqual([0, 'rows']);
});

posixTest("undo in a project's copy does not write into the original, and --to still gets the files", () => {
  const box = sandbox();
  makeRepository(box);
  const file = box.write(`${PARENT}/nul`, 'output');
  inProject(box, PARENT, 'clean');
  cpSync(box.at(PARENT), box.at('D:/copy'), { recursive: true });
  expect([inProject(box, 'D:/copy', 'undo').stdout, existsSync(file)]).toEqual([
    expect.stringContaining('the project was at'),
    false,
  ]);
  expect(inProject(box, 'D:/copy', 'undo', file, '--to', box.home).status).toBe(0);
  expect(readFileSync(join(box.home, 'nul'), 'utf8')).toBe('output');
});

test('a scan mentions a run that cannot be read', () => {
  const box = sandbox();
  const folder = 'D:\\.drive-litter\\20260301-143000-9f2c';
  box.write(`${folder.replaceAll('\\', '/')}/journal.json`, '{');
  expect(box.run(['scan']).stdout).toContain(`The quarantine at ${folder} could not be read: its journal is damaged`);
  expect(box.run(['scan', '--json']).json().quarantine.unreadable).toMatchObject([{ path: folder }]);
});
