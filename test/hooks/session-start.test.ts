import * as fs from 'node:fs';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { sessionStart } from '../../src/hooks/session-start.ts';
import { probeOnThreads } from '../../src/host/drive-probe.ts';
import { BUILT_COMMAND, sandbox } from '../support/sandbox.ts';

const runHook = (box, options = {}) =>
  box.run(['hook', 'session-start'], { input: '{"source":"startup"}', ...options });

/** The hook in this process, on a clock that stands still unless `host` says otherwise. */
async function noteFrom({ env, home }, host = {}) {
  const probe = async (drives) => drives.map(({ letter }) => ({ letter }));
  const fullHost = { files: fs, probe, now: () => 0, readInput: async () => '', ...host };
  return (await sessionStart({ env, cwd: home, platform: process.platform }, fullHost)).message;
}

function incident() {
  const box = sandbox();
  box.mkdir('D:/worktrees');
  box.mkdir('D:/app');
  box.git('D:/app', 'init');
  box.git('D:/app', 'commit', '--allow-empty', '-m', 'Start');
  box.git('D:/app', 'worktree', 'add', '--detach', box.at('D:/d/worktrees/measure'));
  return box;
}

test('is silent when the drives are clean', () => {
  expect(runHook(sandbox())).toMatchObject({ status: 0, stdout: '', stderr: '' });
});

test.skipIf(process.platform === 'win32')('is silent on another OS, whatever the config holds', () => {
  const box = sandbox();
  box.config('{');
  expect(runHook(box, { env: { DRIVE_ROOT_LITTER_MOUNT_ROOT: '' } })).toMatchObject({ status: 0, stdout: '' });
});

test('tells the person and the model of a registered worktree, without git', () => {
  const { status, json } = runHook(incident(), { env: { PATH: '' } });
  const note = `drive-litter found 1 item that an unconverted path may have left at a drive root:
- "D:\\d": phantom of D:\\, 1 file.
  It holds 1 registered git worktree ("D:\\d\\worktrees\\measure"), which must be deregistered before anything is removed.
  A plan for a clean-up that can be undone: drive-litter clean D:/d
Such a folder can hold the only copy of someone's work, so deleting it by hand is unsafe.
The full report, which changes nothing: drive-litter scan`;
  expect([status, json()]).toEqual([
    0,
    { systemMessage: note, hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: note } },
  ]);
});

test('tells a locked worktree from a repository', async () => {
  const box = incident();
  box.git('D:/app', 'worktree', 'lock', box.at('D:/d/worktrees/measure'));
  box.git('D:/d', 'init', 'clone');
  expect(await noteFrom(box)).toMatch(/1 registered git worktree.*\n.*1 git checkout \("D:\\d\\clone"\) for a person/);
});

test('passes over what is ignored, and a doubtful folder that holds the session', () => {
  const box = sandbox();
  box.write('C:/tmp/x');
  box.write('D:/c/work/repo/x');
  const env = { DRIVE_ROOT_LITTER_IGNORE_SINKS: 'tmp' };
  expect(runHook(box, { env, input: JSON.stringify({ cwd: 'D:\\c\\work\\repo' }) }).stdout).toBe('');
  expect(runHook(box, { env, input: 'not JSON' }).json().systemMessage).toContain('"D:\\c": possible phantom of C:\\');
});

test('says first that the session starts inside a phantom, and offers no clean that would be refused', async () => {
  const box = incident();
  box.write('C:/tmp/x');
  const note = await noteFrom(box, { readInput: async () => JSON.stringify({ cwd: 'D:\\d\\worktrees\\measure' }) });
  expect(note).toMatch(/^This session starts inside "D:\\d", a phantom of D:/);
  expect(note).not.toContain('clean D:/d');
});

test('names a drive that may have no media only once', () => {
  const box = sandbox('cde');
  box.mark('E:/', 'noMedia');
  expect([runHook(box).json().systemMessage, runHook(box).stdout]).toEqual([expect.stringContaining('"E:\\"'), '']);
});

test('does not wait for input that never ends', async () => {
  const box = incident();
  const child = spawn(process.execPath, [BUILT_COMMAND, 'hook', 'session-start'], { env: box.env });
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test('reports a broken config or mount root, and still exits 0', () => {
  const box = sandbox();
  const missing = runHook(box, { env: { DRIVE_ROOT_LITTER_MOUNT_ROOT: box.at('C:/nowhere') } });
  expect([missing.status, missing.json().systemMessage]).toEqual([
    0,
    expect.stringMatching(/did not check the drives.*nowhere/),
  ]);
  box.config({ ignroe: [] });
  const broken = runHook(box);
  expect([broken.status, broken.json().systemMessage]).toEqual([
    0,
    expect.stringMatching(/did not check the drives.*ignroe/),
  ]);
});

test('names a drive that does not answer, and one that cannot be read', async () => {
  const list = (root, done) => {
    if (root.endsWith('c')) done(null);
    if (root.endsWith('e')) done(Object.assign(new Error('EIO: i/o error, scandir'), { code: 'EIO' }));
  };
  expect(await noteFrom(sandbox('cde'), { probe: probeOnThreads(1, list) })).toContain(
    'not known to be clean:\n- "D:\\": it did not answer in time\n- "E:\\": i/o error (EIO)',
  );
});

test('stops walking at the budget, says so, and still reads a small tree', async () => {
  const box = sandbox();
  for (let index = 0; index < 300; index++) box.write(`C:/c/${index}`);
  box.write('D:/d/x');
  const times = [0];
  const note = await noteFrom(box, { now: () => times.pop() ?? 900 });
  expect(note).toContain('at least 256 files.\n  Not all of it was read, and the rest may hold a worktree.');
  expect(note).toContain('"D:\\d": possible phantom of D:\\, 1 file.');
  expect(note).toContain('stopped at its one-second budget');
});

test('leaves to a person the checkouts that it had no time to read', async () => {
  const times = [0];
  const note = await noteFrom(incident(), { now: () => times.pop() ?? 1000 });
  expect(note).toMatch(/phantom of D:.*1 git checkout .* for a person to review.*one-second budget/s);
});

test.skipIf(process.platform === 'win32')('caps names from disk, and keeps them inside their quotes', async () => {
  const box = sandbox('cdef');
  for (const drive of 'CDEF') {
    for (const name of 'cdef') {
      for (const index of [1, 2, 3]) box.mkdir(`${drive}:/${name}/"\n\x1b[2J${'x'.repeat(200)}${index}/.git`);
    }
  }
  const note = await noteFrom(box);
  expect(note).toMatch(/3 git checkouts \("C:\\c\\<U\+0022><U\+000A><U\+001B>\[2Jx{68}…", "[^"]+", …\)/);
  expect(note).toContain('- and 8 more');
  expect(note.length).toBeLessThan(5000);
});
