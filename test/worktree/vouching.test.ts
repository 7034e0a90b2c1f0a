// Set-ups in which two copies could each pass for the other's second, and both be deleted.
import { linkSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { openCore } from '../support/core.ts';
import { addWorktree, commitFile, incident, makeRepository, PARENT, TREE } from '../support/incident.ts';
import { makeFolder } from '../support/sandbox.ts';

const THESIS = 'the thesis\n';

function link(box, make, target, path) {
  makeFolder(dirname(box.at(path)));
  make(box.at(target), box.at(path), 'junction');
}

function writeAll(box, ...paths) {
  for (const path of paths) box.write(path, THESIS);
}

/** Each gives the paths to clean. */
const SET_UPS: Record<string, (box) => string[]> = {
  'a phantom of a phantom'(box) {
    writeAll(box, 'D:/d/d/x/t.md', 'D:/d/x/t.md');
    return ['D:/d/d', 'D:/d/x'];
  },
  'a phantom of a phantom on another drive'(box) {
    writeAll(box, 'C:/d/c/t.md', 'D:/c/t.md');
    return ['C:/d', 'D:/c'];
  },
  'hard links in two pieces of litter'(box) {
    writeAll(box, 'D:/d/tmp/t.md');
    link(box, linkSync, 'D:/d/tmp/t.md', 'D:/tmp/t.md');
    return ['D:/d/tmp', 'D:/tmp'];
  },
  'a junction from the intended path into the litter'(box) {
    writeAll(box, 'D:/d/x/t.md');
    link(box, symlinkSync, 'D:/d/x', 'D:/x');
    return ['D:/d/x'];
  },
  'a worktree at the intended path'(box) {
    addWorktree(box, 'D:/wt/b');
    writeAll(box, 'D:/d/wt/b/t.md', 'D:/wt/b/t.md');
    return ['D:/d/wt/b', 'D:/wt/b'];
  },
  'a worktree and a main checkout that is litter too'(box) {
    makeRepository(box, 'D:/d/main');
    box.git('D:/d/main', 'worktree', 'add', '--detach', box.at('D:/d/lane'));
    writeAll(box, 'D:/d/lane/.env', 'D:/d/main/.env');
    return ['D:/d/lane', 'D:/d/main'];
  },
  'a worktree inside the main checkout, with its own route in it'(box) {
    addWorktree(box, `${PARENT}/lane`);
    writeAll(box, `${PARENT}/lane/t.md`, `${PARENT}/lane/lane/t.md`);
    return [`${PARENT}/lane`];
  },
  'a commit that only a detached worktree keeps'(box) {
    box.git(TREE, 'checkout', '--detach');
    commitFile(box, TREE, 't.md', THESIS);
    writeAll(box, 'D:/d/repos/app/t.md');
    return ['D:/d/repos', TREE];
  },
};

function copiesLeft(box) {
  const entries = readdirSync(box.mountRoot, { recursive: true, withFileTypes: true });
  return entries.filter(
    (entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name), 'utf8') === THESIS,
  ).length;
}

const CASES = Object.keys(SET_UPS).flatMap((name) => [
  [name, 'together'],
  [name, 'in turn'],
]);

test.each(CASES)('%s, purged %s, leaves a copy', async (name, how) => {
  const box = incident();
  const paths = SET_UPS[name](box);
  const core = await openCore(box);
  for (const path of paths) {
    const choice = { action: path.startsWith('D:/d/') || path.length < 7 ? 'clean' : 'clean-worktree', paths: [path] };
    expect(await core.carryOut(await core.plan([choice]))).toMatchObject([{ outcome: 'done' }]);
    if (how === 'in turn') await core.purge(false);
  }
  await core.purge(false);
  expect(copiesLeft(box)).toBeGreaterThan(0);
});
