// Where a run is kept when its tree is on no drive.
import { existsSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { incident, TREE } from '../support/incident.ts';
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
