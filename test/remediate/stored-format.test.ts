// Users' disks hold runs in this layout, so every later release must open it. Add formats; never edit one.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync, renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DONE, keptFor, only, openCore } from '../support/core.ts';
import { ADMIN, commitFile, incident, PARENT, TREE } from '../support/incident.ts';
import { sandbox } from '../support/sandbox.ts';
import { expectSoundRepository, gitState, pruneAndCollect, snapshot } from '../support/snapshot.ts';

const RUN = '20260301-143000-9f2c';
const FOLDER = `D:/.drive-litter/${RUN}`;

function storePack(box, head: string) {
  const input = `${head}\n^${box.git(PARENT, 'rev-parse', 'main')}\n`;
  box.write(`${ADMIN}/drive-litter-objects/roots`, `HEAD ${head}\n${input}`);
  box.mkdir(`${ADMIN}/drive-litter-objects/pack`);
  const args = ['pack-objects', '--quiet', '--revs', box.at(`${ADMIN}/drive-litter-objects/pack/pack`)];
  execFileSync('git', args, { cwd: box.at(PARENT), env: box.env, input });
  box.write(`${ADMIN}/drive-litter-branch.json`, '{"settings":[["branch.feature.remote","origin"]],"reflog":""}');
}

function storeClean(box, formatVersion: number, risks: object) {
  const head = box.git(TREE, 'rev-parse', 'HEAD');
  const tree = readFileSync(box.at(`${ADMIN}/gitdir`), 'utf8').replace(/\/\.git\s*$/, '');
  const entry = { adminDir: ADMIN, tree, number: 1 };
  const steps = [
    { type: 'lock', entry },
    { type: formatVersion > 2 ? 'pack' : 'pin', entry },
    {
      type: 'quarantine',
      path: 'D:/d',
      identity: '1:2',
      slot: '2-d',
      ...(formatVersion > 1 && { intendedPath: 'D:/' }),
    },
    { type: 'stow-gitfile', tree: '2-d', route: ['wt', 'a', '.git'], slot: '3-gitfile', owner: { entry, depth: 0 } },
    { type: 'park', entry, head },
    ...(formatVersion > 2
      ? [
          { type: 'repack', entry },
          { type: 'delete-branch', entry, branch: 'feature', head },
        ]
      : [{ type: 'repin', entry }]),
  ];
  const items = [{ path: 'D:\\d', files: 5, bytes: 120, risks, steps }];
  const header = { formatVersion, runId: RUN, command: 'clean', createdAt: '2026-03-01T14:30:00.000Z' };
  box.write(`${FOLDER}/journal.json`, JSON.stringify({ ...header, state: 'complete', items }));
  box.write(`${ADMIN}/locked`, `drive-litter:${RUN}`);
  if (formatVersion > 2) storePack(box, head);
  else {
    const pin = box.git(
      TREE,
      'commit-tree',
      '-m',
      'Pin',
      '-m',
      `HEAD ${head}`,
      '-p',
      head,
      box.git(TREE, 'write-tree'),
    );
    box.git(PARENT, 'update-ref', `refs/drive-litter/${RUN}/1/objects`, pin);
  }
  renameSync(box.at('D:/d'), box.at(`${FOLDER}/2-d`));
  renameSync(box.at(`${FOLDER}/2-d/wt/a/.git`), box.at(`${FOLDER}/3-gitfile`));
  box.mkdir(`${PARENT}/.git/drive-litter`);
  renameSync(box.at(ADMIN), box.at(`${PARENT}/.git/drive-litter/${RUN}-1`));
}

test.each([1, 2])('a clean that was stored in format %i is listed and undone', (format) => {
  const box = incident();
  box.write(`${TREE}/a.txt`, 'staged\n');
  box.git(TREE, 'add', 'a.txt');
  const before = gitState(box, TREE);
  storeClean(box, format, { staged: 1 });

  expect(box.run(['history', '--json']).json().runs).toMatchObject([
    { runId: RUN, state: 'complete', risks: ['staged'] },
  ]);
  expect(box.run(['undo', '--apply', '--yes', '--json']).json().items).toMatchObject([{ outcome: 'done' }]);
  expect(gitState(box, TREE)).toEqual(before);
  expect(box.git(PARENT, 'for-each-ref', 'refs/drive-litter')).toBe('');
});

test('one in format 3 is undone from its pack, with its deleted branch', async () => {
  const box = incident();
  commitFile(box, TREE, 'mine.txt');
  const before = gitState(box, TREE);
  storeClean(box, 3, {});
  box.git(PARENT, 'branch', '-D', 'feature');
  pruneAndCollect(box);
  expect(await (await openCore(box)).undo()).toEqual(DONE);
  expect([gitState(box, TREE), box.git(PARENT, 'config', 'branch.feature.remote')]).toEqual([before, 'origin']);
});

test.each([true, false])(
  'one in format 2 whose ref a pruning fetch took is undone only if its commits are left: %s',
  async (areLeft) => {
    const box = incident();
    commitFile(box, TREE, 'mine.txt');
    storeClean(box, 2, {});
    box.git(PARENT, 'update-ref', '-d', `refs/drive-litter/${RUN}/1/objects`);
    if (!areLeft) box.git(PARENT, 'branch', '-D', 'feature');
    pruneAndCollect(box);
    expect(await (await openCore(box)).undo()).toEqual(areLeft ? DONE : only('refused', 'cannot find all the history'));
    expectSoundRepository(box);
  },
);

test.each([1, 2])(
  'one in format %i is undone in part, and the rest is proven spare by its intended path',
  async (format) => {
    const box = incident();
    for (const path of ['D:/d/notes.txt', 'D:/d/same.txt', 'D:/same.txt']) box.write(path, path.slice(-8));
    storeClean(box, format, {});
    const host = await openCore(box);
    expect(await host.purgeSafely()).toEqual(keptFor('D:/d/notes.txt'));
    expect([await host.undo(['D:/d/notes.txt']), await host.purgeSafely(), host.runs()]).toEqual([DONE, DONE, []]);
  },
);

test('what format 1 recorded as ignored needs no --discard-work if it can be rebuilt', async () => {
  const box = incident();
  commitFile(box, TREE, 'package.json', '{}');
  commitFile(box, TREE, '.gitignore', 'node_modules\n');
  box.write(`${TREE}/node_modules/x/package.json`, '{}');
  storeClean(box, 1, { ignored: 1 });
  expect(await (await openCore(box)).purge(false)).toEqual(DONE);
});

/** A rescue from C: that displaced a file on D:, and a clean of which one file has been undone. */
function storeTriage(box, journalName = 'journal.json') {
  const header = {
    formatVersion: 2,
    runId: RUN,
    command: 'triage',
    createdAt: '2026-03-01T14:30:00.000Z',
    state: 'complete',
  };
  const size = { files: 1, bytes: 3, risks: {} };
  const [identity, store] = ['1:2', 'D:/.drive-litter'];
  const rescued = [
    { type: 'quarantine', path: 'D:/x', identity, slot: '1-x', store, intendedPath: 'D:/x', displaced: true },
    { type: 'copy', from: 'C:/d/x', to: 'D:/x', slot: '2-receipt' },
    { type: 'quarantine', path: 'C:/d/x', identity, slot: '3-x', receipt: '2-receipt' },
  ];
  const cleaned = [{ type: 'quarantine', path: 'C:/tmp', identity, slot: '4-tmp', restored: [['back']] }];
  const items = [
    { path: 'C:\\d', ...size, steps: rescued },
    { path: 'C:\\tmp', ...size, steps: cleaned },
  ];
  const folder = `C:/.drive-litter/${RUN}`;
  box.write(`${folder}/${journalName}`, JSON.stringify({ ...header, items }));
  box.write(`${FOLDER}/journal.json`, JSON.stringify({ ...header, items: [] }));
  box.write(`${folder}/2-receipt`, createHash('sha256').update('file 3\0new').digest('hex'));
  for (const path of [`${folder}/3-x`, 'D:/x', `${folder}/4-tmp/rest`, 'C:/tmp/back']) box.write(path, 'new');
  box.write(`${FOLDER}/1-x`, 'old');
}

test('what format 2 added is read: a displaced file on another drive, and the rest of a tree', async () => {
  const [box, expected] = [sandbox(), sandbox()];
  storeTriage(box);
  for (const path of ['C:/d/x', 'C:/tmp/rest', 'C:/tmp/back']) expected.write(path, 'new');
  expected.write('D:/x', 'old');
  const host = await openCore(box);
  expect(await host.purge(false)).toEqual([...keptFor('D:/x'), ...keptFor('C:/tmp/rest')]);
  expect(await host.undo()).toEqual([...DONE, ...DONE]);
  expect(snapshot(box.mountRoot)).toEqual(snapshot(expected.mountRoot));
});

test('a journal named purging.json is a purge to be finished', async () => {
  const box = sandbox();
  storeTriage(box, 'purging.json');
  const host = await openCore(box);
  await expect(host.undo()).rejects.toThrow('partly purged');
  expect(await host.purge(false)).toEqual([...keptFor('D:/x'), ...keptFor('C:/tmp/rest')]);
  expect([await host.purge(), host.runs()]).toEqual([[...DONE, ...DONE], []]);
});
