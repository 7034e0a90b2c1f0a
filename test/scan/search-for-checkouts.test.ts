import { relative, resolve } from 'node:path';
import { createFsFromVolume, Volume } from 'memfs';
import { expect, test } from 'vitest';
import { openMachine } from '../../src/scan/machine.ts';
import { machineRoots, searchForCheckouts } from '../../src/scan/sweep/search.ts';
import { everyDriveAnswers } from '../support/core.ts';

const at = (path: string) => resolve('/drives', path.charAt(0).toLowerCase(), path.slice(3));

async function search(
  checkouts: string[],
  { links = {}, denied = [], env = {}, volumes = [], files = [], probe = everyDriveAnswers } = {},
) {
  const paths = ['C:/Users/me/x', 'D:/x', ...files, ...checkouts.map((folder) => `${folder}/.git`)];
  const volume = createFsFromVolume(Volume.fromJSON(Object.fromEntries(paths.map((path) => [at(path), '']))));
  for (const [path, target] of Object.entries<string>(links)) volume.symlinkSync(at(target), at(path));
  const reader = Object.assign(Object.create(volume), {
    readdirSync(folder: string, options) {
      if (denied.map(at).includes(folder))
        throw Object.assign(new Error('EPERM: not permitted, read'), { code: 'EPERM' });
      return volume.readdirSync(folder, options);
    },
  });
  const home = at('C:/Users/me');
  const variables = { DRIVE_ROOT_LITTER_MOUNT_ROOT: '/drives', HOME: home, USERPROFILE: home, ...env };
  const machine = await openMachine({ env: variables, cwd: home, platform: process.platform }, reader, probe);
  const { roots, ...drives } = machineRoots(machine, volumes);
  const found = searchForCheckouts({ machine }, roots);
  return {
    folders: found.folders.map((folder) => relative('/drives', folder).replaceAll('\\', '/')).sort(),
    searched: found.searched.sort(),
    notSearched: Object.fromEntries(
      [...drives.notSearched, ...found.notSearched].map((each) => [each.path, each.reason]),
    ),
    unreadable: [...drives.unreadable, ...found.unreadable],
  };
}

test('checkouts are found once each, at any depth, inside each other and bare', async () => {
  const files = ['HEAD', 'objects/x', 'refs/x', 'worktrees/a/HEAD'].map((name) => `D:/bare.git/${name}`);
  expect(await search(['C:/Users/me', 'C:/Users/me/a/b/c', 'D:/app', 'D:/app/Windows'], { files })).toEqual({
    folders: ['c/Users/me', 'c/Users/me/a/b/c', 'd/app', 'd/app/Windows', 'd/bare.git'],
    searched: ['C:\\', 'D:\\'],
    notSearched: {},
    unreadable: [],
  });
});

test('links, packages, git dirs and the quarantine are not entered', async () => {
  const hidden = ['D:/a/Node_Modules/b', 'D:/a/.git/modules/b', 'D:/.drive-litter/run/1'];
  const { folders } = await search(hidden, { links: { 'D:/link': 'D:/a/Node_Modules', 'D:/loop': 'D:/' } });
  expect(folders).toEqual(['d/a']);
});

test("system folders and other people's are named, and are no gap", async () => {
  const skipped = ['C:/WINDOWS', 'C:/Program Files (x86)', 'D:/$RECYCLE.BIN', 'C:/Users/me/AppData', 'C:/Users/you'];
  expect(await search(skipped, { files: ['D:/Users/old/x'], denied: ['D:/Users/old'] })).toMatchObject({
    folders: [],
    unreadable: [],
    notSearched: {
      'C:\\WINDOWS': 'system',
      'C:\\Program Files (x86)': 'system',
      'D:\\$RECYCLE.BIN': 'system',
      'C:\\Users\\me\\AppData': 'system',
      'C:\\Users\\you': 'other-user',
      'D:\\Users\\old': 'other-user',
    },
  });
});

test.each([
  ['CODEX_HOME', 'worktrees'],
  ['CLAUDE_CONFIG_DIR', 'worktrees'],
  ['COPILOT_HOME', 'repos/copilot-worktrees'],
  ['CURSOR_WORKTREES_ROOT', '.'],
])('%s is honoured, even inside a system folder', async (variable, nest) => {
  const home = 'C:/Users/me/AppData/agent';
  expect((await search([`${home}/${nest}/a/b`], { env: { [variable]: at(home) } })).folders).toHaveLength(1);
});

test.each([
  ['removable', { removable: true }],
  ['remote', { physical: 'Network' }],
  ['cloud', { physical: 'Local', label: 'Google Drive' }],
])('a %s drive is left out', async (reason, volume) => {
  const found = await search(['D:/app'], { volumes: [{ mount: at('D:/'), ...volume }] });
  expect(found).toMatchObject({ folders: [], notSearched: { 'D:\\': reason } });
});

test('a folder that cannot be read, or a drive that does not answer, is reported and costs nothing else', async () => {
  const probe = () => Promise.resolve([{ letter: 'C' }]);
  expect(await search(['C:/a/x', 'C:/b/x', 'D:/x2'], { denied: ['C:/a'], probe })).toMatchObject({
    folders: ['c/b/x'],
    unreadable: [
      { path: 'D:\\', reason: 'it did not answer in time' },
      { path: 'C:\\a', reason: 'not permitted (EPERM)' },
    ],
  });
});
