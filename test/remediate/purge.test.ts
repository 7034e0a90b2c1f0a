import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { disk } from '../../src/host/disk.ts';
import { openMachine } from '../../src/scan/machine.ts';
import { commitFile, incident, PARENT, remove, TREE } from '../support/incident.ts';
import { sandbox } from '../support/sandbox.ts';
import { expectSoundRepository, snapshot } from '../support/snapshot.ts';
import { DONE, everyDriveAnswers, only, workshop } from '../support/workshop.ts';

test("drops the run's files, pins and parked entry, and never a branch", async () => {
  const box = incident();
  const tip = commitFile(box, TREE, 'kept.txt');
  const shop = await workshop(box);
  expect([await shop.clean([]), await shop.purge(false)]).toEqual([DONE, DONE]);
  expect(readdirSync(box.at('D:/')).sort()).toEqual(['repos', 'wt']);
  expect(existsSync(box.at(`${PARENT}/.git/drive-litter`))).toBe(false);
  expect(box.git(PARENT, 'for-each-ref', '--format=%(refname)')).toBe('refs/heads/feature\nrefs/heads/main');
  expect(box.git(PARENT, 'rev-parse', 'feature')).toBe(tip);
  expectSoundRepository(box);
});

test('work needs --discard-work', async () => {
  const box = incident();
  box.write(`${TREE}/.env`);
  const shop = await workshop(box);
  await shop.clean(['D:/d']);
  expect([await shop.purge(false), await shop.purge(true)]).toEqual([only('refused', '--discard-work'), DONE]);
});

test("a rescue's original needs --discard-work once its copy is gone", async () => {
  const box = sandbox();
  box.write('C:/d/app/file', 'the only copy');
  const shop = await workshop(box);
  await shop.rescue(['C:/d']);
  remove(box, 'D:/app');
  expect(await shop.purge(false)).toEqual(only('refused', 'D:\\app is gone'));
});

test('a quarantine that holds the current folder is neither purged nor restored', async () => {
  const box = sandbox();
  box.write('C:/tmp/file');
  const outside = await workshop(box);
  await outside.clean(['C:/tmp']);
  const inside = await workshop({ ...box, home: box.at(`C:/.drive-litter/${outside.runs()[0].runId}/1-tmp`) });
  expect([await inside.purge(), await inside.undo()]).toEqual(Array(2).fill(only('refused', 'the current folder')));
});

test('links are unlinked, and read-only things go', async () => {
  const box = sandbox();
  box.write('D:/precious/file', 'precious');
  chmodSync(box.write('C:/tmp/locked/né'), 0o444);
  symlinkSync(box.at('D:/precious'), box.at('C:/tmp/locked/node_modules'), 'junction');
  chmodSync(box.at('C:/tmp/locked'), 0o555);
  const precious = snapshot(box.at('D:/'));
  // As Windows behaves, and as Linux would for any user but root.
  const unlinkSync = (path) => {
    const isReadOnly = [path, join(path, '..')].some((entry) => !(disk.lstatSync(entry).mode & 0o200));
    if (isReadOnly) throw Object.assign(new Error('EPERM: operation not permitted, unlink'), { code: 'EPERM' });
    disk.unlinkSync(path);
  };
  const shop = await workshop(box, { disk: { ...disk, unlinkSync } });
  expect([await shop.clean(['C:/tmp']), await shop.purge()]).toEqual([DONE, DONE]);
  expect([snapshot(box.at('C:/')), snapshot(box.at('D:/'))]).toEqual([{}, precious]);
});

test('a delete that silently does nothing is a failure', async () => {
  const box = sandbox();
  box.write('C:/dev/null');
  await (await workshop(box)).clean(['C:/dev/null']);
  const shop = await workshop(box, { disk: { ...disk, unlinkSync: () => undefined } });
  expect(await shop.purge()).toEqual(only('failed', 'is still there'));
  await expect(shop.undo()).rejects.toThrow('partly purged');
});

describe('a journal is not trusted', () => {
  async function edited(edit: (journal, box) => unknown) {
    const box = incident();
    box.write('C:/victim/file', 'precious');
    const shop = await workshop(box);
    await shop.clean([]);
    const path = box.at(`D:/.drive-litter/${shop.runs()[0].runId}/journal.json`);
    const journal = JSON.parse(readFileSync(path, 'utf8'));
    const replacement = edit(journal, box);
    writeFileSync(
      path,
      typeof replacement === 'string' || Buffer.isBuffer(replacement) ? replacement : JSON.stringify(journal),
    );
    return { box, shop };
  }
  const step = (journal, type: string) => journal.items[0].steps.find((candidate) => candidate.type === type);

  test.each<[string, (journal) => unknown, string]>([
    ['cut short', (journal) => JSON.stringify(journal).slice(0, 50), 'damaged'],
    ['from a newer release', (journal) => Object.assign(journal, { formatVersion: 2 }), 'upgrade drive-litter'],
    ['of another run', (journal) => Object.assign(journal, { runId: '../../victim' }), 'names another run'],
    [
      'with a slot outside the run',
      (journal) => Object.assign(step(journal, 'quarantine'), { slot: '../../../c/victim' }),
      'damaged',
    ],
    [
      'with a route outside the run',
      (journal) => Object.assign(step(journal, 'stow-gitfile'), { route: ['..', 'x'] }),
      'damaged',
    ],
    [
      'with a backslash route',
      (journal) => Object.assign(step(journal, 'stow-gitfile'), { route: ['..\\..\\x'] }),
      'damaged',
    ],
    [
      'with an entry number that is a path',
      (journal) => Object.assign(step(journal, 'park').entry, { number: '/../..' }),
      'damaged',
    ],
    [
      'that relinks any file',
      (journal) =>
        journal.items[0].steps.push({ type: 'relink', file: 'C:/victim/file', before: '', after: 'precious' }),
      'damaged',
    ],
  ])('one %s changes nothing', async (_, edit, reason) => {
    const { box, shop } = await edited(edit);
    const before = snapshot(box.mountRoot);
    await expect(shop.undo()).rejects.toThrow(reason);
    expect(await shop.purge()).toEqual(only('refused', reason));
    expect(snapshot(box.mountRoot)).toEqual(before);
  });

  test('one that names a victim cannot overwrite or delete it', async () => {
    const { box, shop } = await edited((journal) => {
      step(journal, 'quarantine').path = 'C:/victim';
      step(journal, 'park').entry.adminDir = 'C:/victim/worktrees/file';
    });
    expect(await shop.undo()).toEqual(only('refused', 'exists again'));
    await shop.purge();
    expect(snapshot(box.at('C:/'))).toEqual({ '/victim': 'folder', '/victim/file': expect.any(String) });
  });

  test('one that has lost its items does not lose their files', async () => {
    const { shop } = await edited((journal) => Object.assign(journal, { items: [] }));
    expect([await shop.undo(), await shop.purge(false)]).toEqual(Array(2).fill(only('refused', 'does not list')));
  });

  test('one that an editor saved as UTF-16 still opens', async () => {
    const { shop } = await edited((journal) => Buffer.from(`\ufeff${JSON.stringify(journal)}\r\n`, 'utf16le'));
    expect(await shop.undo()).toEqual(DONE);
  });

  test("a link in a run's place is not a run", async () => {
    const box = sandbox();
    box.write('C:/victim/file');
    box.mkdir('D:/.drive-litter');
    symlinkSync(box.at('C:/victim'), box.at('D:/.drive-litter/20200101-000000-abcd'), 'junction');
    expect(await (await workshop(box)).purge()).toEqual([]);
    expect(existsSync(box.at('C:/victim/file'))).toBe(true);
  });
});

test("another user's run hides no other run, and their store stops none", async () => {
  const box = sandbox();
  const theirs = ['C:/.drive-litter/20000101-000000-aaaa', 'D:/.drive-litter'].map(box.at);
  for (const path of ['C:/tmp/x', 'C:/.drive-litter/20000101-000000-aaaa/1', 'D:/.drive-litter/x']) box.write(path);
  function listUnlessTheirs(folder: string, options) {
    if (theirs.includes(folder)) throw Object.assign(new Error('EACCES: permission denied'), { code: 'EACCES' });
    return disk.readdirSync(folder, options);
  }
  const guarded = { ...disk, readdirSync: listUnlessTheirs } as never;
  const machine = await openMachine({ ...box, cwd: box.home, platform: process.platform }, guarded, everyDriveAnswers);
  const shop = await workshop(box, { disk: guarded, machine });
  expect(await shop.clean(['C:/tmp'])).toEqual(DONE);
  expect(shop.runs()).toMatchObject([{ state: 'complete' }, { state: 'unreadable' }]);
  expect(await shop.undo()).toEqual(DONE);
});
