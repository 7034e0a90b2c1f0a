import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createFsFromVolume, Volume } from 'memfs';
import { describe, expect, test } from 'vitest';
import { withMedia } from '../../src/host/drive-probe.ts';
import { scanDocument } from '../../src/report/scan-json.ts';
import { openMachine } from '../../src/scan/machine.ts';
import { scan } from '../../src/scan/scan.ts';
import { everyDriveAnswers } from '../support/core.ts';

const FIXTURES = 'test/fixtures/litter';
const at = (path: string) => resolve('/drives', path.charAt(0).toLowerCase(), path.slice(3));
const failure = (code: string, text: string) => Object.assign(new Error(`${code}: ${text}, read`), { code });

async function scanVolume(
  { files, links = {}, cwd = 'C:/', ignore = [], env = {} },
  { replace = (_volume) => ({}), probe = everyDriveAnswers, scope = {} } = {},
) {
  const entries = Object.entries({ 'C:/': null, 'D:/': null, ...files }).map(([path, content]) => [at(path), content]);
  const volume = createFsFromVolume(
    Volume.fromJSON({ ...Object.fromEntries(entries), '/config.json': JSON.stringify({ ignore }) }),
  );
  for (const [path, target] of Object.entries<string>(links)) volume.symlinkSync(at(target), at(path));
  const environment = {
    env: { DRIVE_ROOT_LITTER_MOUNT_ROOT: '/drives', DRIVE_LITTER_CONFIG: '/config.json', ...env },
    cwd: at(cwd),
    platform: process.platform,
  };
  const machine = await openMachine(environment, Object.assign(Object.create(volume), replace(volume)), probe);
  const git = () => Promise.reject(new Error('git is not needed here'));
  return scanDocument(await scan({ machine, git }, scope));
}

test.each(readdirSync(FIXTURES))('%s', async (name) => {
  const fixture = JSON.parse(readFileSync(join(FIXTURES, name), 'utf8'));
  expect(await scanVolume(fixture)).toMatchObject({ status: 'litter', findings: [], skipped: [], ...fixture.expected });
});

const PHANTOM = { files: { 'D:/d/wt/a/x': 'x', 'D:/d/wt/b/y': 'y', 'D:/wt': null } };

/** Makes one method fail for one path. */
const failing = (method: string, path: string, error: Error) => (volume) => ({
  [method]: (target, ...rest) => {
    if (target === at(path)) throw error;
    return volume[method](target, ...rest);
  },
});

describe('what cannot be read is never clean', () => {
  test('a folder inside a finding', async () => {
    const replace = failing('opendirSync', 'D:/d/wt/a', failure('EACCES', 'permission denied'));
    expect(await scanVolume(PHANTOM, { replace })).toMatchObject({
      findings: [
        { files: 1, action: 'review', unreadable: [{ path: 'D:\\d\\wt\\a', reason: 'permission denied (EACCES)' }] },
      ],
    });
  });

  test('a folder on the way to one', async () => {
    const replace = failing('readdirSync', 'C:/mnt', failure('EPERM', 'operation not permitted'));
    expect(await scanVolume({ files: { 'C:/mnt/d/x': 'x' } }, { replace })).toMatchObject({
      status: 'incomplete',
      unreadable: [{ path: 'C:\\mnt' }],
    });
  });

  test('a locked volume and a lost one, beside a drive that is scanned', async () => {
    const probe = () => Promise.resolve([{ letter: 'C' }, { letter: 'D', error: failure('EIO', 'i/o error') }]);
    expect(await scanVolume({ files: { 'E:/': null } }, { probe })).toMatchObject({
      status: 'incomplete',
      drives: [{ state: 'scanned' }, { state: 'unreadable', reason: 'i/o error (EIO)' }, { state: 'timed-out' }],
    });
  });

  test('a lost drive still lends its letter to a finding', async () => {
    const probe = () => Promise.resolve([{ letter: 'C' }]);
    expect(await scanVolume({ files: { 'C:/d/wt/x': 'x', 'D:/wt': null } }, { probe })).toMatchObject({
      findings: [{ path: 'C:\\d', confidence: 'low', evidence: ['D:\\ could not be read, so it was not compared'] }],
    });
  });

  test('a lost drive that the config ignores is only listed', async () => {
    const probe = () => Promise.resolve([{ letter: 'C' }]);
    expect(await scanVolume({ files: {}, ignore: ['D:/'] }, { probe })).toMatchObject({
      status: 'clean',
      skipped: [{ path: 'D:\\', reason: 'ignored' }],
    });
  });

  test('a file that vanishes during the walk', async () => {
    const replace = failing('lstatSync', 'D:/d/wt/a/x', failure('ENOENT', 'no such file'));
    expect(await scanVolume(PHANTOM, { replace })).toMatchObject({
      findings: [{ files: 1, evidence: ['D:\\wt also exists', expect.stringContaining('changed while')] }],
    });
  });

  test('a phantom that vanishes before the walk', async () => {
    const replace = failing('lstatSync', 'D:/d', failure('ENOENT', 'no such file'));
    expect(await scanVolume(PHANTOM, { replace })).toMatchObject({ status: 'incomplete' });
  });
});

test.each([
  [
    'an empty reader or a locked stick',
    { physical: 'Removable', removable: true, fsType: '' },
    'unreadable',
    'incomplete',
  ],
  ['an empty disc drive', { physical: 'CD/DVD', removable: false, fsType: '' }, 'no-media', 'clean'],
  [
    'a stick that has a file system',
    { physical: 'Removable', removable: true, fsType: 'exfat' },
    'unreadable',
    'incomplete',
  ],
  ['a locked disk', { physical: 'Local', removable: false, fsType: '' }, 'unreadable', 'incomplete'],
])('%s that is not ready', async (_, volume, state, status) => {
  const answers = [{ letter: 'C' }, { letter: 'D', error: failure('UNKNOWN', 'unknown error') }];
  const probe = (drives) =>
    withMedia(drives, answers, () => Promise.resolve([{ ...volume, mount: at('D:/'), label: '' }]));
  expect(await scanVolume({ files: {} }, { probe })).toMatchObject({
    status,
    drives: [{ state: 'scanned' }, { state }],
  });
});

test('two letters for one folder are scanned once', async () => {
  expect(await scanVolume({ ...PHANTOM, links: { 'E:/': 'D:/' } })).toMatchObject({
    drives: [{ letter: 'C' }, { letter: 'D', state: 'scanned' }, { letter: 'E', state: 'alias', aliasOf: 'D' }],
    findings: [{ path: 'D:\\d' }],
  });
});

test('the sinks variable takes any case and either separator', async () => {
  const env = { DRIVE_ROOT_LITTER_IGNORE_SINKS: 'temp, TMP' };
  expect(await scanVolume({ files: { 'C:/Tmp/x': 'x' }, env })).toMatchObject({
    status: 'clean',
    skipped: [{ path: 'C:\\Tmp', reason: 'ignored' }],
  });
});

test("a temp sink was meant for the user's temporary folder", async () => {
  const env = { TEMP: 'C:\\Users\\me\\AppData\\Local\\Temp' };
  expect(await scanVolume({ files: { 'D:/tmp/x': 'x' }, env })).toMatchObject({
    findings: [{ intendedPath: env.TEMP }],
  });
});

test('a chosen drive is compared with the others, which are not reported', async () => {
  const files = { 'C:/d/wt/x': 'x', ...PHANTOM.files };
  expect(await scanVolume({ files }, { scope: { letters: ['C'] } })).toMatchObject({
    drives: [{ letter: 'C' }],
    findings: [{ path: 'C:\\d', confidence: 'high' }],
  });
});
