import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { snapshot } from '../support/snapshot.ts';
import { FILE_SYSTEMS, realDrives } from './drives.ts';

const APPLY = ['--apply', '--yes'];

/** A phantom with an only copy, an empty file, a worktree with unsaved work and, on NTFS, a junction out of it. */
async function staged(fileSystem, others = {}) {
  const box = realDrives({ d: fileSystem, ...others });
  for (const folder of ['D:/wt', 'D:/work']) box.mkdir(folder);
  box.write('D:/outside/keep.txt', 'precious');
  box.write('D:/d/work/Née.txt', 'only');
  box.write('D:/d/work/empty');
  box.write('D:/repo/a.txt', 'a');
  for (const args of ['init -b main', 'add .', 'commit -m a']) box.git('D:/repo', ...args.split(' '));
  box.git('D:/repo', 'worktree', 'add', box.at('D:/d/wt/a'));
  box.write('D:/d/wt/a/untracked.txt', 'b');
  if (fileSystem !== 'exFAT') box.junction('D:/d/work/link', 'D:\\outside');
  await box.replug();

  async function succeed(...args) {
    const { status, stdout, stderr } = box.run(...args, ...APPLY);
    expect(status, stdout + stderr).toBe(0);
    await box.replug();
  }
  const state = () => ({
    litter: snapshot(box.at('D:/d')),
    outside: snapshot(box.at('D:/outside')),
    status: box.git('D:/d/wt/a', 'status', '--porcelain', '--branch'),
    worktrees: box.git('D:/repo', 'worktree', 'list', '--porcelain'),
  });
  return { box, succeed, state };
}

describe.each(Object.keys(FILE_SYSTEMS))('on %s', (fileSystem) => {
  test('a clean and a rescue, within the drive and off it, are undone after it was unplugged', async () => {
    const { box, succeed, state } = await staged(fileSystem);
    const before = state();
    if (fileSystem !== 'exFAT') expect(lstatSync(box.at('D:/d/work/link')).isSymbolicLink()).toBe(true);

    for (const [verb, ...options] of [['clean'], ['rescue'], ['rescue', '--to', 'C:/saved']]) {
      await succeed(verb, 'D:/d', ...options);
      expect(existsSync(box.at('D:/d'))).toBe(false);
      await succeed('undo');
      expect(state()).toEqual(before);
    }
  });

  test('a purge keeps the only copies until it is told otherwise, and never follows the junction', async () => {
    const { box, succeed } = await staged(fileSystem);
    const held = () => Object.keys(snapshot(box.at('D:'))).filter((path) => /\/(née|untracked)\.txt$/i.test(path));
    await succeed('clean', 'D:/d');

    expect(box.run('purge', '--older-than', '0s', ...APPLY).status).toBe(1);
    expect(held()).toHaveLength(2);
    await succeed('purge', '--older-than', '0s', '--discard-work');
    expect(held()).toEqual([]);
    expect(readFileSync(box.at('D:/outside/keep.txt'), 'utf8')).toBe('precious');
  });
});

test('a rescue to exFAT, which has no links, names the junction and moves nothing', async () => {
  const { box, state } = await staged('NTFS', { e: 'exFAT' });
  const before = state();
  const { status, stdout, stderr } = box.run('rescue', 'D:/d', '--to', 'E:/saved', ...APPLY);
  expect([status === 0, stdout + stderr]).toEqual([false, expect.stringContaining('D:\\d\\work\\link')]);
  expect(state()).toEqual(before);
});

test('a worktree that is registered in another letter case is still registered', async () => {
  const { box } = await staged('NTFS that ignores case');
  box.write('D:/repo/.git/worktrees/a/gitdir', `${box.at('D:/D/WT/A/.git')}\n`);
  box.write('D:/d/wt/a/.git', `gitdir: ${box.at('D:/REPO/.git/Worktrees/A')}\n`);
  expect(box.run('scan', 'D:/d').stdout).toContain('registered worktree of D:\\repo');
  for (const folder of ['D:/repo', 'D:/Repo', 'D:/'])
    expect(box.run('worktrees', folder, '--json').json().worktrees, folder).toMatchObject([{ state: 'registered' }]);
  for (const args of [['clean', 'D:/d'], ['undo']]) expect(box.run(...args, ...APPLY).status).toBe(0);
});
