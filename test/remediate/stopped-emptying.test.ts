// Taking plain files out of the quarantine for good can be stopped anywhere, and then finished with no flag.
import { existsSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { disk } from '../../src/host/disk.ts';
import { UserError } from '../../src/host/errors.ts';
import { DONE, only, openCore, purgeUntil } from '../support/core.ts';
import { watchChanges } from '../support/faults.cjs';
import { CACHE_TAG, incident, makeRepository, PARENT, TREE } from '../support/incident.ts';
import { saveDrives } from '../support/recovery.ts';
import { firstStep, STRIDE } from '../support/sampling.ts';
import { preloading, sandbox } from '../support/sandbox.ts';
import { snapshot } from '../support/snapshot.ts';

const CACHE = { 'D:/d/target/CACHEDIR.TAG': CACHE_TAG, 'D:/d/target/a/one': '1', 'D:/d/target/z/two': '2' };
const NOTES = { 'D:/d/notes/one.md': 'one', 'D:/d/notes/deep/two.md': 'two' };
const BOTH = { ...CACHE, ...NOTES };

const purge = (...paths) => ({
  args: ['purge', '--older-than', '0s', ...paths],
  perform: (core) => core.purgeSafely(paths),
});
const undoTo = (to) => ({ args: ['undo', 'D:/d/notes', '--to', to], perform: (core) => core.undo(['D:/d/notes'], to) });
const notesIn = (to) => ({ [`${to}/notes/one.md`]: 'one', [`${to}/notes/deep/two.md`]: 'two' });

/** `ending` is what the drives hold once the command is finished, the spare rest purged and the remainder undone. */
const CASES = [
  { title: 'a purge of a cache', files: CACHE, cleaned: 'D:/d', ...purge(), ending: {} },
  { title: 'a purge of a cache beside an only copy', files: BOTH, cleaned: 'D:/d/*', ...purge(), ending: NOTES },
  { title: 'a purge of a part', files: BOTH, cleaned: 'D:/d', ...purge('D:/d/target'), ending: NOTES },
  { title: 'undo --to', files: BOTH, cleaned: 'D:/d/*', ...undoTo('D:/out'), ending: notesIn('D:/out') },
  { title: 'undo --to another drive', files: BOTH, cleaned: 'D:/d', ...undoTo('C:/out'), ending: notesIn('C:/out') },
];

test('a purge that was stopped keeps a file whose twin has gone since', async () => {
  const box = sandbox();
  for (const [path, content] of Object.entries(CACHE)) box.write(path, content);
  for (const name of ['.package-lock.json', 'x/package.json', 'x/z.js']) box.write(`D:/d/node_modules/${name}`, '{}');
  for (const path of ['D:/d/z.md', 'D:/z.md']) box.write(path, 'same');
  const core = await openCore(box);
  await core.clean(['D:/d']);
  await purgeUntil(box, /z\.(js|md)$/);
  rmSync(box.at('D:/z.md'));
  expect(await core.purgeSafely()).toEqual(only('refused', 'no second copy was found of 1 file'));
  box.write('D:/z.md', 'same');
  expect(await core.purgeSafely()).toEqual(DONE);
});

test.each([
  ['a worktree', `${TREE}/.env`, `${PARENT}/.env`, (core) => core.clean(['D:/d'])],
  ['a rescue across drives', 'C:/d/notes/.env', 'D:/notes/.env', (core) => core.rescue(['C:/d'])],
])('a stopped purge of %s keeps a file whose twin has changed since', async (_, file, twin, setAside) => {
  const box = incident();
  box.write(file, 'KEY=1');
  const core = await openCore(box);
  await setAside(core);
  box.write(twin, 'KEY=1');
  expect(await purgeUntil(box, /\.env$/)).toMatchObject([{ outcome: 'failed' }]);
  await expect(core.undo([file])).rejects.toThrow('is partly purged');
  box.write(twin, 'KEY=2');
  expect(await core.purgeSafely()).toEqual(only('refused', 'no second copy was found of 1 file'));
  box.write(twin, 'KEY=1');
  expect(await core.purgeSafely()).toEqual(DONE);
});

test('a stopped purge of a rescued repository is finished with no flag, though git has rewritten the copy', async () => {
  const box = sandbox();
  makeRepository(box, 'C:/d/app');
  const core = await openCore(box);
  await core.rescue(['C:/d']);
  box.git('D:/app', 'gc');
  expect(await purgeUntil(box, /objects.[0-9a-f]{2}.\w+$/)).toMatchObject([{ outcome: 'failed' }]);
  expect(await core.purgeSafely()).toEqual(DONE);
});

const unlessAbsent = (error) =>
  error instanceof UserError && /holds/.test(error.message) ? [] : Promise.reject(error);

describe.each(CASES)('$title recovers', ({ title, files, cleaned, args, perform, ending }) => {
  async function recover(first: number, stride: number, stopAt) {
    const [box, expected] = [sandbox(), sandbox()];
    for (const [path, content] of Object.entries(files)) box.write(path, content);
    for (const [path, content] of Object.entries(ending)) expected.write(path, content);
    const core = await openCore(box);
    await core.clean([cleaned]);
    const restoreDrives = saveDrives(box);

    for (let step = first; ; step += stride) {
      restoreDrives();
      const wasStopped = await stopAt(step, box);
      await perform(core).catch(unlessAbsent);
      // The rest of a tree is spare only once a half-deleted part has left it.
      for (const _ of [1, 2]) await core.purgeSafely();
      expect(
        (await core.undo()).filter(({ outcome }) => outcome !== 'done'),
        `step ${step}`,
      ).toEqual([]);
      expect(snapshot(box.mountRoot), `step ${step}`).toEqual(snapshot(expected.mountRoot));
      expect(existsSync(box.at('D:/.drive-litter'))).toBe(false);
      if (!wasStopped) return expect(step).toBeGreaterThan(5);
    }
  }

  test('from a disk that fails at any step', () =>
    recover(1, 1, async (failingStep, box) => {
      let step = 0;
      const fail = () => {
        if (++step >= failingStep) throw Object.assign(new Error('EIO: i/o error, write'), { code: 'EIO' });
      };
      const outcomes = await perform(await openCore(box, { disk: { ...disk, ...watchChanges(disk, fail) } }));
      if (step >= failingStep) expect(JSON.stringify(outcomes), `step ${failingStep}`).toContain('i/o error');
      return step >= failingStep;
    }));

  test.skipIf(process.platform === 'win32')('from SIGKILL at any step', () =>
    recover(firstStep(title), STRIDE, (step, box) => {
      const env = { NODE_OPTIONS: preloading(resolve('test/support/faults.cjs')), STOP_AT_STEP: String(step) };
      return box.run([...args, '--apply', '--yes'], { env }).status === null;
    }),
  );
});
