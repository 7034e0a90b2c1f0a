import { existsSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { createGit } from '../../src/host/git.ts';
import { ADMIN, addWorktree, commitFile, incident, KINDS_OF_WORK, PARENT, remove, TREE } from '../support/incident.ts';
import { expectSoundRepository, gitState, pruneAndCollect, snapshot } from '../support/snapshot.ts';
import { DONE, only, openCore } from '../support/core.ts';

async function cleaned(make: (box, tree) => unknown = () => undefined) {
  const box = incident();
  commitFile(box, TREE, 'mine.txt');
  make(box, TREE);
  const [head, state] = [box.git(TREE, 'rev-parse', 'HEAD'), gitState(box, TREE)];
  const host = await openCore(box);
  expect(await host.clean(['D:/d'])).toEqual(DONE);
  return { box, host, head, state };
}

function moveBranch(box) {
  box.git(PARENT, 'checkout', 'feature');
  const theirs = commitFile(box, PARENT, 'theirs.txt');
  box.git(PARENT, 'checkout', 'main');
  return theirs;
}

describe('when the branch', () => {
  test.each([
    ['has moved', moveBranch],
    ['is checked out elsewhere', (box) => box.git(PARENT, 'checkout', 'feature')],
    [
      'cannot be created again',
      (box) => {
        box.git(PARENT, 'branch', '-D', 'feature');
        box.git(PARENT, 'branch', 'feature/other');
      },
    ],
  ])('%s, the worktree is detached where it was', async (reason, meanwhile) => {
    const { box, host, head } = await cleaned();
    meanwhile(box);
    const branches = box.git(PARENT, 'for-each-ref', 'refs/heads');
    expect(await host.undo()).toEqual(only('done', reason));
    expect(box.git(TREE, 'status', '--porcelain=v2', '--branch')).toBe(
      `# branch.oid ${head}\n# branch.head (detached)`,
    );
    expect(box.git(PARENT, 'for-each-ref', 'refs/heads')).toBe(branches);
  });

  test('was deleted and collected, it is created again', async () => {
    const { box, host, state } = await cleaned();
    box.git(PARENT, 'branch', '-D', 'feature');
    pruneAndCollect(box);
    expect(await host.undo()).toEqual(only('done', 'created again'));
    expect(gitState(box, TREE)).toEqual(state);
  });

  test('has moved under a paused rebase, aborting that keeps the other work', async () => {
    const { box, host } = await cleaned(KINDS_OF_WORK['a paused rebase with an autostash'].make);
    const theirs = moveBranch(box);
    expect(await host.undo()).toEqual(only('done', 'paused rebase'));
    box.git(TREE, 'rebase', '--abort');
    expect(box.git(PARENT, 'rev-parse', 'feature')).toBe(theirs);
    expect(readFileSync(box.at(`${TREE}/lib/b.txt`), 'utf8')).toBe('only in the autostash\n');
  });
});

test('a reused admin name is left to its new owner, and the submodule follows the free one', async () => {
  const { box, host, state } = await cleaned(KINDS_OF_WORK['a submodule with a commit of its own'].make);
  addWorktree(box, 'D:/wt/a');
  const newcomer = snapshot(box.at(ADMIN));
  expect(await host.undo()).toEqual(DONE);
  expect(gitState(box, TREE)).toEqual(state);
  expect(box.git(`${TREE}/sub`, 'rev-parse', '--absolute-git-dir')).toContain('worktrees/a1/modules/sub');
  expect([snapshot(box.at(ADMIN)), existsSync(box.at(`${ADMIN}1/locked`))]).toEqual([newcomer, false]);
  expectSoundRepository(box);
});

test("a link keeps another OS's spelling when its admin dir is renamed", async () => {
  const box = incident();
  box.write(`${TREE}/.git`, 'gitdir: /mnt/d/repos/app/.git/worktrees/a\r\n');
  const host = await openCore(box);
  await host.clean(['D:/d']);
  addWorktree(box, 'D:/wt/a');
  await host.undo();
  expect(readFileSync(box.at(`${TREE}/.git`), 'utf8')).toBe('gitdir: /mnt/d/repos/app/.git/worktrees/a1\r\n');
});

test('a path that exists again is not overwritten, and the run waits', async () => {
  const { box, host, state } = await cleaned();
  box.write(`${TREE}/a.txt`, 'newer litter');
  const before = snapshot(box.mountRoot);
  expect(await host.undo()).toEqual(only('refused', 'exists again'));
  expect(snapshot(box.mountRoot)).toEqual(before);
  remove(box, 'D:/d');
  expect(await host.undo()).toEqual(DONE);
  expect(gitState(box, TREE)).toEqual(state);
});

test('a vanished parent changes nothing, and undo works once it is back', async () => {
  const { box, host } = await cleaned();
  renameSync(box.at(PARENT), box.at('D:/repos/away'));
  expect(await host.undo()).toEqual(only('refused', 'D:\\repos\\app is gone'));
  expect(await host.purge(false)).toEqual(only('refused', 'may be the only copy'));
  renameSync(box.at('D:/repos/away'), box.at(PARENT));
  expect(await host.undo()).toEqual(DONE);
});

test('a commit made just before the move is kept too, and stays on its branch', async () => {
  const box = incident();
  const git = createGit(box.env);
  let late = '';
  const committingOnce = async (args, call) => {
    const output = await git(args, call);
    if (args[0] === 'pack-objects') late ||= commitFile(box, TREE, 'late.txt');
    return output;
  };
  const host = await openCore(box, { git: committingOnce });
  await host.clean(['D:/d']);
  box.git(PARENT, 'branch', '-D', 'feature');
  pruneAndCollect(box);
  expect(await host.undo()).toEqual(only('done', 'created again'));
  expect([box.git(TREE, 'rev-parse', 'feature'), box.git(TREE, 'status', '--porcelain')]).toEqual([late, '']);
});

test.each<[string, (box) => unknown]>([
  ['a link to the real drive', (box) => symlinkSync(box.at('D:/'), box.at('D:/d'), 'junction')],
  ['a file', (box) => box.write('D:/d')],
])('nothing is restored through %s that took the place of the phantom', async (_, block) => {
  const box = incident();
  const host = await openCore(box);
  await host.clean([TREE]);
  block(box);
  const before = snapshot(box.mountRoot);
  expect(await host.undo()).toEqual(only('refused', 'D:\\d is a link or a file now'));
  expect(snapshot(box.mountRoot)).toEqual(before);
});
