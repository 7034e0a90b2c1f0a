import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { createGit } from '../../src/host/git.ts';
import {
  ADMIN,
  addWorktree,
  commitFile,
  incident,
  KINDS_OF_WORK,
  makeRepository,
  PARENT,
  remove,
  TREE,
} from '../support/incident.ts';
import { sandbox } from '../support/sandbox.ts';
import { DONE, openCore } from '../support/core.ts';

async function finding(box, scope?) {
  const { findings } = await (await openCore(box)).scan(scope);
  expect(findings).toHaveLength(1);
  return findings[0];
}

test('a registered worktree must be deregistered first', async () => {
  const box = incident();
  const head = box.git(TREE, 'rev-parse', 'HEAD');
  expect(await finding(box)).toMatchObject({
    action: 'deregister-first',
    blockers: [],
    repositories: [
      { path: 'D:\\d\\wt\\a', state: 'registered', parent: 'D:\\repos\\app', branch: 'feature', head, risks: [] },
    ],
  });
});

test.each<[string, string, string, (box) => unknown, string?]>([
  ['a lock', 'locked', 'review', (box) => box.git(TREE, 'worktree', 'lock', '--reason', 'in use', '.'), 'in use'],
  ['a missing admin dir', 'orphaned', 'remove', (box) => remove(box, ADMIN)],
  ['a move without git', 'moved', 'review', (box) => renameSync(box.at(TREE), box.at('D:/d/wt/b')), 'expects it at'],
  ['no back-pointer', 'moved', 'review', (box) => remove(box, `${ADMIN}/gitdir`), 'missing'],
  ['a parent that is gone', 'parent-unreachable', 'review', (box) => remove(box, PARENT)],
  [
    'an unmounted parent',
    'parent-unreachable',
    'review',
    (box) => box.write(`${TREE}/.git`, 'gitdir: Q:/r/.git/worktrees/a'),
  ],
  ['garbage', 'unknown', 'review', (box) => box.write(`${TREE}/.git`, Buffer.from([0, 200, 1])), 'malformed'],
  ['a huge gitfile', 'unknown', 'review', (box) => box.write(`${TREE}/.git`, 'x'.repeat(1 << 20)), 'too large'],
  [
    'a separate git dir',
    'unknown',
    'review',
    (box) => box.write(`${TREE}/.git`, `gitdir: ${box.at(PARENT)}/.git`),
    'separate',
  ],
  [
    'two entries',
    'unknown',
    'review',
    (box) => cpSync(box.at(ADMIN), box.at(`${ADMIN}2`), { recursive: true }),
    'twice',
  ],
  ['a corrupt index', 'unknown', 'review', (box) => box.write(`${ADMIN}/index`, 'garbage'), 'git failed'],
  [
    'dubious ownership',
    'unknown',
    'review',
    (box) => Object.assign(box.env, { GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' }),
    'ownership',
  ],
  ['no git', 'unknown', 'review', (box) => Object.assign(box.env, { PATH: box.home }), 'git was not found'],
])('%s makes it %s', async (_, state, action, change, reason) => {
  const box = incident();
  change(box);
  const expected = { state, ...(reason && { reason: expect.stringContaining(reason) }) };
  expect(await finding(box)).toMatchObject({ action, repositories: [expected] });
});

test.skipIf(process.platform === 'win32').each([
  ['a pipe', (path) => execFileSync('mkfifo', [path]), 'not a regular file'],
  ['a link', (path) => symlinkSync('a.txt', path), 'is a link'],
])('a .git that is %s is not opened', async (_, make, reason) => {
  const box = incident();
  remove(box, `${TREE}/.git`);
  make(box.at(`${TREE}/.git`));
  expect(await finding(box)).toMatchObject({
    repositories: [{ state: 'unknown', reason: expect.stringContaining(reason) }],
  });
});

test("a copy shows its own edits, and leaves the original's index alone", async () => {
  const box = incident('D:/wt/a');
  cpSync(box.at('D:/wt/a'), box.at(TREE), { recursive: true });
  box.write(`${TREE}/a.txt`, 'edited in the copy\n');
  const index = readFileSync(box.at(`${ADMIN}/index`));
  expect(await finding(box)).toMatchObject({
    action: 'remove',
    repositories: [{ state: 'copy', risks: ['modified'] }],
  });
  expect(readFileSync(box.at(`${ADMIN}/index`))).toEqual(index);
});

test('a broken .git folder does not pass for the repository above it', async () => {
  const box = incident();
  box.write(`${TREE}/vendor/x/.git/junk`);
  expect((await finding(box)).repositories.map(({ state }) => state)).toEqual(['registered', 'unknown']);
});

describe('a stale entry', () => {
  test('is found through a sibling, with the work in its index', async () => {
    const box = incident();
    addWorktree(box, 'D:/d/wt/gone');
    box.write('D:/d/wt/gone/a.txt', 'staged\n');
    box.git('D:/d/wt/gone', 'add', '.');
    remove(box, 'D:/d/wt/gone');
    expect((await finding(box)).repositories[1]).toMatchObject({
      path: 'D:\\d\\wt\\gone',
      state: 'stale',
      risks: ['staged'],
    });
  });

  test('needs --repo or the current folder when nothing else names the parent', async () => {
    const box = incident();
    remove(box, `${TREE}/.git`);
    const stale = { action: 'deregister-first', repositories: [{ state: 'stale', risks: [] }] };
    expect(await finding(box)).toMatchObject({ repositories: [] });
    expect(await finding(box, { repos: ['/d/repos/app'] })).toMatchObject(stale);
    expect(await finding({ ...box, home: box.at(`${PARENT}/lib`) })).toMatchObject(stale);
  });

  test("is not made of MSYS git's spelling for a worktree outside the phantom", async () => {
    const box = incident();
    addWorktree(box, 'D:/wt/healthy');
    box.write(`${PARENT}/.git/worktrees/healthy/gitdir`, '/d/wt/healthy/.git\n');
    box.mkdir('D:/d/wt/healthy');
    expect((await finding(box)).repositories).toHaveLength(1);
  });
});

describe("a lock's process", () => {
  const ENDED = 'claude agent a1 (pid 99999996)';
  const holderOf = async (reason, more: (box) => unknown = () => {}) => {
    const box = incident();
    box.git(TREE, 'worktree', 'lock', '--reason', reason, '.');
    more(box);
    const [{ state, lockHolder }] = (await finding(box)).repositories;
    expect(state).toBe('locked');
    return lockHolder;
  };

  test.each([ENDED, 'claude session fix/a (pid 99999996 start Wed Aug 19 13:11:24 2026)'])(
    'is named by %s',
    async (reason) => {
      expect(await holderOf(reason)).toEqual({ pid: 99_999_996, alive: false });
    },
  );

  test.each(['keep: has the core dump of pid 99999996', `do not remove, was ${ENDED}`, `${ENDED} - keep`])(
    "is not read from a person's words: %s",
    async (reason) => expect(await holderOf(reason)).toBeUndefined(),
  );

  test.each<[string, (box) => unknown]>([
    ['under WSL', (box) => box.write(`${ADMIN}/gitdir`, '/mnt/d/d/wt/a/.git\n')],
    ['with a relative path, as for a container', (box) => box.write(`${ADMIN}/gitdir`, '../../../../../d/wt/a/.git\n')],
    ['on Windows, and is seen from WSL', (box) => Object.assign(box.env, { WSL_DISTRO_NAME: 'Ubuntu' })],
  ])('cannot be judged if the worktree was made %s', async (_, more) => {
    expect(await holderOf(ENDED, more)).toEqual({ pid: 99_999_996, alive: null });
  });
});

test("a sandbox's safe.directory lets another user's worktree be read", async () => {
  const box = incident();
  const trust = {
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: 'safe.directory',
    GIT_CONFIG_VALUE_0: box.at(PARENT).replaceAll('\\', '/'),
  };
  Object.assign(box.env, { GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' }, trust);
  expect((await finding(box)).repositories).toMatchObject([{ state: 'registered', branch: 'feature' }]);
});

test("a bare parent's worktree is read, cleaned and restored under safe.bareRepository=explicit", async () => {
  const box = sandbox();
  makeRepository(box);
  box.git(PARENT, 'clone', '--bare', '.', box.at('D:/app.git'));
  box.git('D:/app.git', 'worktree', 'add', '-b', 'feature', box.at(TREE));
  box.git(PARENT, 'config', '--global', 'safe.bareRepository', 'explicit');
  expect((await finding(box)).repositories).toMatchObject([{ state: 'registered', mergedBy: 'ancestor' }]);
  const core = await openCore(box);
  const plan = await core.plan([{ action: 'clean', paths: [TREE], deleteBranch: true }]);
  expect([await core.carryOut(plan), await core.undo()]).toEqual([DONE, DONE]);
  expect(box.git(TREE, 'branch', '--show-current')).toBe('feature');
});

describe('a full repository', () => {
  test('that is clean and pushed is said to be, and one with work is not', () => {
    const box = sandbox();
    makeRepository(box);
    box.git('C:/', 'clone', box.at(PARENT), 'tmp/clone');
    const said = () => box.run(['clean', 'C:/tmp']).stdout.replace(/\s+/g, ' ');
    expect(said()).toContain('), in a clone whose commits were all on its remote at the last fetch');
    box.write('C:/tmp/notes.txt', 'notes');
    expect(said()).toMatch(/, \d+ of them in a clone whose/);
    commitFile(box, 'C:/tmp/clone', 'new.txt');
    expect(said()).not.toContain('last fetch');
  });

  test('shows its stashes, unpushed commits and worktrees outside the tree', async () => {
    const box = sandbox();
    makeRepository(box);
    box.git('C:/', 'clone', box.at(PARENT), 'tmp/clone');
    expect(await finding(box)).toMatchObject({
      action: 'review',
      blockers: [],
      repositories: [{ state: 'repository', branch: 'main', risks: [] }],
    });

    commitFile(box, 'C:/tmp/clone', 'new.txt');
    box.write('C:/tmp/clone/a.txt', 'stashed\n');
    box.git('C:/tmp/clone', 'stash');
    box.git('C:/tmp/clone', 'worktree', 'add', '--detach', box.at('D:/elsewhere'));
    expect((await finding(box)).repositories).toMatchObject([
      { risks: ['stashes', 'unpushed-commits'], worktreesOutside: ['D:\\elsewhere'] },
    ]);
  });

  test('may be bare', async () => {
    const box = sandbox();
    makeRepository(box);
    box.git('C:/', 'clone', '--bare', box.at(PARENT), 'tmp/app.git');
    expect((await finding(box)).repositories).toMatchObject([
      { path: 'C:\\tmp\\app.git', state: 'repository', risks: ['unpushed-commits'] },
    ]);
  });
});

test.each([
  ['D:/repos/app/.git/worktrees/a\n', 'D:/d/wt/a/.git\n'],
  ['D:\\repos\\app\\.git\\worktrees\\a\r\n', 'D:\\d\\wt\\a\\.git\r\n'],
  ['/d/repos/app/.git/worktrees/a', '/d/d/wt/a/.git'],
  ['/mnt/d/repos/app/.git/worktrees/a/\n', '/mnt/d/d/wt/a/.git/\n'],
  ['/cygdrive/d/repos/app/.git/worktrees/a\n', '/cygdrive/d/d/wt/a/.git\n'],
  ['../../../repos/app/.git/worktrees/a\n', '../../../../../d/wt/a/.git\n'],
  ['..\\..\\..\\Repos\\app\\.git\\worktrees\\a\n', 'd:/D/WT/A/.git\n'],
  ['d:/REPOS/App/.git/worktrees/A\n', '/d/wt/a/.git\n'],
])('links spelled %j and %j are followed', async (target, backPointer) => {
  const box = incident();
  box.mkdir('D:/wt/a');
  box.write(`${TREE}/.git`, `gitdir: ${target}`);
  box.write(`${ADMIN}/gitdir`, backPointer);
  box.write(`${TREE}/new.txt`);
  expect((await finding(box)).repositories).toMatchObject([
    { state: 'registered', branch: 'feature', risks: ['untracked'] },
  ]);
});

test.each(Object.entries(KINDS_OF_WORK))('%s is a risk', async (_, { make, risks }) => {
  const box = incident();
  make(box, TREE);
  expect((await finding(box)).repositories[0]).toMatchObject({ state: 'registered', risks });
});

test('a marked file that is unchanged or left out is no risk', async () => {
  const box = incident();
  box.git(TREE, 'sparse-checkout', 'set', 'elsewhere');
  box.git(TREE, 'update-index', '--assume-unchanged', 'a.txt');
  expect((await finding(box)).repositories[0].risks).toEqual([]);
});

test("a submodule takes its owner's action", async () => {
  const box = incident();
  KINDS_OF_WORK['a submodule with a commit of its own'].make(box, TREE);
  expect(await finding(box)).toMatchObject({ action: 'deregister-first', repositories: [{}, { state: 'submodule' }] });
});

test('a worktree of a submodule that lies outside the tree blocks it', async () => {
  const box = incident();
  KINDS_OF_WORK['a submodule with a commit of its own'].make(box, TREE);
  box.git(`${TREE}/sub`, 'worktree', 'add', '--detach', box.at('D:/elsewhere'));
  expect((await finding(box)).blockers).toMatchObject([{ reason: expect.stringContaining('(D:\\elsewhere)') }]);
});

test('each parent is listed once, and each worktree costs one more process', async () => {
  const box = incident();
  for (const name of 'bcd') addWorktree(box, `D:/d/wt/${name}`);
  const calls: string[] = [];
  const git = createGit(box.env);
  await (await openCore(box, { git: (args, call) => (calls.push(args[0]) && git(args, call)) as never })).scan();
  const count = (name: string) => calls.filter((call) => call === name).length;
  expect([count('worktree'), count('status'), count('ls-files')]).toEqual([1, 4, 0]);
});
