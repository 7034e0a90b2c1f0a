import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DONE, only, openCore } from '../support/core.ts';
import {
  addWorktree,
  commitFile,
  incident,
  KINDS_OF_WORK,
  makeRepository,
  PARENT,
  remove,
  TREE,
  tryGit,
} from '../support/incident.ts';
import { sandbox } from '../support/sandbox.ts';
import { expectSoundRepository, gitState, pruneAndCollect, snapshot } from '../support/snapshot.ts';

function forgetEverything(box, folder = PARENT) {
  box.git(folder, 'reflog', 'expire', '--expire=now', '--all');
  pruneAndCollect(box, folder);
}

test('a mirror push after a clean publishes nothing new, and undo still brings it all back', async () => {
  const box = incident();
  box.git(TREE, 'checkout', '--detach');
  const secret = commitFile(box, TREE, 'secret.txt', 'KEY=1\n');
  box.git(TREE, 'reset', '--hard', 'HEAD~1');
  KINDS_OF_WORK['a staged file that was edited again'].make(box, TREE);
  const state = gitState(box, TREE);
  const objects = snapshot(box.at(`${PARENT}/.git/objects`));
  const published = () => {
    box.git(PARENT, 'push', '--mirror', box.at('D:/mirror.git'));
    return box.git('D:/mirror.git', 'rev-list', '--objects', '--all');
  };
  box.git('D:/', 'init', '--bare', 'mirror.git');
  const before = published();

  const core = await openCore(box);
  expect(await core.clean([TREE])).toEqual(DONE);
  expect([published(), snapshot(box.at(`${PARENT}/.git/objects`))]).toEqual([before, objects]);
  forgetEverything(box);
  expect(tryGit(box, PARENT, 'cat-file', '-e', secret).status).not.toBe(0);

  expect(await core.undo()).toEqual(DONE);
  expect(gitState(box, TREE)).toEqual(state);
  expectSoundRepository(box);
});

describe('in a mirror', () => {
  const MIRROR = 'D:/repos/mirror.git';

  async function cleanedInMirror() {
    const box = sandbox();
    makeRepository(box);
    commitFile(box, PARENT, 'base.txt');
    box.git(PARENT, 'checkout', '-b', 'below');
    commitFile(box, PARENT, 'below.txt');
    box.git(PARENT, 'checkout', 'main');
    box.git(PARENT, 'clone', '--mirror', '--no-local', '.', box.at(MIRROR));
    box.git(MIRROR, 'worktree', 'add', '-b', 'feature', box.at(TREE), 'below');
    const head = commitFile(box, TREE, 'mine.txt');
    const core = await openCore(box);
    expect(await core.clean([TREE])).toEqual(DONE);
    box.git(PARENT, 'branch', '-D', 'below');
    const fetchAndForget = () => {
      box.git(MIRROR, 'fetch', '--prune');
      forgetEverything(box, MIRROR);
    };
    return { box, core, head, fetchAndForget };
  }

  test('undo survives a pruning fetch that takes its branch and the one that it was built on', async () => {
    const { box, core, head, fetchAndForget } = await cleanedInMirror();
    fetchAndForget();
    expect(await core.undo()).toEqual(only('done', 'created again'));
    expect([box.git(TREE, 'rev-parse', 'HEAD'), box.git(TREE, 'status', '--porcelain')]).toEqual([head, '']);
    expectSoundRepository(box, MIRROR);
  });

  test('undo waits, and the parent stays sound, while history that the default branch had is gone', async () => {
    const { box, core, head, fetchAndForget } = await cleanedInMirror();
    const base = box.git(PARENT, 'rev-parse', 'main');
    box.git(PARENT, 'reset', '--hard', 'HEAD~1');
    fetchAndForget();
    expect(await core.undo()).toEqual(only('refused', 'git cannot find all the history'));
    expect(await core.purge(false)).toEqual(only('refused', ''));
    expectSoundRepository(box, MIRROR);

    box.git(PARENT, 'branch', 'old', base);
    fetchAndForget();
    expect(await core.undo()).toEqual(only('done', 'created again'));
    expect(box.git(TREE, 'rev-parse', 'HEAD')).toBe(head);
  });
});

test('undo waits if the packs are gone and the commits were collected', async () => {
  const box = incident();
  commitFile(box, TREE, 'mine.txt');
  const core = await openCore(box);
  await core.clean([TREE]);
  remove(box, `${PARENT}/.git/drive-litter/${core.runs()[0].runId}-1/drive-litter-objects/pack`);
  box.git(PARENT, 'branch', '-D', 'feature');
  forgetEverything(box);
  expect(await core.undo()).toEqual(only('refused', 'git cannot find all the history'));
  expectSoundRepository(box);
});

test('purge sees the commits and staged files that only the packs still hold', async () => {
  const box = incident();
  commitFile(box, TREE, 'passing.txt');
  box.git(TREE, 'revert', '--no-edit', 'HEAD');
  const core = await openCore(box);
  await core.clean([TREE]);
  box.git(PARENT, 'branch', '-D', 'feature');
  forgetEverything(box);
  expect(await core.purge(false)).toEqual(only('refused', 'commits'));
});

test('a path that holds the delimiter of a list of paths still works', async () => {
  const box = sandbox();
  const parent = process.platform === 'win32' ? 'D:/a;b' : 'D:/a:b;c';
  makeRepository(box, parent);
  box.git(parent, 'worktree', 'add', '--detach', box.at(TREE));
  const head = commitFile(box, TREE, 'mine.txt');
  const core = await openCore(box);
  expect(await core.clean([TREE])).toEqual(DONE);
  forgetEverything(box, parent);
  expect(await core.undo()).toEqual(DONE);
  expect(box.git(TREE, 'log', '-1', '--format=%H')).toBe(head);
});

describe('--delete-branch', () => {
  const LINES = Array.from({ length: 20 }, (_, index) => `line ${index}\n`).join('');
  const branches = (box) => box.git(PARENT, 'for-each-ref', '--format=%(refname:short)', 'refs/heads').split('\n');
  const planOf = (core, ...paths) => core.plan([{ action: 'clean-worktree', paths, deleteBranch: true }]);

  /** Main changed the same file meanwhile, so it never holds the branch's version of it. */
  function squashed(branch = 'topic/é') {
    const box = sandbox();
    makeRepository(box);
    commitFile(box, PARENT, 'long.txt', LINES);
    addWorktree(box, 'D:/wt/a', '-b', branch);
    commitFile(box, 'D:/wt/a', 'long.txt', LINES.replace('line 15', 'fifteen'));
    commitFile(box, PARENT, 'long.txt', LINES.replace('line 2', 'two'));
    box.git(PARENT, 'merge', '--squash', branch);
    box.git(PARENT, 'commit', '-m', 'Squash');
    return box;
  }

  test('is undone after gc, with the settings and the reflog', () => {
    const box = squashed();
    box.git('D:/wt/a', 'branch', '--set-upstream-to=main');
    box.git(PARENT, 'config', 'branch.topic/é.description', '-two\nlines');
    box.git(PARENT, 'config', 'branch.topic/é.x.remote', 'of another branch');
    const settings = () => box.git(PARENT, 'config', '--get-regexp', '^branch\\.').split('\n').sort();
    const reflog = () => box.git(PARENT, 'log', '--walk-reflogs', '--format=%H %gs', 'topic/é');
    const before = { state: gitState(box, 'D:/wt/a'), settings: settings(), reflog: reflog() };

    const cleaned = box.run(['clean', '--worktree', 'D:/wt/a', '--delete-branch', '--apply', '--yes']);
    expect(cleaned).toMatchObject({ status: 0, stdout: expect.stringContaining('and delete the branch topic/é') });
    expect([branches(box), settings()]).toEqual([['main'], ['branch.topic/é.x.remote of another branch']]);
    forgetEverything(box);

    expect(box.run(['undo', '--apply', '--yes'])).toMatchObject({ status: 0 });
    expect([gitState(box, 'D:/wt/a'), settings()]).toEqual([before.state, before.settings]);
    if (box.env.GIT_DEFAULT_REF_FORMAT !== 'reftable') expect(reflog()).toContain(before.reflog);
    expect(readdirSync(box.at(`${PARENT}/.git/worktrees/a`)).filter((name) => name.startsWith('drive-'))).toEqual([]);
    expectSoundRepository(box);
  });

  test.each<[string, (box) => unknown, string | null]>([
    ['needs no flag', () => {}, null],
    ["needs none once the branch's name is used again", (box) => box.git(PARENT, 'branch', 'topic/é'), null],
    ['keeps it once the merge is reverted', (box) => box.git(PARENT, 'revert', '--no-edit', 'HEAD'), 'commit'],
    ['keeps it once main has lost the merge', (box) => box.git(PARENT, 'reset', '--hard', 'HEAD~1'), 'commit'],
  ])('a later purge %s', async (_, meanwhile, reason) => {
    const box = squashed();
    const core = await openCore(box);
    await core.carryOut(await planOf(core, 'D:/wt/a'));
    meanwhile(box);
    forgetEverything(box);
    expect(await core.purge(false)).toEqual(reason ? only('refused', reason) : DONE);
  });

  test('a purge needs no flag after the merged branch was reset to main', async () => {
    const box = squashed();
    const core = await openCore(box);
    await core.clean(['D:/wt/a']);
    box.git(PARENT, 'branch', '--force', 'topic/é', 'main');
    expect(await core.purge(false)).toEqual(DONE);
  });

  describe('commits that only the reflog keeps', () => {
    const LANE = 'D:/wt/a';
    const reword = (box) => box.git(LANE, 'commit', '--amend', '-m', 'Reworded');
    const amend = (box, name, text) => {
      box.write(`${LANE}/${name}`, text);
      box.git(LANE, 'add', name);
      reword(box);
    };

    test.each<[string, (box) => unknown, boolean]>([
      ['a rebase', (box) => box.git(LANE, 'rebase', 'main'), true],
      ['a new message', reword, true],
      ['a forgotten file', (box) => amend(box, 'forgotten.txt', 'more'), true],
      ['an amend that replaced a line', (box) => amend(box, 'long.txt', LINES.replace('line 9', 'nine')), false],
      ['a rebase that dropped one', (box) => box.git(LANE, 'rebase', '--onto', 'main', 'HEAD~1'), false],
    ])('are work after %s only if a change went missing', async (_, rewrite, isFinished) => {
      const box = sandbox();
      makeRepository(box);
      commitFile(box, PARENT, 'long.txt', LINES);
      addWorktree(box, LANE, '-b', 'topic');
      commitFile(box, LANE, 'first.txt');
      const draft = commitFile(box, LANE, 'long.txt', LINES.replace('line 15', 'fifteen'));
      commitFile(box, PARENT, 'long.txt', LINES.replace('line 2', 'two'));
      rewrite(box);
      box.git(PARENT, 'merge', '--squash', 'topic');
      box.git(PARENT, 'commit', '-m', 'Squash');
      box.daysLater(2);
      const listed = box.run(['worktrees', '--all']).stdout;
      expect(listed).toContain(isFinished ? 'removable: squashed' : draft.slice(0, 10));

      const core = await openCore(box);
      await core.carryOut(await planOf(core, LANE));
      forgetEverything(box);
      expect(await core.purge(false)).toEqual(isFinished ? DONE : only('refused', 'on no branch'));
    });
  });

  test.each<[string, (box) => unknown]>([
    ['an edit', (box) => box.write('D:/wt/a/long.txt', 'edited')],
    [
      "a commit that only the branch's reflog named",
      (box) => {
        const head = box.git(PARENT, 'rev-parse', 'topic/é');
        const stray = box.git(PARENT, 'commit-tree', '-m', 'Dropped', '-p', head, 'main~2^{tree}');
        for (const id of [stray, head]) box.git(PARENT, 'update-ref', 'refs/heads/topic/é', id);
      },
    ],
    ['a staged file', (box) => KINDS_OF_WORK['a staged file that was edited again'].make(box, 'D:/wt/a')],
    [
      'a commit that was reset away',
      (box) => [commitFile(box, 'D:/wt/a', 'x'), box.git('D:/wt/a', 'reset', '--hard', 'HEAD~')],
    ],
  ])('a later purge still keeps %s', async (_, work) => {
    const box = squashed();
    work(box);
    const core = await openCore(box);
    await core.carryOut(await planOf(core, 'D:/wt/a'));
    forgetEverything(box);
    expect([branches(box), await core.purge(false)]).toEqual([['main'], only('refused', '')]);
  });

  test('plans to keep a branch that is unmerged, the default one, or checked out elsewhere', async () => {
    const box = squashed('shared');
    addWorktree(box, 'D:/wt/open', '-b', 'open');
    commitFile(box, 'D:/wt/open', 'new.txt');
    box.git(PARENT, 'update-ref', 'refs/remotes/origin/main', 'main');
    box.git(PARENT, 'checkout', '--ignore-other-worktrees', 'shared');
    box.git(PARENT, 'worktree', 'add', box.at('D:/wt/main'), 'main');
    const core = await openCore(box);
    const plan = await planOf(core, 'D:/wt/a', 'D:/wt/main', 'D:/wt/open');
    expect(plan.items.flatMap(({ notes }) => notes).sort()).toEqual([
      'The branch main stays, since it is the default branch.',
      'The branch open stays, since it is not merged.',
      'The branch shared stays, since it is checked out elsewhere.',
    ]);
    await core.carryOut(plan);
    expect(branches(box)).toEqual(['main', 'open', 'shared']);
  });

  test.each<[string, (box) => unknown]>([
    ['has changed', (box) => commitFile(box, 'D:/wt/a', 'late.txt')],
    ['is checked out elsewhere', (box) => box.git(PARENT, 'checkout', '--ignore-other-worktrees', 'a')],
    [
      'is checked out elsewhere',
      (box) => [
        box.git(PARENT, 'checkout', '--ignore-other-worktrees', 'a'),
        box.git(PARENT, 'bisect', 'start'),
        box.git(PARENT, 'checkout', '--detach'),
      ],
    ],
  ])('keeps one that %s by the time the plan is applied', async (reason, meanwhile) => {
    const box = squashed('a');
    const core = await openCore(box);
    const plan = await planOf(core, 'D:/wt/a');
    meanwhile(box);
    expect([await core.carryOut(plan), branches(box)]).toEqual([only('done', reason), ['a', 'main']]);
  });

  test.each(['a', 'a/b'])('undo leaves a new branch %s alone, and detaches the worktree', async (name) => {
    const box = squashed('a');
    const head = box.git(PARENT, 'rev-parse', 'a');
    const core = await openCore(box);
    await core.carryOut(await planOf(core, 'D:/wt/a'));
    box.git(PARENT, 'branch', name, 'main');
    forgetEverything(box);
    expect(await core.undo()).toEqual(only('done', 'is detached'));
    expect(box.git('D:/wt/a', 'rev-parse', 'HEAD', name)).toBe(`${head}\n${box.git(PARENT, 'rev-parse', 'main')}`);
  });
});
