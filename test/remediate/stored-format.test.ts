// Users' disks hold runs in this layout, so every later release must open it. Add formats; never edit one.
import { readFileSync, renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ADMIN, incident, PARENT, TREE } from '../support/incident.ts';
import { gitState } from '../support/snapshot.ts';

const RUN = '20260301-143000-9f2c';
const FOLDER = `D:/.drive-litter/${RUN}`;

function storeInFormat1(box) {
  const head = box.git(TREE, 'rev-parse', 'HEAD');
  const tree = readFileSync(box.at(`${ADMIN}/gitdir`), 'utf8').replace(/\/\.git\s*$/, '');
  const entry = { adminDir: ADMIN, tree, number: 1 };
  const steps = [
    { type: 'lock', entry },
    { type: 'pin', entry },
    { type: 'quarantine', path: 'D:/d', identity: '1:2', slot: '2-d' },
    { type: 'stow-gitfile', tree: '2-d', route: ['wt', 'a', '.git'], slot: '3-gitfile', owner: { entry, depth: 0 } },
    { type: 'park', entry, head },
    { type: 'repin', entry },
  ];
  const items = [{ path: 'D:\\d', files: 5, bytes: 120, risks: { staged: 1 }, steps }];
  const header = { formatVersion: 1, runId: RUN, command: 'clean', createdAt: '2026-03-01T14:30:00.000Z' };
  box.write(`${FOLDER}/journal.json`, JSON.stringify({ ...header, state: 'complete', items }));
  box.write(`${ADMIN}/locked`, `drive-litter:${RUN}`);
  const pin = box.git(TREE, 'commit-tree', '-m', 'Pin', '-m', `HEAD ${head}`, '-p', head, box.git(TREE, 'write-tree'));
  box.git(PARENT, 'update-ref', `refs/drive-litter/${RUN}/1/objects`, pin);
  renameSync(box.at('D:/d'), box.at(`${FOLDER}/2-d`));
  renameSync(box.at(`${FOLDER}/2-d/wt/a/.git`), box.at(`${FOLDER}/3-gitfile`));
  box.mkdir(`${PARENT}/.git/drive-litter`);
  renameSync(box.at(ADMIN), box.at(`${PARENT}/.git/drive-litter/${RUN}-1`));
}

test('a clean that was stored in format 1 is listed and undone', () => {
  const box = incident();
  box.write(`${TREE}/a.txt`, 'staged\n');
  box.git(TREE, 'add', 'a.txt');
  const before = gitState(box, TREE);
  storeInFormat1(box);

  expect(box.run(['history', '--json']).json().runs).toMatchObject([
    { runId: RUN, state: 'complete', risks: ['staged'] },
  ]);
  expect(box.run(['undo', '--apply', '--yes', '--json']).json().items).toMatchObject([{ outcome: 'done' }]);
  expect(gitState(box, TREE)).toEqual(before);
  expect(box.git(PARENT, 'for-each-ref', 'refs/drive-litter')).toBe('');
});
