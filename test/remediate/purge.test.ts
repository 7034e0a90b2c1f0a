import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { disk } from '../../src/host/disk.ts';
import { readHistory, summariseQuarantine } from '../../src/remediate/store/runs.ts';
import { quarantineLines } from '../../src/report/scan-text.ts';
import { openMachine } from '../../src/scan/machine.ts';
import { commitFile, incident, PARENT, remove, TREE } from '../support/incident.ts';
import { sandbox } from '../support/sandbox.ts';
import { expectSoundRepository, snapshot } from '../support/snapshot.ts';
import { DONE, everyDriveAnswers, keptFor, only, openCore } from '../support/core.ts';

test("drops the run's files and parked entry, and never a branch", async () => {
  const box = incident();
  const tip = commitFile(box, TREE, 'kept.txt');
  const host = await openCore(box);
  expect([await host.clean(['D:/d']), await host.purge(false)]).toEqual([DONE, DONE]);
  expect(readdirSync(box.at('D:/')).sort()).toEqual(['repos', 'wt']);
  expect(existsSync(box.at(`${PARENT}/.git/drive-litter`))).toBe(false);
  expect(box.git(PARENT, 'for-each-ref', '--format=%(refname)')).toBe('refs/heads/feature\nrefs/heads/main');
  expect(box.git(PARENT, 'rev-parse', 'feature')).toBe(tip);
  expectSoundRepository(box);
});

test('work needs --discard-work', async () => {
  const box = incident();
  box.write(`${TREE}/.env`, 'KEY=1');
  const host = await openCore(box);
  await host.clean(['D:/d']);
  expect([await host.purge(false), await host.purge(true)]).toEqual([only('refused', '--discard-work'), DONE]);
});

test("a rescue's original needs --discard-work once its copy is gone", async () => {
  const box = sandbox();
  box.write('C:/d/app/file', 'the only copy');
  const host = await openCore(box);
  await host.rescue(['C:/d']);
  remove(box, 'D:/app');
  expect(await host.purge(false)).toEqual(keptFor('C:/d/app/file'));
});

test('a quarantine that holds the current folder is neither purged nor restored', async () => {
  const box = sandbox();
  box.write('C:/tmp/file');
  const outside = await openCore(box);
  await outside.clean(['C:/tmp']);
  const inside = await openCore({ ...box, home: box.at(`C:/.drive-litter/${outside.runs()[0].runId}/1-tmp`) });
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
  const host = await openCore(box, { disk: { ...disk, unlinkSync } });
  expect([await host.clean(['C:/tmp']), await host.purge()]).toEqual([DONE, DONE]);
  expect([snapshot(box.at('C:/')), snapshot(box.at('D:/'))]).toEqual([{}, precious]);
});

test('a delete that silently does nothing is a failure', async () => {
  const box = sandbox();
  box.write('C:/dev/null');
  await (await openCore(box)).clean(['C:/dev/null']);
  const host = await openCore(box, { disk: { ...disk, unlinkSync: () => undefined } });
  expect(await host.purge()).toEqual(only('failed', 'is still there'));
  await expect(host.undo()).rejects.toThrow('partly purged');
});

describe('a journal is not trusted', () => {
  async function edited(edit: (journal, box) => unknown) {
    const box = incident();
    box.write('C:/victim/file', 'precious');
    const host = await openCore(box);
    await host.clean(['D:/d']);
    const path = box.at(`D:/.drive-litter/${host.runs()[0].runId}/journal.json`);
    const journal = JSON.parse(readFileSync(path, 'utf8'));
    const replacement = edit(journal, box);
    writeFileSync(
      path,
      typeof replacement === 'string' || Buffer.isBuffer(replacement) ? replacement : JSON.stringify(journal),
    );
    return { box, host };
  }
  const step = (journal, type: string) => journal.items[0].steps.find((candidate) => candidate.type === type);

  test.each<[string, (journal) => unknown, string]>([
    ['cut short', (journal) => JSON.stringify(journal).slice(0, 50), 'damaged'],
    ['from a newer release', (journal) => Object.assign(journal, { formatVersion: 4 }), 'upgrade drive-litter'],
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
      'with separators in a route',
      (journal) => Object.assign(step(journal, 'stow-gitfile'), { route: [join('..', '..', 'x')] }),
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
    const { box, host } = await edited(edit);
    const before = snapshot(box.mountRoot);
    await expect(host.undo()).rejects.toThrow(reason);
    expect(await host.purge()).toEqual(only('refused', reason));
    expect(snapshot(box.mountRoot)).toEqual(before);
  });

  test('one that names a victim cannot overwrite or delete it', async () => {
    const { box, host } = await edited((journal) => {
      step(journal, 'quarantine').path = 'C:/victim';
      step(journal, 'park').entry.adminDir = 'C:/victim/worktrees/file';
    });
    expect(await host.undo()).toEqual(only('refused', 'exists again'));
    await host.purge();
    expect(snapshot(box.at('C:/'))).toEqual({ '/victim': 'folder', '/victim/file': expect.any(String) });
  });

  test('one that has lost its items does not lose their files', async () => {
    const { host } = await edited((journal) => Object.assign(journal, { items: [] }));
    expect([await host.undo(), await host.purge(false)]).toEqual(Array(2).fill(only('refused', 'does not list')));
  });

  test('one that an editor saved as UTF-16 still opens', async () => {
    const { host } = await edited((journal) => Buffer.from(`\ufeff${JSON.stringify(journal)}\r\n`, 'utf16le'));
    expect(await host.undo()).toEqual(DONE);
  });

  test("a link in a run's place is not a run", async () => {
    const box = sandbox();
    box.write('C:/victim/file');
    box.mkdir('D:/.drive-litter');
    symlinkSync(box.at('C:/victim'), box.at('D:/.drive-litter/20200101-000000-abcd'), 'junction');
    expect(await (await openCore(box)).purge()).toEqual([]);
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
  const host = await openCore(box, { disk: guarded, machine });
  expect(await host.clean(['C:/tmp'])).toEqual(DONE);
  expect(host.runs()).toMatchObject([{ state: 'complete' }, { state: 'unreadable' }]);
  expect(quarantineLines(summariseQuarantine(readHistory(machine)), [])).toEqual([
    expect.stringContaining('from 1 run'),
    expect.stringContaining('D:\\.drive-litter could not be read: permission denied'),
    expect.stringContaining('20000101-000000-aaaa could not be read'),
  ]);
  expect(await host.undo()).toEqual(DONE);
});
