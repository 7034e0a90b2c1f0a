import { renameSync, symlinkSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { scan } from '../../src/scan/scan.ts';
import { describeRisks } from '../../src/worktree/risk-text.ts';
import {
  ADMIN,
  CACHE_TAG,
  commitFile,
  incident,
  KINDS_OF_WORK,
  makeRepository,
  openScanner,
  PARENT,
  remove,
  TREE,
} from '../support/incident.ts';
import { sandbox } from '../support/sandbox.ts';

async function finding(box, scope = {}, cwd?) {
  return (await scan(await openScanner(box, cwd), scope)).findings[0];
}

async function risks(box) {
  const [{ riskCounts, riskNames }] = (await finding(box)).repositories;
  return describeRisks(riskCounts, riskNames);
}

describe('what can be rebuilt', () => {
  function built(ignoreRules) {
    const box = incident();
    box.write(`${PARENT}/.git/info/exclude`, ignoreRules);
    commitFile(box, TREE, 'package.json', '{}');
    for (const name of ['node_modules/p/package.json', 'target/x', '.venv/pyvenv.cfg'])
      box.write(`${TREE}/${name}`, 'x');
    box.write(`${TREE}/target/CACHEDIR.TAG`, CACHE_TAG);
    for (const name of ['lib/__pycache__/b.pyc', 'dev/null/pre-push']) box.write(`${TREE}/${name}`, 'x');
    return box;
  }

  test.each(['', 'node_modules/\ntarget\n.venv\n*.pyc\n'])('is no risk with the ignore rules %j', async (rules) => {
    expect(await risks(built(rules))).toBe('');
  });

  test('does not hide a look-alike, or a marker at the top of the checkout', async () => {
    const box = built('node_modules/\n');
    box.write(`${TREE}/lib/node_modules/mine.js`, 'x');
    box.write(`${TREE}/pyvenv.cfg`, 'x');
    expect(await risks(box)).toBe('1 untracked file (pyvenv.cfg), 1 ignored path (lib/node_modules/)');
  });

  test('includes a link to a shared node_modules', async () => {
    const box = built('node_modules\n');
    renameSync(box.at(`${TREE}/node_modules`), box.at('D:/shared'));
    symlinkSync(box.at('D:/shared'), box.at(`${TREE}/node_modules`), 'junction');
    expect(await risks(box)).toBe('');
  });

  test('leaves a repository inside it to be judged for itself', async () => {
    const box = built('node_modules/\n');
    makeRepository(box, `${TREE}/node_modules/fork`);
    expect(await finding(box)).toMatchObject({
      action: 'review',
      repositories: [{ riskCounts: {} }, { state: 'repository', riskCounts: { 'unpushed-commits': 1 } }],
    });
  });
});

test.each([
  ['an ignored file', '1 ignored path (.env)'],
  ['a staged file that was edited again', '1 modified file (a.txt), 1 staged change (a.txt)'],
  ['a conflicted merge', '1 modified file (a.txt), an unfinished merge, rebase, pick or bisect'],
  ['a skip-worktree edit', '1 edit hidden from git status (a.txt)'],
])('%s is named', async (kind, text) => {
  const box = incident();
  KINDS_OF_WORK[kind].make(box, TREE);
  expect(await risks(box)).toBe(text);
});

test('only the first few files are named', async () => {
  const box = incident();
  for (const name of ['a b', 'c', 'd', 'e']) box.write(`${TREE}/${name}`);
  expect(await risks(box)).toBe('4 untracked files (a b, c, d, …)');
});

describe('a full clone', () => {
  const CLONE = 'C:/tmp/clone';
  function cloned() {
    const box = sandbox();
    makeRepository(box);
    box.git(PARENT, 'checkout', '-b', 'side');
    commitFile(box, PARENT, 'side.txt');
    box.git(PARENT, 'checkout', 'main');
    box.git('C:/', 'clone', box.at(PARENT), 'tmp/clone');
    return box;
  }

  test.each(['refs/wip/x', 'refs/notes/commits', 'refs/original/refs/heads/main'])(
    'holds work under %s',
    async (ref) => {
      const box = cloned();
      box.git(CLONE, 'update-ref', ref, box.git(CLONE, 'commit-tree', '-m', 'Kept', '-p', 'HEAD', 'HEAD^{tree}'));
      expect(await risks(box)).toBe(`1 unpushed commit (on ${ref})`);
    },
  );

  test.each<[string, (box) => string]>([
    ['a host path', (box) => box.at(PARENT)],
    ['a Windows path', () => 'D:\\repos\\app'],
    ['a relative path', () => '../../../d/repos/app'],
    ['a file URL', (box) => pathToFileURL(box.at(PARENT)).href],
  ])('has pushed nothing once an origin at %s is gone', async (_, url) => {
    const box = cloned();
    box.git(CLONE, 'remote', 'set-url', 'origin', url(box));
    commitFile(box, PARENT, 'later.txt');
    expect(await risks(box)).toBe('');
    remove(box, PARENT);
    expect(await risks(box)).toContain('2 unpushed commits');
  });

  test.each(['.', '../other'])('has pushed nothing to an origin at %s, which lies in the same litter', async (url) => {
    const box = cloned();
    box.git('C:/tmp', 'clone', '--bare', 'clone', 'other');
    box.git(CLONE, 'remote', 'set-url', 'origin', url);
    const { repositories } = await finding(box);
    expect(repositories[0].riskCounts['unpushed-commits']).toBeGreaterThan(0);
  });

  test('holds a branch that its local origin has dropped', async () => {
    const box = cloned();
    box.git(PARENT, 'branch', '-D', 'side');
    expect(await risks(box)).toBe('1 unpushed commit (on origin/side)');
  });

  test.each(['https://example.invalid/app', 'git@example.invalid:app'])('takes the word of %s', async (url) => {
    const box = cloned();
    box.git(CLONE, 'remote', 'set-url', 'origin', url);
    expect(await risks(box)).toBe('');
  });

  test('has pushed nothing to a remote that is not configured', async () => {
    const box = cloned();
    const commit = box.git(CLONE, 'commit-tree', '-m', 'From a bundle', '-p', 'HEAD', 'HEAD^{tree}');
    box.git(CLONE, 'update-ref', 'refs/remotes/laptop/main', commit);
    expect(await risks(box)).toBe('1 unpushed commit (on laptop/main)');
  });

  test('cannot be moved while a known repository borrows from it, however indirectly', async () => {
    const box = cloned();
    box.git('D:/', 'clone', '--shared', box.at(CLONE), 'first');
    box.git('D:/', 'clone', '--shared', 'first', 'second');
    expect((await finding(box)).blockers).toEqual([]);
    const blocker = (path) => [{ reason: `${path} borrows git objects from a repository in it` }];
    expect((await finding(box, {}, box.at('D:/first'))).blockers).toMatchObject(blocker('D:\\first'));
    expect((await finding(box, { repos: ['D:/second'] })).blockers).toMatchObject(blocker('D:\\second'));
  });

  test('is free to move with its borrower', async () => {
    const box = cloned();
    box.git('C:/tmp', 'clone', '--shared', 'clone', 'borrower');
    expect((await finding(box)).blockers).toEqual([]);
  });
});

test.each<[string, (box) => unknown]>([
  ['--separate-git-dir', (box) => box.git(PARENT, 'init', `--separate-git-dir=${box.at('D:/d/app.git')}`)],
  [
    'core.worktree',
    (box) => {
      box.git(PARENT, 'config', 'core.worktree', box.at(PARENT));
      renameSync(box.at(`${PARENT}/.git`), box.at('D:/d/.git'));
    },
  ],
])('a git dir that %s keeps apart from its checkout is unknown', async (_, make) => {
  const box = sandbox();
  makeRepository(box);
  box.mkdir('D:/d');
  make(box);
  expect(await finding(box)).toMatchObject({
    repositories: [{ state: 'unknown', reason: expect.stringContaining('separate git dir') }],
    blockers: [{}],
  });
});

test('a repository with no commits holds no work', async () => {
  const box = sandbox();
  box.git('C:/', 'init', 'tmp/new');
  expect((await finding(box)).repositories).toMatchObject([{ state: 'repository', riskCounts: {}, head: null }]);
});

test('a hook that was written to a phantom path is a plain file', async () => {
  const box = sandbox();
  box.write('D:/d/app/.git/hooks/pre-commit', 'exit 0\n');
  expect(await finding(box)).toMatchObject({ repositories: [], blockers: [], files: 1 });
});

describe('an orphaned worktree', () => {
  test('risks the files that its parent does not hold', async () => {
    const box = incident();
    remove(box, ADMIN);
    expect(await risks(box)).toBe('');
    box.write(`${TREE}/lib/b.txt`, 'edited\n');
    box.write(`${TREE}/.env`, 'KEY=1\n');
    expect(await risks(box)).toBe('2 untracked files (.env, lib/b.txt)');
  });

  test('is unknown when its parent cannot be asked', async () => {
    const box = incident();
    remove(box, ADMIN);
    box.write(`${TREE}/new.txt`, 'new');
    box.env.PATH = box.home;
    expect((await finding(box)).repositories).toMatchObject([{ state: 'unknown' }]);
  });
});

test('git-lfs content that only a detached commit names is at risk with that commit', async () => {
  const box = incident();
  box.git(TREE, 'checkout', '--detach');
  commitFile(
    box,
    TREE,
    'video.bin',
    `version https://git-lfs.github.com/spec/v1\noid sha256:${'a'.repeat(64)}\nsize 1\n`,
  );
  expect(await risks(box)).toMatch(/^1 commit on no branch \(\w{10}\)$/);
});

test("git's warning that it passed something over makes a checkout unknown", async () => {
  const box = incident();
  const scanner = await openScanner(box);
  const warn = 'alias.warn=!echo "warning: could not open directory \'x/\': Permission denied" >&2; true';
  const git = (args, call) => scanner.git(args[0] === 'status' ? ['-c', warn, 'warn'] : args, call);
  expect((await scan({ ...scanner, git }, {})).findings).toMatchObject([
    { action: 'review', repositories: [{ state: 'unknown', reason: expect.stringContaining('could not open') }] },
  ]);
});

test('a worktree in a cloud drive is read, but its index is not downloaded', async () => {
  const box = incident();
  for (let file = 0; file < 20; file++) box.write(`${TREE}/${file}.txt`);
  box.git(TREE, 'add', '.');
  box.mark('D:/repos', 'oneDrive');
  box.mark('D:/d', 'oneDrive');
  expect((await finding(box)).repositories).toMatchObject([{ state: 'registered' }]);

  box.mark(`${ADMIN}/index`, 'cloudOnly');
  expect((await finding(box)).repositories).toMatchObject([
    { state: 'unknown', reason: expect.stringContaining('cloud') },
  ]);
  expect(box.downloads()).toEqual([]);
});
