import { rmdirSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { diskReader } from '../../src/host/file-system.ts';
import { watchFolder } from '../../src/host/folder-watch.ts';
import { createGit } from '../../src/host/git.ts';
import { openMachine } from '../../src/scan/machine.ts';
import { watchRun } from '../../src/trace/watch/watch.ts';
import { sandbox } from '../support/sandbox.ts';

const watch = vi.hoisted(() => vi.fn());
vi.mock('node:fs', async (original) => ({ ...(await original()), watch }));

const silentWatcher = { on: () => silentWatcher, close() {} };

async function watchDuring(work: (box: ReturnType<typeof sandbox>) => void, answering = ['D']) {
  const box = sandbox('d');
  const probe = async () => answering.map((letter) => ({ letter }));
  const machine = await openMachine({ env: box.env, cwd: box.home, platform: process.platform }, diskReader, probe);
  return watchRun({ machine, git: createGit(box.env) }, watchFolder, async () => {
    await new Promise((resolve) => setTimeout(resolve, 20));
    work(box);
    return { exitCode: 0, signal: null };
  });
}

test('a drive that refuses a watcher is named, and what stays on it is still found', async () => {
  watch.mockImplementation(() => {
    throw Object.assign(new Error('ENOSPC'), { code: 'ENOSPC' });
  });
  const result = await watchDuring((box) => ['D:/d/x', 'D:/work/x'].forEach((path) => box.write(path)));
  expect(result).toMatchObject({
    litter: [{ candidate: { path: 'D:\\d' } }],
    newFolders: [{ path: 'D:\\work' }],
    unwatched: [{ path: 'D:\\', reason: "the system's limit on file watchers is reached" }],
  });
});

test('a file system that accepts a watcher and never calls it is found out', async () => {
  watch.mockImplementation(() => silentWatcher);
  const result = await watchDuring((box) => {
    box.mkdir('D:/d');
    rmdirSync(box.at('D:/d'));
  });
  expect(result).toMatchObject({
    status: 'incomplete',
    unwatched: [{ reason: expect.stringContaining('did not report') }],
  });
});

test('lost events make the watch incomplete', async () => {
  watch.mockImplementation(() => silentWatcher);
  const result = await watchDuring(() => watch.mock.lastCall[1]('change', null));
  expect(result).toMatchObject({ status: 'incomplete', unwatched: [{ reason: expect.stringContaining('faster') }] });
});

test('a drive that does not answer is named and never touched', async () => {
  watch.mockClear();
  const result = await watchDuring(() => {}, []);
  expect(result).toMatchObject({
    status: 'incomplete',
    unwatched: [{ path: 'D:\\', reason: 'it did not answer in time' }],
  });
  expect(watch).not.toHaveBeenCalled();
});
