import { describe, expect, test } from 'vitest';
import { diskReader } from '../../src/host/file-system.ts';
import { createGit } from '../../src/host/git.ts';
import { mergeStates } from '../../src/worktree/merged.ts';
import { commitFile, makeRepository, PARENT, tryGit } from '../support/incident.ts';
import { sandbox } from '../support/sandbox.ts';

const LINES = Array.from({ length: 20 }, (_, index) => `line ${index}\n`).join('');
const LONG = 'long é.txt';

function repository(long = LONG, lines = LINES) {
  const box = sandbox();
  makeRepository(box);
  commitFile(box, PARENT, long, lines);
  const git = (...args) => box.git(PARENT, ...args);
  const calls: string[] = [];
  const states = (...branches) => {
    const real = createGit(box.env);
    const counting = (args, call) => (calls.push(args[0]), real(args, call));
    const positions = git('rev-parse', ...branches)
      .split('\n')
      .map((head, index) => ({ head, branch: branches[index] }));
    return mergeStates({ files: diskReader, git: counting }, box.at(`${PARENT}/.git`), positions);
  };
  return {
    box,
    git,
    calls,
    states,
    add: (name, content?) => commitFile(box, PARENT, name, content),
    edit: (from, to) => commitFile(box, PARENT, long, `${git('show', `HEAD:${long}`)}\n`.replace(from, to)),
    /** Works on a branch, which starts from main if it is new. */
    on: (name, work: () => unknown = () => {}) => {
      if (tryGit(box, PARENT, 'checkout', name).status !== 0) git('checkout', '-b', name);
      work();
      git('checkout', 'main');
    },
    squash: (name) => {
      git('merge', '--squash', name);
      git('commit', '-m', `Squash ${name}`);
      return git('rev-parse', 'HEAD');
    },
    revert: (...commits) => git('revert', '--no-edit', ...commits),
    expectMerged: async (expected) => {
      const names = Object.keys(expected);
      const answers = (await states(...names)).map(({ merged, mergedBy }) => mergedBy ?? merged);
      expect(Object.fromEntries(names.map((name, index) => [name, answers[index]]))).toEqual(expected);
    },
  };
}

test.each([LONG, 'plain.txt'])('names each way of merging %s, with a few gits that write nothing', async (long) => {
  const { git, calls, add, edit, on, squash, expectMerged } = repository(long);
  on('fresh');
  for (const name of ['plain', 'squashed', 'open', 'continued', 'twice'])
    on(name, () => ['1', '2'].forEach((file) => add(name + file, `\0${name}${file}`)));
  on('shifted', () => [edit('line 5', 'five'), edit('line 6', 'six')]);
  on('rebased', () => [edit('line 12', 'twelve'), edit('line 18', 'eighteen')]);
  on('rival', () => edit('line 5', 'cinq'));
  edit('line 3', 'a new line\nline 3');

  git('merge', '--no-edit', 'plain');
  for (const name of ['squashed', 'shifted', 'continued', 'twice']) squash(name);
  git('cherry-pick', 'rebased~1', 'rebased');
  for (const name of ['continued', 'twice']) on(name, () => add(`${name}3`));
  squash('twice');

  const objects = git('count-objects');
  await expectMerged({
    fresh: 'ancestor',
    plain: 'ancestor',
    squashed: 'squash',
    shifted: 'squash',
    rebased: 'rebase',
    twice: 'same-files',
    open: false,
    continued: false,
    rival: false,
  });
  expect(git('count-objects')).toBe(objects);
  expect(calls.length).toBeLessThanOrEqual(8);
});

describe('is not merged', () => {
  test('when only one of its two commits was picked', async () => {
    const { git, add, on, expectMerged } = repository();
    for (const name of ['a', 'b']) on(name, () => [add(`${name}1`), add(`${name}2`)]);
    add('other');
    git('cherry-pick', 'a~1', 'b');
    await expectMerged({ a: false, b: false });
  });

  test("when a merge commit's own edit did not land", async () => {
    const { box, git, add, on, expectMerged } = repository();
    let picks: string[] = [];
    on('a', () => (picks = [add('one'), add('two')]));
    add('other');
    on('a', () => {
      git('merge', '--no-commit', 'main');
      box.write(`${PARENT}/a.txt`, 'edited in the merge\n');
      git('commit', '--all', '-m', 'Merge');
    });
    git('cherry-pick', ...picks);
    await expectMerged({ a: false });
  });

  test.each([false, true])(
    'when main added the same line in a function that looks the same (drift: %s)',
    async (drift) => {
      const body = (name) => `function ${name}() {\n  a();\n  b();\n  c();\n  // ${name}\n  d();\n  e();\n  f();\n}\n`;
      const { edit, on, expectMerged } = repository('code.js', body('first') + body('second'));
      on('a', () => edit('// first\n', '// first\n  check();\n'));
      if (drift) edit('function first', '// A heading\nfunction first');
      edit('// second\n', '// second\n  check();\n');
      await expectMerged({ a: false });
    },
  );

  test('when the change was made and reverted before the branch began', async () => {
    const { add, on, revert, expectMerged } = repository();
    on('old', () => add('old.txt'));
    revert(add('new.txt'));
    on('again', () => add('new.txt'));
    await expectMerged({ old: false, again: false });
  });

  test('when its squash was reverted, until it lands again', async () => {
    const { add, edit, on, squash, revert, expectMerged } = repository();
    on('files', () => [add('one'), add('two')]);
    on('lines', () => edit('line 5', 'five'));
    const squashes = [squash('files'), squash('lines')];
    edit('line 15', 'fifteen');
    revert(...squashes);
    await expectMerged({ files: false, lines: false });
    revert('HEAD', 'HEAD~1');
    await expectMerged({ files: 'squash', lines: 'squash' });
  });

  test('when it was reverted together with another, or file by file', async () => {
    const { git, add, on, squash, expectMerged } = repository();
    for (const name of ['a', 'b', 'c']) on(name, () => [add(`${name}1`), add(`${name}2`)]);
    git('revert', '--no-commit', squash('a'), squash('b'));
    git('commit', '-m', 'Revert both');
    squash('c');
    for (const file of ['c1', 'c2']) {
      git('rm', file);
      git('commit', '-m', `Remove ${file}`);
    }
    await expectMerged({ a: false, b: false, c: false });
  });

  test('when one of its rebased commits was reverted', async () => {
    const { git, add, edit, on, revert, expectMerged } = repository();
    on('a', () => [edit('line 5', 'five'), edit('line 15', 'fifteen')]);
    add('other');
    git('cherry-pick', 'a~1', 'a');
    revert('HEAD~1');
    await expectMerged({ a: false });
  });

  test.each([true, false])('when it was only pushed to a deploy remote (with an origin: %s)', async (hasOrigin) => {
    const { git, add, on, expectMerged } = repository();
    on('a', () => add('new.txt'));
    if (hasOrigin) git('update-ref', 'refs/remotes/origin/main', 'main');
    git('update-ref', 'refs/remotes/heroku/main', 'a');
    git('symbolic-ref', 'refs/remotes/heroku/HEAD', 'refs/remotes/heroku/main');
    await expectMerged({ a: false });
  });
});

describe('is merged', () => {
  test('when its squash was built upon', async () => {
    const { git, add, edit, on, squash, expectMerged } = repository();
    on('edited', () => edit('line 5', 'five'));
    on('moved', () => add('old-name'));
    on('released', () => [add('feature'), add('changeset')]);
    for (const name of ['edited', 'moved', 'released']) squash(name);
    edit('five', 'FIVE');
    git('mv', 'old-name', 'new-name');
    git('rm', 'changeset');
    git('commit', '-m', 'Release');
    await expectMerged({ edited: 'squash', moved: 'squash', released: 'squash' });
  });

  test('when it took the default branch in before it was squashed', async () => {
    const { git, add, on, squash, expectMerged } = repository();
    on('a', () => add('new.txt'));
    add('other.txt');
    on('a', () => git('merge', '--no-edit', 'main'));
    await expectMerged({ a: false });
    squash('a');
    await expectMerged({ a: 'squash' });
  });

  test.each(['theirs\nours\n', 'ours\ntheirs\n'])('when both added a line at one spot, settled as %j', async (both) => {
    const { edit, on, expectMerged } = repository();
    on('a', () => edit('line 5\n', 'line 5\nours\n'));
    edit('line 5\n', 'line 5\ntheirs\n');
    edit('theirs\n', both);
    await expectMerged({ a: 'squash' });
  });

  test.each(['origin', 'upstream', 'github'])(
    'into the default branch of the remote %s, whatever its name',
    async (remote) => {
      const { git, add, on, expectMerged } = repository();
      on('a', () => add('new.txt'));
      git('remote', 'add', remote, 'https://example.com/app.git');
      git('update-ref', `refs/remotes/${remote}/trunk`, 'a');
      git('symbolic-ref', `refs/remotes/${remote}/HEAD`, `refs/remotes/${remote}/trunk`);
      if (remote === 'github') git('branch', '--set-upstream-to=github/trunk');
      await expectMerged({ a: 'ancestor' });
    },
  );
});

test.each(['trunk', 'develop'])('%s is the default branch while the main checkout is on another', async (name) => {
  const { git, add, states } = repository();
  git('branch', '--move', name);
  git('checkout', '-b', 'feature');
  add('new.txt');
  expect(await states(name, 'feature')).toMatchObject([{ isDefaultBranch: true }, { merged: false }]);
});

test('the default branch is known as such, and is compared only with its other copies', async () => {
  const { git, on, states } = repository();
  on('a');
  expect(await states('main', 'a')).toEqual([
    { merged: null, mergedBy: null, isDefaultBranch: true },
    { merged: true, mergedBy: 'ancestor', isDefaultBranch: false },
  ]);
  git('update-ref', 'refs/remotes/origin/main', 'main');
  expect(await states('main')).toEqual([{ merged: true, mergedBy: 'ancestor', isDefaultBranch: true }]);
});
