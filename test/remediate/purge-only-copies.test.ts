import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { disk } from '../../src/host/disk.ts';
import { DONE, keptFor, only, openCore } from '../support/core.ts';
import { ADMIN, commitFile, incident, makeRepository, PARENT, remove, TREE } from '../support/incident.ts';
import { type Sandbox, sandbox } from '../support/sandbox.ts';
import { gitState, pruneAndCollect, snapshot } from '../support/snapshot.ts';

const posixTest = test.skipIf(process.platform === 'win32');
const read = (box: Sandbox, path: string) => readFileSync(box.at(path), 'utf8');

/** Where the latest run keeps the tree of this name. */
function quarantined(box: Sandbox, host, letter: string, name: string) {
  const folder = `${letter}:/.drive-litter/${host.runs()[0].runId}`;
  return `${folder}/${readdirSync(box.at(folder)).find((slot) => slot.endsWith(`-${name}`))}`;
}

function failure(code: string, details = {}) {
  const cause = { ENOSPC: 'no space left on device', EROFS: 'read-only file system', EACCES: 'permission denied' }[
    code
  ];
  return Object.assign(new Error(`${code}: ${cause}, write`), { code, syscall: 'write', ...details });
}

describe('with no flag, purge', () => {
  test('takes the spare items of a run, names the others, and leaves them to undo', async () => {
    const box = incident();
    for (const path of ['D:/d/same/file', 'D:/same/file']) box.write(path, 'same');
    box.write('D:/d/notes/only.txt', 'only');
    const host = await openCore(box);
    await host.clean(['D:/d/same', 'D:/d/notes', TREE]);
    expect(await host.purgeSafely()).toMatchObject([
      { outcome: 'done' },
      {
        path: 'D:\\d\\notes',
        outcome: 'refused',
        proof: { onlyCopies: { files: 1, bytes: 4, paths: ['D:\\d\\notes\\only.txt'] } },
      },
    ]);
    expect(box.git(PARENT, 'for-each-ref', 'refs/drive-litter')).toBe('');
    expect(await host.undo()).toEqual(DONE);
    expect([readdirSync(box.at('D:/d')), read(box, 'D:/d/notes/only.txt'), host.runs()]).toEqual([
      ['notes'],
      'only',
      [],
    ]);
  });

  test('looks for the second copy now, and not when the run was made', async () => {
    const box = sandbox();
    for (const path of ['D:/d/x/file', 'D:/x/file']) box.write(path, 'same');
    const host = await openCore(box);
    await host.clean(['D:/d']);
    box.write('D:/x/file', 'edited');
    expect(await host.purgeSafely()).toEqual(only('refused', 'second copy'));
    box.write('D:/x/file', 'same');
    expect(await host.purgeSafely()).toEqual(DONE);
  });

  test('never lets two quarantined copies vouch for each other', async () => {
    const box = sandbox();
    // The first was meant for the second's path.
    for (const path of ['C:/d/d/x/file', 'D:/d/x/file']) box.write(path, 'same');
    const host = await openCore(box);
    for (const path of ['C:/d', 'D:/d']) await host.clean([path]);
    const before = snapshot(box.mountRoot);
    expect((await host.purgeSafely()).map(({ outcome }) => outcome)).toEqual(['refused', 'refused']);
    expect(snapshot(box.mountRoot)).toEqual(before);
  });

  test("does not count what only another run's pin keeps", async () => {
    const box = incident();
    box.git(TREE, 'checkout', '--detach');
    commitFile(box, TREE, 'draft.txt', 'pinned\n');
    box.write('C:/d/repos/app/draft.txt', 'pinned\n');
    const host = await openCore(box);
    for (const path of ['D:/d', 'C:/d']) await host.clean([path]);
    expect((await host.purgeSafely()).map(({ outcome }) => outcome)).toEqual(['refused', 'refused']);
  });
});

test.each([
  ['litter', 'D:/d'],
  ['litter', 'C:/d'],
  ['intended', 'D:/d'],
])('the loser of --prefer %s from %s is work until it has a second copy', async (prefer, phantom) => {
  const box = sandbox();
  makeRepository(box);
  box.write(`${PARENT}/a.txt`, 'intended\n');
  box.write(`${phantom}/repos/app/a.txt`, 'litter\n');
  const host = await openCore(box);
  expect(await host.rescue([phantom], { prefer })).toEqual(DONE);
  expect(await host.purge(false)).toEqual(
    keptFor(prefer === 'litter' ? `${PARENT}/a.txt` : `${phantom}/repos/app/a.txt`),
  );
  for (const content of ['intended\n', 'litter\n', 'later\n']) commitFile(box, PARENT, 'a.txt', content);
  await host.purge(false);
  expect(host.runs()).toEqual([]);
});

describe('after a rescue across drives', () => {
  async function rescued(make: (box: Sandbox) => unknown = (box) => box.write('C:/d/app/src/file', 'original')) {
    const box = sandbox();
    make(box);
    const host = await openCore(box);
    expect(await host.rescue(['C:/d'])).toEqual(DONE);
    return { box, host };
  }
  const clone = (box: Sandbox) => makeRepository(box, 'C:/d/app');

  test('a late write to a worktree is work, and undo brings it back', async () => {
    const box = incident('C:/d/wt/a');
    const host = await openCore(box);
    await host.rescue(['C:/d']);
    box.write(`${quarantined(box, host, 'C', 'a')}/a.txt`, 'late');
    expect(await host.purge(false)).toEqual(keptFor('C:/d/wt/a/a.txt'));
    expect(await host.undo()).toEqual(only('done', 'differs from the original, and was kept'));
    expect(read(box, 'C:/d/wt/a/a.txt')).toBe('late');
  });

  test.each<[string, (box: Sandbox) => unknown]>([
    ['deleted', (box) => remove(box, 'D:/app/src')],
    ['cut to nothing', (box) => box.write('D:/app/src/file')],
  ])("the original is work once the copy's contents are %s, and undo brings it back", async (how, empty) => {
    const { box, host } = await rescued();
    empty(box);
    expect(await host.purge(false)).toEqual(keptFor('C:/d/app/src/file'));
    if (how !== 'deleted') renameSync(box.at('D:/app'), box.at('D:/emptied'));
    expect(await host.undo()).toEqual(DONE);
    expect(read(box, 'C:/d/app/src/file')).toBe('original');
  });

  test('a copy that was edited, committed to and packed still holds the original', async () => {
    const { box, host } = await rescued(clone);
    commitFile(box, 'D:/app', 'a.txt', 'edited\n');
    box.git('D:/app', 'gc', '--prune=now');
    expect(await host.purge(false)).toEqual(DONE);
  });

  test('a copy that was edited outside git does not', async () => {
    const { box, host } = await rescued();
    box.write('D:/app/src/file', 'edited');
    expect(await host.purge(false)).toEqual(keptFor('C:/d/app/src/file'));
  });

  test('nor does one whose history was replaced', async () => {
    const { box, host } = await rescued(clone);
    remove(box, 'D:/app/.git');
    box.git('D:/app', 'init');
    expect(await host.purge(false)).toEqual(keptFor('C:/d/app/.git'));
  });

  test.each(['undo', 'purgeSafely'])('a refreshed index is no change to %s', async (verb) => {
    const { box, host } = await rescued(clone);
    const index = readFileSync(box.at('D:/app/.git/index'));
    box.git('D:/app', 'status');
    expect(readFileSync(box.at('D:/app/.git/index'))).not.toEqual(index);
    expect(await host[verb]()).toMatchObject([{ outcome: 'done', reason: null }]);
    expect(existsSync(box.at('D:/app'))).toBe(verb !== 'undo');
  });

  test('but a change to what is staged is one', async () => {
    const { box, host } = await rescued(clone);
    box.git('D:/app', 'rm', '--cached', 'a.txt');
    expect(await host.undo()).toEqual(only('refused', 'has changed since it was copied'));
  });
});

describe('a clone that lends its objects', () => {
  async function cleanedLender() {
    const box = sandbox();
    makeRepository(box);
    box.git(PARENT, 'clone', '.', box.at('C:/tmp/lender'));
    box.git(PARENT, 'clone', '--shared', box.at('C:/tmp/lender'), box.at('D:/borrower'));
    const host = await openCore(box);
    expect(await host.clean(['C:/tmp'])).toEqual(DONE);
    return { box, host };
  }

  test('is work where the borrower is the current repository or is named, and undo mends the borrower', async () => {
    const { box, host } = await cleanedLender();
    const inside = await openCore({ ...box, home: box.at('D:/borrower') });
    expect([await inside.purge(false), (await host.purgePlan({ repos: ['D:/borrower'] })).refusals]).toEqual(
      Array(2).fill(only('refused', 'D:\\borrower borrows its history')),
    );
    expect(await host.undo()).toEqual(DONE);
    expect(box.git('D:/borrower', 'log', '--format=%s')).toBe('Change a.txt');
  });
});

test('a pushed clone that was cleaned with its own worktree holds no work, unless that does', async () => {
  const box = sandbox();
  makeRepository(box);
  box.git(PARENT, 'clone', '.', box.at('C:/tmp/clone'));
  box.git('C:/tmp/clone', 'worktree', 'add', '--detach', box.at('C:/tmp/tree'));
  const host = await openCore(box);
  await host.clean(['C:/tmp']);
  const late = `${quarantined(box, host, 'C', 'tmp')}/tree/late.txt`;
  box.write(late, 'late');
  expect(await host.purge(false)).toEqual(only('refused', '(1 untracked file)'));
  remove(box, late);
  expect(JSON.stringify(await host.purge(false))).not.toMatch(/holds work|elsewhere/);
});

test("an orphaned worktree's edits are work, and its committed files are not", async () => {
  const box = incident();
  remove(box, ADMIN);
  const host = await openCore(box);
  await host.clean(['D:/d']);
  expect((await host.purgePlan()).refusals).toEqual([]);
  box.write(`${quarantined(box, host, 'D', 'd')}/wt/a/a.txt`, 'edited');
  expect(await host.purge(false)).toEqual(only('refused', '(1 untracked file)'));
  expect([await host.undo(), read(box, `${TREE}/a.txt`)]).toEqual([DONE, 'edited']);
});

test.skipIf(spawnSync('git', ['lfs', 'version']).status !== 0)(
  "the git-lfs content of a detached worktree's commits outlives git lfs prune",
  async () => {
    const box = incident();
    box.git(PARENT, 'lfs', 'install', '--local');
    box.git(TREE, 'checkout', '--detach');
    commitFile(box, TREE, '.gitattributes', '*.bin filter=lfs diff=lfs merge=lfs -text\n');
    for (const content of ['first', 'second']) commitFile(box, TREE, 'model.bin', content);
    const host = await openCore(box);
    expect(await host.clean(['D:/d'])).toEqual(DONE);
    box.git(PARENT, 'lfs', 'prune');
    const first = createHash('sha256').update('first').digest('hex');
    expect(Object.keys(snapshot(box.at(`${PARENT}/.git/lfs/objects`))).join()).not.toContain(first);
    pruneAndCollect(box);
    expect(await host.undo()).toEqual(DONE);
    box.git(TREE, 'checkout', 'HEAD~');
    expect(read(box, `${TREE}/model.bin`)).toBe('first');
  },
);

describe('on a full drive', () => {
  /** Nothing can be written until a file has been deleted. */
  function fullDisk() {
    let isFull = true;
    return {
      ...disk,
      writeFileSync(...call: Parameters<typeof disk.writeFileSync>) {
        if (isFull) throw failure('ENOSPC');
        disk.writeFileSync(...call);
      },
      unlinkSync(path: string) {
        disk.unlinkSync(path);
        isFull = false;
      },
    };
  }

  test.each([
    ['purge', []],
    ['purgeSafely', ['C:\\d\\only']],
  ])('%s frees the space', async (verb, left) => {
    const box = sandbox();
    for (const path of ['C:/d/same/file', 'D:/same/file', 'C:/d/only']) box.write(path, 'content');
    await (await openCore(box)).clean(['C:/d/same', 'C:/d/only']);
    const host = await openCore(box, { disk: fullDisk() });
    expect((await host[verb]())[0]).toMatchObject({ outcome: 'done' });
    expect((await host.undo()).map(({ path }) => path)).toEqual(left);
  });

  test('undo says so once, and changes nothing', async () => {
    const box = sandbox();
    box.write('C:/tmp/file', 'content');
    await (await openCore(box)).clean(['C:/tmp']);
    const host = await openCore(box, { disk: fullDisk() });
    expect(await host.undo()).toEqual(only('failed', 'nothing was changed: no space left on device (ENOSPC) at C:'));
  });

  test('a rescue names the destination, and not the source', async () => {
    const box = sandbox();
    box.write('C:/d/app/file', 'content');
    const before = snapshot(box.mountRoot);
    const copyFileSync = (path, dest) => {
      throw failure('ENOSPC', { path, dest });
    };
    const host = await openCore(box, { disk: { ...disk, copyFileSync } });
    expect(await host.rescue(['C:/d'])).toEqual(only('failed', '(ENOSPC) at D:\\'));
    expect(snapshot(box.mountRoot)).toEqual(before);
  });
});

test('a read-only drive is reported as that, by clean and by undo', async () => {
  const box = sandbox();
  box.write('C:/tmp/deep/file', 'content');
  // As Node does, whose recursive mkdir hides the cause.
  const mkdirSync = (path, options) => {
    throw options?.recursive ? Object.assign(new Error('ENOENT'), { code: 'ENOENT' }) : failure('EROFS', { path });
  };
  const readOnly = await openCore(box, {
    disk: { ...disk, mkdirSync },
  });
  expect(await readOnly.clean(['C:/tmp/deep'])).toEqual(
    only('failed', 'read-only file system (EROFS) at C:\\.drive-litter'),
  );
  await (await openCore(box)).clean(['C:/tmp/deep']);
  expect(await readOnly.undo()).toEqual(only('failed', 'read-only file system (EROFS) at C:\\tmp'));
});

describe('before anything is deleted, purge finds', () => {
  async function expectRefusedAndUndone(box: Sandbox, replaced, reason: string) {
    box.write('C:/tmp/a-first', 'content');
    const before = snapshot(box.mountRoot);
    const host = await openCore(box, replaced);
    expect([await host.clean(['C:/tmp']), await host.purge(), await host.undo()]).toEqual([
      DONE,
      only('refused', reason),
      DONE,
    ]);
    expect(snapshot(box.mountRoot)).toEqual(before);
  }

  test.skipIf(process.platform !== 'linux')("a path that is too long only with the quarantine's prefix", async () => {
    const box = sandbox();
    let folder = box.at('C:/tmp');
    while (folder.length < 4080) folder += `/${'x'.repeat(Math.min(200, 4080 - folder.length))}`;
    mkdirSync(folder, { recursive: true });
    await expectRefusedAndUndone(box, {}, 'ENAMETOOLONG');
  });

  test('a folder that this user cannot empty', async () => {
    const box = sandbox();
    box.write('C:/tmp/theirs/file', 'content');
    const isTheirs = (path) => String(path).endsWith('theirs');
    const accessSync = (path) => {
      if (isTheirs(path)) throw failure('EACCES', { path });
    };
    const lstatSync = (path, options) => {
      const stats = disk.lstatSync(path, options);
      return stats && isTheirs(path) ? Object.assign(stats, { uid: 54_321 }) : stats;
    };
    await expectRefusedAndUndone(
      box,
      { disk: { ...disk, accessSync, lstatSync } },
      'theirs cannot be deleted: permission denied',
    );
  });
});

posixTest.each(['D:/d', 'C:/d'])('a file named ..\\x in %s is rescued, and that is undone', async (phantom) => {
  const box = incident();
  box.write(`${phantom}/wt/..\\x`, 'content');
  const [state, files] = [gitState(box, TREE), snapshot(box.at(phantom))];
  const host = await openCore(box);
  expect(await host.rescue([phantom])).toEqual(DONE);
  expect(read(box, 'D:/wt/..\\x')).toBe('content');
  expect([await host.undo(), snapshot(box.at(phantom)), gitState(box, TREE)]).toEqual([DONE, files, state]);
});

test('purge keeps files that the journal does not list', async () => {
  const box = sandbox();
  for (const path of ['D:/d/x/file', 'D:/x/file']) box.write(path, 'same');
  const host = await openCore(box);
  await host.clean(['D:/d']);
  const unlisted = `D:/.drive-litter/${host.runs()[0].runId}/9-thesis/chapter.md`;
  box.write(unlisted, 'only');
  expect(await host.purge(false)).toEqual([...DONE, ...only('refused', 'does not list')]);
  expect(read(box, unlisted)).toBe('only');
});

test('purge keeps a folder that it could not read', async () => {
  const box = sandbox();
  for (const path of ['D:/d/x/closed/file', 'D:/x/closed/file']) box.write(path, 'same');
  const { clean, host } = await openCore(box);
  await clean(['D:/d']);
  const before = snapshot(box.mountRoot);
  const readdirSync = (folder, options) => {
    if (String(folder).endsWith('closed') && String(folder).includes('.drive-litter')) throw failure('EACCES');
    return disk.readdirSync(folder, options);
  };
  // Only the proof is refused, as when the folder's owner can still open it up to delete it.
  const blind = await openCore(box, { machine: { ...host.machine, files: { ...disk, readdirSync } } });
  expect(await blind.purgeSafely()).toEqual(only('refused', 'could not be read'));
  expect(snapshot(box.mountRoot)).toEqual(before);
});
