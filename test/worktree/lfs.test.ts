// The files are written as git-lfs writes them, so that it need not be installed.
import { createHash } from 'node:crypto';
import { chmodSync, existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DONE, openCore } from '../support/core.ts';
import { commitFile, incident, PARENT, remove, TREE } from '../support/incident.ts';

const MERGED = [{ action: 'clean-merged', paths: ['D:/d'], olderThanMs: 0 }];
const ID = createHash('sha256').update('large').digest('hex');
const POINTER = `version https://git-lfs.github.com/spec/v1\noid sha256:${ID}\nsize 5\n`;
const storedIn = (folder = `${PARENT}/.git/lfs`) => `${folder}/objects/${ID.slice(0, 2)}/${ID.slice(2, 4)}/${ID}`;

/** The index has not seen the file since it got its content, so git has to read it. */
async function finishedWorktree() {
  const box = incident();
  commitFile(box, TREE, '.gitattributes', '*.bin filter=lfs -text\n');
  commitFile(box, TREE, 'large.bin', POINTER);
  box.git(PARENT, 'merge', 'feature');
  box.git(PARENT, 'config', 'filter.lfs.clean', 'git-lfs clean -- %f');
  box.write(`${TREE}/large.bin`, 'large');
  box.write(storedIn(), 'large');
  return { box, core: await openCore(box) };
}

test.each(
  Object.entries({
    'that git has to read': () => {},
    'under skip-worktree': (box) => box.git(TREE, 'update-index', '--skip-worktree', 'large.bin'),
    'in a store elsewhere'(box) {
      remove(box, `${PARENT}/.git/lfs`);
      box.git(PARENT, 'config', 'lfs.storage', box.at('D:/store'));
      box.write(storedIn('D:/store'), 'large');
    },
  }),
)('an unedited file %s goes with no flag', async (_, make) => {
  const { box, core } = await finishedWorktree();
  make(box);
  expect(await core.carryOut(await core.plan(MERGED))).toEqual(DONE);
  expect(await core.purge(false)).toEqual(DONE);
});

test.each(
  Object.entries({
    'was edited': (box) => box.write(`${TREE}/large.bin`, 'LARGE'),
    'is not in the store': (box) => remove(box, storedIn()),
    ...(process.platform !== 'win32' && {
      'was made executable': (box) => chmodSync(box.at(`${TREE}/large.bin`), 0o755),
    }),
  }),
)('a file that %s keeps its worktree', async (_, make) => {
  const { box, core } = await finishedWorktree();
  make(box);
  expect((await core.plan(MERGED)).items).toEqual([]);
  await core.clean([TREE]);
  expect(await core.purge(false)).toMatchObject([{ outcome: 'refused' }]);
});

test('pruned content that a new branch needs is back in the store after a purge', async () => {
  const box = incident();
  box.git(TREE, 'checkout', '--detach');
  box.write(storedIn(), 'large');
  const head = commitFile(box, TREE, 'large.bin', POINTER);
  const core = await openCore(box);
  await core.clean([TREE]);
  remove(box, storedIn());
  box.git(PARENT, 'branch', 'saved', head);
  expect(await core.purge(false)).toEqual(DONE);
  expect(existsSync(box.at(storedIn()))).toBe(true);
});
