import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ADMIN, incident, KINDS_OF_WORK, TREE } from '../support/incident.ts';
import { BUILT_COMMAND, sandbox, writeFile } from '../support/sandbox.ts';
import { drivesSnapshot, snapshot } from '../support/snapshot.ts';

const posixTest = test.skipIf(process.platform === 'win32');
const APPLY = ['--apply', '--yes'];

const stoppedAt = (step: number, signal: string) => ({
  NODE_OPTIONS: `--require "${resolve('test/support/faults.cjs')}"`,
  STOP_AT_STEP: String(step),
  STOP_SIGNAL: signal,
});

/** Puts a script of ours on the PATH as `git`. It can reach the real one as `real_git`. */
function wrapGit(box, body: string) {
  const script = `#!/bin/sh\nreal_git() { PATH='${box.env.PATH}' git "$@"; }\n${body}\n`;
  chmodSync(writeFile(join(box.home, 'bin', 'git'), script), 0o755);
  return { PATH: join(box.home, 'bin') + delimiter + box.env.PATH };
}

test('without --apply, or without a way to ask, nothing changes', () => {
  const box = incident();
  const before = snapshot(box.mountRoot);
  expect(box.run(['clean', 'D:/d', '--verbose'])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/1\. +lock[^]*Add --apply/),
  });
  expect(box.run(['rescue', 'D:/d', '--yes', '--json']).json()).toMatchObject({
    schemaVersion: 1,
    runId: null,
    items: [
      {
        path: 'D:\\d',
        outcome: 'planned',
        reason: null,
        comparisons: [{ intendedPath: 'D:\\wt\\a', status: 'missing' }],
      },
    ],
  });
  expect(box.run(['clean', '--apply'])).toMatchObject({ status: 2, stderr: expect.stringContaining('--yes') });
  expect(snapshot(box.mountRoot)).toEqual(before);
});

test('clean, history, undo and purge agree on the run', () => {
  const box = incident();
  box.write('C:/tmp/x', 'xyz');
  const older = box.run(['clean', 'C:/tmp', ...APPLY, '--json']).json().runId;
  const newer = box.run(['clean', 'D:/d', ...APPLY, '--json']).json().runId;
  expect(box.run([]).status).toBe(0);
  expect(box.run(['history', '--json']).json().runs).toMatchObject([
    { runId: newer, state: 'complete', command: 'clean', paths: ['D:\\d'] },
    { runId: older, files: 1, bytes: 3 },
  ]);
  expect(box.run(['purge', '--older-than', '30d', ...APPLY])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('No run is that old.'),
  });
  expect(box.run(['undo', older, ...APPLY, '--json']).json()).toMatchObject({
    runId: older,
    items: [{ outcome: 'done' }],
  });
  expect(box.run(['purge', newer, ...APPLY]).status).toBe(0);
  expect(box.run(['history']).stdout).toBe('No runs to undo.\n');
  expect([existsSync(box.at('C:/tmp/x')), existsSync(box.at('D:/.drive-litter'))]).toEqual([true, false]);
});

test('a run is listed by the ending of its id, and undone a part at a time', () => {
  const box = incident();
  box.write('D:/d/notes/n.txt', 'notes');
  const { runId } = box.run(['clean', 'D:/d', ...APPLY, '--json']).json();
  const ending = runId.slice(-4).toUpperCase();
  expect(box.run(['history', ending, '--json']).json().runs[0].contents).toMatchObject([
    { path: 'D:\\d', action: 'quarantined', files: 4, checkouts: ['D:\\d\\wt\\a'], children: { length: 2 } },
  ]);
  expect(box.run(['history', ending]).stdout).toMatch(/D:\\d\\notes +1 file, 5 B[^]*drive-litter undo \S+ PATH/);
  expect(box.run(['undo', ending, 'D:/d/absent'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('does not hold'),
  });
  expect(box.run(['undo', ending, 'D:/d/notes', ...APPLY]).stdout).toContain('Restored D:\\d\\notes');
  expect(box.run(['undo', TREE, ...APPLY, '--json']).json()).toMatchObject({ runId, items: [{ outcome: 'done' }] });
  expect(box.run(['history']).stdout).toBe('No runs to undo.\n');
});

test('an ending that two runs share names both', () => {
  const box = sandbox();
  for (const id of ['20260101-000000-aaa1', '20260101-000000-bbb1'])
    box.write(`C:/.drive-litter/${id}/journal.json`, '{}');
  expect(box.run(['history', '1'])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/aaa1.*bbb1|bbb1.*aaa1/),
  });
});

test('purge says what has no second copy and what it freed, and long lists are cut short', () => {
  const box = sandbox();
  for (let index = 0; index < 130; index++) box.write(`D:/d/only-${index}`, 'only');
  for (const path of ['D:/d/same', 'D:/same']) box.write(path, 'spare');
  box.run(['clean', 'D:/d/*', ...APPLY]);
  const purge = (...args: string[]) => box.run(['purge', '--older-than', '0s', ...args]);
  for (const args of [['undo'], ['purge', '--older-than', '0s'], ['purge', '--older-than', '0s', '--discard-work']]) {
    expect(box.run(args).stdout.split('\n').length).toBeLessThan(25);
    expect(box.run([...args, '--verbose']).stdout).toMatch(/only-0\b[^]*only-9\b|only-9\b[^]*only-0\b/);
  }
  expect(purge('--discard-work').stdout).toContain('130 files (520 B)');
  expect(purge('--safe', ...APPLY)).toMatchObject({ status: 1, stdout: expect.stringContaining('Freed 5 B.') });
  expect(purge('--discard-work', ...APPLY, '--json').json()).toMatchObject({
    freedBytes: 520,
    items: [{ outcome: 'done', onlyCopies: 130, onlyCopyBytes: 520, onlyCopyPaths: { length: 3 } }],
  });
});

test.each([
  [['purge'], 'Name the runs'],
  [['purge', '--older-than', '30'], 'cannot read "30"'],
  [['purge', '1', '--older-than', '30d'], 'not both'],
  [['purge', '../..'], 'No run holds ../..'],
  [['undo', '1e3'], 'There is no run 1e3'],
  [['rescue'], 'Not enough'],
  [['clean', 'C:/'], 'not a finding'],
  [['clean', '--', 'C:/'], 'not a finding'],
  [['clean', ''], 'cannot be empty'],
  [['clean', '-'], 'lone -'],
  [['undo', '--', 'x'], 'No run holds x'],
  [['history', '--', 'x'], 'Unexpected argument after --'],
  [['purge', '--older-than', '0s', '--safe', '--discard-work'], 'discard-work'],
])('%j is exit 2', (args, message) => {
  expect(sandbox().run(args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

posixTest('a drive that cannot be read is not taken to hold no runs, unless it is ignored', () => {
  const box = sandbox();
  symlinkSync(join(box.folder, 'unplugged'), join(box.mountRoot, 'e'));
  const commands = [['undo'], ['purge', '--older-than', '30d']];
  for (const args of commands) {
    const result = box.run([...args, '--json']);
    expect([result.status, result.json().items]).toMatchObject([1, [{ path: 'E:\\', outcome: 'refused' }]]);
  }
  box.config({ ignore: ['E:/'] });
  expect(commands.map((args) => box.run(args).status)).toEqual([0, 0]);
});

posixTest('a suggested command can be pasted into Bash whatever the name holds', () => {
  const box = sandbox();
  const project = `D:/it's "$(touch x)" é`;
  box.write(`${project}/nul`);
  const [, suggested] =
    /drive-litter (clean .*?) {3,}quarantine/.exec(box.run(['scan', '--project', project]).stdout) ?? [];
  const { status } = spawnSync(
    'bash',
    ['-c', `"$0" "$1" ${suggested} --apply --yes`, process.execPath, BUILT_COMMAND],
    { env: box.env, cwd: box.home },
  );
  expect([status, existsSync(box.at(`${project}/nul`)), existsSync(join(box.home, 'x'))]).toEqual([0, false, false]);
});

posixTest('a killed run shows in scan and history, and blocks neither undo nor the next run', () => {
  const box = incident();
  expect(box.run(['clean', 'D:/d', ...APPLY], { env: stoppedAt(8, 'SIGKILL') }).status).toBe(null);
  expect(box.run(['history', '--json']).json().runs).toMatchObject([{ state: 'interrupted' }]);
  expect(box.run([]).stdout).toMatch(/held by the unfinished run[^]*was interrupted.*drive-litter undo \d/);
  expect(box.run(['purge', '--older-than', '0s', '--discard-work', ...APPLY]).status).toBe(1);
  expect([box.run(['undo', ...APPLY]).status, box.run(['clean', 'D:/d', ...APPLY]).status]).toEqual([0, 0]);
});

posixTest('Ctrl-C rolls the tree back and says so', () => {
  const box = incident();
  const before = drivesSnapshot(box);
  const { status, stdout } = box.run(['clean', 'D:/d', ...APPLY], { env: stoppedAt(10, 'SIGINT') });
  expect([status, stdout]).toEqual([1, expect.stringContaining('it was interrupted. It was left as it was')]);
  expect(drivesSnapshot(box)).toEqual(before);
});

posixTest('a second run is turned away while the first is at work', async () => {
  const box = incident();
  const env = {
    ...box.env,
    ...wrapGit(box, 'case "$*" in *pack-objects*) kill -STOP $PPID; echo >"$HOME/paused" ;; esac; real_git "$@"'),
  };
  const first = spawn(process.execPath, [BUILT_COMMAND, 'clean', 'D:/d', ...APPLY], {
    env,
    cwd: box.home,
    stdio: 'ignore',
  });
  onTestFinished(() => void first.kill('SIGKILL'));
  await expect.poll(() => existsSync(join(box.home, 'paused')), { timeout: 60_000 }).toBe(true);
  expect(box.run(['undo', ...APPLY])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Another drive-litter run'),
  });
  expect(existsSync(box.at(`${ADMIN}/locked`))).toBe(true);
  first.kill('SIGKILL');
  await once(first, 'exit');
  expect(box.run(['undo', ...APPLY]).status).toBe(0);
});

posixTest('git is never asked to prune, remove, move or repair a worktree', () => {
  const box = incident();
  KINDS_OF_WORK['a submodule with a commit of its own'].make(box, TREE);
  const env = wrapGit(box, 'echo "$*" >>"$HOME/calls"; real_git "$@"');
  const runs = [
    ['clean', 'D:/d'],
    ['undo'],
    ['rescue', 'D:/d'],
    ['undo'],
    ['clean', 'D:/d'],
    ['purge', '--older-than', '0s', '--discard-work'],
  ];
  for (const args of runs) expect(box.run([...args, ...APPLY], { env }).status).toBe(0);
  const subcommands = readFileSync(join(box.home, 'calls'), 'utf8').match(/(?<= worktree )\w+/g);
  expect(new Set(subcommands)).toEqual(new Set(['list']));
});
