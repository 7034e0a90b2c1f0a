import { describe, expect, test } from 'vitest';
import { examineStaleEntries, knownParents } from '../../src/scan/examine.ts';
import { examineNamedWorktrees, findStaleEntry } from '../../src/scan/worktrees.ts';
import { addWorktree, incident, openScanner, PARENT, remove, TREE } from '../support/incident.ts';

describe('a worktree that is named', () => {
  test.each([
    [PARENT, 'is a main checkout'],
    [`${PARENT}/lib`, 'is not a linked worktree'],
    ['D:/wt/a/lib', 'is part of the worktree D:\\wt\\a'],
    ['D:/wt', 'is not a git worktree'],
    ['D:/wt/b', 'does not exist'],
  ])('%s %s', async (typed, message) => {
    const box = incident('D:/wt/a');
    await expect(examineNamedWorktrees(await openScanner(box), {}, [typed])).rejects.toThrow(message);
  });

  test.each([
    ['D:/wt/b', '--repo'],
    ['D:wtb', 'forward slashes'],
  ])('and is missing, as %s is, gets a hint about %s', async (typed, advice) => {
    const scanner = await openScanner(incident('D:/wt/a'));
    await expect(examineNamedWorktrees(scanner, {}, [typed])).rejects.toMatchObject({
      hint: expect.stringContaining(advice),
    });
  });

  test('is examined once, however it is spelled', async () => {
    const box = incident('D:/wt/a');
    expect(await examineNamedWorktrees(await openScanner(box), {}, ['/d/WT/A', 'D:\\wt\\a\\'])).toMatchObject([
      { path: 'D:\\wt\\a', files: 4, blockers: [], repositories: [{ state: 'registered' }] },
    ]);
  });
});

test('an entry stays reachable after its litter was deleted by hand', async () => {
  const box = incident();
  addWorktree(box, 'D:/wt/elsewhere');
  remove(box, 'D:/wt/elsewhere');
  remove(box, 'D:/d');
  const scanner = await openScanner(box, box.at(PARENT));
  const parents = knownParents(scanner.machine, [], [box.at(PARENT)], []);
  const stale = { path: 'D:\\d\\wt\\a', gone: true, action: 'deregister-first', repositories: [{ state: 'stale' }] };
  expect(await examineStaleEntries(scanner.machine, scanner.git, parents, [])).toMatchObject([stale]);
  expect(await findStaleEntry(scanner, {}, TREE.toUpperCase())).toMatchObject(stale);
  expect(await findStaleEntry(scanner, {}, 'D:/d/wt/other')).toBeUndefined();
});
