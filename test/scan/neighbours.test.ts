import { renameSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DONE, only, openCore } from '../support/core.ts';
import { incident, makeRepository, PARENT } from '../support/incident.ts';
import { makeFolder, sandbox } from '../support/sandbox.ts';

function move(box, from, to) {
  makeFolder(dirname(box.at(to)));
  renameSync(box.at(from), box.at(to));
}

describe('the entry of a worktree that was renamed by hand', () => {
  const TREE = 'D:/work/wt/a';
  const clean = async (core) => core.carryOut(await core.plan([{ action: 'clean-worktree', paths: [TREE] }]));

  test.each([
    [TREE, 'D:/work/wt/b', 'D:\\work\\wt\\b'],
    [TREE, 'D:/work/wt/old/a', 'D:\\work\\wt\\old\\a'],
    ['D:/work', 'D:/play', 'D:\\play\\wt\\a'],
  ])('is not cleaned when %s became %s', async (from, to, found) => {
    const box = incident(TREE);
    move(box, from, to);
    const core = await openCore({ ...box, home: box.at(PARENT) });
    expect(await clean(core)).toEqual(only('refused', `${found} was moved or copied`));
  });

  test('is not purged when the worktree turns up after the clean', async () => {
    const box = incident(TREE);
    move(box, TREE, 'D:/far/away');
    const core = await openCore({ ...box, home: box.at(PARENT) });
    expect(await clean(core)).toEqual(DONE);
    move(box, 'D:/far/away', 'D:/work/wt/b');
    expect(await core.purge(false)).toEqual(only('refused', 'D:\\work\\wt\\b was moved without git'));
    expect(await core.undo()).toEqual(DONE);
    expect(box.git('D:/work/wt/b', 'status', '--porcelain', '--branch')).toBe('## feature');
  });
});

describe('a clone that borrows objects', () => {
  function withBorrower(borrower, ...options) {
    const box = sandbox();
    makeRepository(box, 'D:/d/repos/lender');
    box.git('D:/', 'clone', '--shared', ...options, box.at('D:/d/repos/lender'), box.at(borrower));
    return box;
  }

  test.each([['D:/repos/fork'], ['D:/repos/lender'], ['D:/fork.git', '--bare']])(
    'holds up its lender from %s',
    async (borrower, ...options) => {
      const core = await openCore(withBorrower(borrower, ...options));
      expect(await core.clean(['D:/d'])).toEqual(only('refused', `${borrower.replaceAll('/', '\\')} borrows`));
    },
  );

  test('is named by purge when it turns up after the clean', async () => {
    const box = withBorrower('D:/far/away');
    const core = await openCore(box);
    expect(await core.clean(['D:/d'])).toEqual(DONE);
    move(box, 'D:/far/away', 'D:/repos/fork');
    expect(await core.purge(false)).toEqual(only('refused', 'D:\\repos\\fork borrows its history'));
  });
});
