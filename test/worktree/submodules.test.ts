import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DONE, openCore, purgeUntil } from '../support/core.ts';
import { ADMIN, addWorktree, commitFile, makeRepository, PARENT, remove } from '../support/incident.ts';
import { sandbox } from '../support/sandbox.ts';
import { drivesSnapshot } from '../support/snapshot.ts';

const TREE = 'D:/wt/a';
const SUB = `${TREE}/libs/sub`;
const MODULE = `${ADMIN}/modules/libs/sub`;
const MERGED = [{ action: 'clean-merged', paths: ['D:/wt'], olderThanMs: 0 }];

/** A finished worktree whose submodule, and the one inside that, are checked out and unchanged. */
async function withSubmodules() {
  const box = sandbox();
  const submodule = (folder, ...args) => box.git(folder, '-c', 'protocol.file.allow=always', 'submodule', ...args);
  for (const folder of [PARENT, 'D:/repos/library', 'D:/repos/inner']) makeRepository(box, folder);
  commitFile(box, 'D:/repos/library', 'dist/own.txt');
  for (const [folder, source, path] of [
    ['D:/repos/library', 'D:/repos/inner', 'inner'],
    [PARENT, 'D:/repos/library', 'libs/sub'],
  ] as const) {
    submodule(folder, 'add', box.at(source), path);
    box.git(folder, 'commit', '-m', 'Add a submodule');
  }
  addWorktree(box, TREE, '-b', 'feature');
  for (const folder of [PARENT, TREE]) submodule(folder, 'update', '--init', '--recursive');
  box.config({ disposable: ['dist/'] });
  return { box, core: await openCore(box) };
}

test('a worktree with unchanged submodules is removable, comes back, and is purged with no flag', async () => {
  const { box, core } = await withSubmodules();
  // Its twin is no longer the same, so the commit has to vouch for it.
  box.write(`${PARENT}/libs/sub/dist/own.txt`, 'edited in the main checkout');
  box.write(`${PARENT}/libs/sub/a.txt`, 'edited in the main checkout');
  const before = drivesSnapshot(box);
  expect(await core.carryOut(await core.plan(MERGED))).toEqual(DONE);
  await core.undo();
  expect(drivesSnapshot(box)).toEqual(before);
  expect(await core.carryOut(await core.plan(MERGED))).toEqual(DONE);
  expect(await core.purge(false)).toEqual(DONE);
  expect([TREE, `${PARENT}/libs/sub/inner/a.txt`].map((path) => existsSync(box.at(path)))).toEqual([false, true]);
});

test.each(
  Object.entries({
    'was collected': (box) => box.git(SUB, 'gc'),
    'has a branch that tracks another': (box) => box.git(SUB, 'branch', '--track', 'fix', 'origin/main'),
    'the main checkout has moved': (box) => box.git(PARENT, 'mv', 'libs/sub', 'libs/moved'),
    'the main checkout has deinitialised': (box) => box.git(PARENT, 'submodule', 'deinit', '--all'),
    'the main checkout has dropped': (box) => box.git(PARENT, 'rm', 'libs/sub'),
  }),
)('a submodule that %s goes with no flag', async (_, make) => {
  const { box, core } = await withSubmodules();
  make(box);
  expect(await core.carryOut(await core.plan(MERGED))).toEqual(DONE);
  expect(await core.purge(false)).toEqual(DONE);
});

test('a purge that stops inside a submodule is finished with no flag', async () => {
  const { box, core } = await withSubmodules();
  box.git(PARENT, 'submodule', 'deinit', '--all');
  await core.carryOut(await core.plan(MERGED));
  expect(await purgeUntil(box, /own\.txt$/)).toMatchObject([{ outcome: 'failed' }]);
  expect(await core.purge(false)).toEqual(DONE);
});

test.each(
  Object.entries({
    'an edit under a disposable name': (box) => box.write(`${SUB}/dist/own.txt`, 'edited'),
    'an ignored file': (box) => box.write(`${SUB}/inner/.env`, 'KEY=1'),
    'another commit checked out': (box) => box.git(SUB, 'checkout', 'HEAD~'),
    'a commit that was reset away'(box) {
      commitFile(box, `${SUB}/inner`, 'draft.txt');
      box.git(`${SUB}/inner`, 'reset', '--hard', 'HEAD~');
    },
    'a hook': (box) => box.write(`${MODULE}/hooks/pre-push`, 'mine'),
    'a setting': (box) => box.git(SUB, 'remote', 'add', 'fork', 'https://example.com/fork'),
    "a branch's description": (box) => box.git(SUB, 'config', 'branch.fix.description', 'Why it is so'),
    'a worktree of its own in the quarantine'(box, core) {
      box.git(SUB, 'worktree', 'add', '--detach', box.at('D:/trial'));
      box.write('D:/trial/notes.txt', 'notes');
      return core.plan([{ action: 'clean-worktree', paths: ['D:/trial'] }]).then((plan) => core.carryOut(plan));
    },
    'no copy in the main checkout'(box) {
      box.git(PARENT, 'submodule', 'deinit', '--all');
      remove(box, `${PARENT}/.git/modules`);
    },
    'a copy that borrows from it': (box) =>
      box.write(`${PARENT}/.git/modules/libs/sub/objects/info/alternates`, box.at(`${MODULE}/objects`)),
  }),
)('a submodule with %s keeps its worktree, in the quarantine too', async (_, make) => {
  const { box, core } = await withSubmodules();
  await make(box, core);
  expect((await core.plan(MERGED)).items).toEqual([]);
  expect(await core.carryOut(await core.plan([{ action: 'clean-worktree', paths: [TREE] }]))).toEqual(DONE);
  expect(new Set((await core.purge(false)).map(({ outcome }) => outcome))).toEqual(new Set(['refused']));
});
