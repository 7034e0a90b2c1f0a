import { describe, expect, test } from 'vitest';
import { commitFile, incident, makeRepository, PARENT, remove, TREE } from '../support/incident.ts';
import { type Sandbox, sandbox } from '../support/sandbox.ts';
import { snapshot } from '../support/snapshot.ts';
import { DONE, only } from '../support/core.ts';

const apply = (box: Sandbox, ...args: string[]) => box.run([...args, '--apply', '--yes', '--json']).json();

function expectNeedsDiscardWork(box: Sandbox, runId: string, reason: string) {
  const before = snapshot(box.mountRoot);
  expect(apply(box, 'purge', runId).items).toEqual(only('refused', reason));
  expect(snapshot(box.mountRoot)).toEqual(before);
  expect(apply(box, 'purge', runId, '--discard-work').items).toEqual(DONE);
}

describe('a worktree that held no work when it was cleaned', () => {
  function cleaned(change: (box: Sandbox, quarantined: string) => unknown) {
    const box = incident();
    commitFile(box, TREE, 'mine.txt');
    const { runId } = apply(box, 'clean', 'D:/d');
    change(box, `D:/.drive-litter/${runId}/2-d/wt/a`);
    return { box, runId };
  }

  test.each<[string, (box: Sandbox, quarantined: string) => unknown, string]>([
    ['a late write', (box, tree) => box.write(`${tree}/a.txt`, 'late'), '(1 modified file)'],
    ['its branch was deleted', (box) => box.git(PARENT, 'branch', '-D', 'feature'), '(1 commit on no branch)'],
    [
      'its parent was cloned anew',
      (box) => {
        remove(box, PARENT);
        makeRepository(box);
      },
      'may be the only copy',
    ],
  ])('needs --discard-work after %s', (_, change, reason) => {
    const { box, runId } = cleaned(change);
    expectNeedsDiscardWork(box, runId, reason);
  });

  test('is not purged when git cannot say what it holds', () => {
    const { box, runId } = cleaned((broken) => broken.write(`${PARENT}/.git/config`, '['));
    expect(apply(box, 'purge', runId).items).toEqual(only('refused', 'could not be asked'));
  });

  test.each<[string, (box: Sandbox) => unknown]>([
    [
      'has moved on',
      (box) => {
        box.git(PARENT, 'checkout', 'feature');
        commitFile(box, PARENT, 'next.txt');
      },
    ],
    [
      'was merged and deleted',
      (box) => {
        box.git(PARENT, 'merge', 'feature');
        box.git(PARENT, 'branch', '-d', 'feature');
      },
    ],
  ])('is purged when its branch %s', (_, change) => {
    const { box, runId } = cleaned(change);
    expect(apply(box, 'purge', runId).items).toEqual(DONE);
  });
});

test('a stale entry that holds no work is purged', () => {
  const box = incident();
  remove(box, TREE);
  const { runId } = apply(box, 'clean', '--repo', PARENT);
  expect(apply(box, 'purge', runId).items).toEqual(DONE);
});

describe('a clone with everything pushed', () => {
  function cloned() {
    const box = sandbox();
    makeRepository(box);
    box.git(PARENT, 'clone', '.', box.at('C:/tmp/clone'));
    return box;
  }

  test('needs --discard-work, since its remote may have changed', () => {
    const box = cloned();
    expectNeedsDiscardWork(box, apply(box, 'clean', 'C:/tmp').runId, 'second copy');
  });

  test('needs --discard-work after a commit in the quarantine', () => {
    const box = cloned();
    const { runId } = apply(box, 'clean', 'C:/tmp');
    commitFile(box, `C:/.drive-litter/${runId}/1-tmp/clone`, 'late.txt');
    expectNeedsDiscardWork(box, runId, '(1 unpushed commit)');
  });

  test("needs --discard-work while it keeps an earlier run's worktree", () => {
    const box = cloned();
    box.git('C:/tmp/clone', 'worktree', 'add', '--detach', box.at('C:/tmp/wt'));
    commitFile(box, 'C:/tmp/wt', 'only-here.txt');
    const earlier = apply(box, 'clean', 'C:/tmp/wt').runId;
    expectNeedsDiscardWork(box, apply(box, 'clean', 'C:/tmp/clone').runId, `for run ${earlier}`);
  });
});
