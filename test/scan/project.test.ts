import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { makeRepository } from '../support/incident.ts';
import { sandbox, writeFile } from '../support/sandbox.ts';
import { snapshot } from '../support/snapshot.ts';

const PROJECT = 'C:/Users/me/p';
const LFS_HOOKS = ['post-checkout', 'post-commit', 'post-merge', 'pre-push'];

function project(...names: string[]) {
  const box = sandbox();
  makeRepository(box, PROJECT);
  box.mkdir('C:/Users/me/r');
  for (const name of names) box.write(`${PROJECT}/${name}`, `content of ${name}`);
  const env = {
    USERPROFILE: 'C:\\Users\\me',
    HOME: box.at('C:/Users/me'),
    APPDATA: 'C:\\Users\\me\\AppData\\Roaming',
    DRIVE_LITTER_CONFIG: join(box.home, 'none'),
  };
  const run = (...args: string[]) => box.run([...args, '--project', '.'], { cwd: box.at(PROJECT), env });
  return { ...box, run, findings: () => run('scan', '--json').json().findings };
}

test.each([
  ['src/NUL', 'src\\NUL', 'reserved-name', null, ['null.ts', 'nullable', 'annul/x']],
  ['C\uf03a/Users/me/p/x', 'C\uf03a', 'flattened-path', 'C:\\', ['C/Users/x']],
  ['Usersmerwt/x', 'Usersmerwt', 'flattened-path', 'C:\\Users\\me\\r\\wt', ['UsersMenu.tsx', 'Usersyou/x', 'Users/x']],
  ['CUsersmepout.txt', 'CUsersmepout.txt', 'flattened-path', 'C:\\Users\\me\\p\\out.txt', ['CUsers.ts']],
  ['data;C/x', 'data;C', 'path-list', 'C:\\Users\\me\\p\\data', ['a;b/x', 'notes;C', 'data/x']],
  ['~/x', '~', 'unexpanded-variable', 'C:\\Users\\me', ['~backup/x', 'lib/~']],
  [
    '%APPDATA%/x',
    '%APPDATA%',
    'unexpanded-variable',
    'C:\\Users\\me\\AppData\\Roaming',
    ['100%/x', '%20a%20/x', '$lib/x'],
  ],
])('%s is litter, and its look-alikes are not', (file, name, kind, intendedPath, lookAlikes) => {
  expect(project(file, ...lookAlikes).findings()).toMatchObject([
    { path: `C:\\Users\\me\\p\\${name}`, kind, intendedPath, confidence: 'high' },
  ]);
});

test("dev\\null is litter only when it holds nothing but git-lfs's hooks", () => {
  const box = project(...LFS_HOOKS.map((hook) => `dev/null/${hook}`), 'lib/dev/null/index.js', 'lib/null/pre-push');
  expect(box.findings()).toMatchObject([{ path: 'C:\\Users\\me\\p\\dev\\null', kind: 'null-device', files: 4 }]);
});

test('what git tracks is never reported, in a nested repository either', () => {
  const box = project('~/tracked', 'data;C/untracked');
  box.git(PROJECT, 'add', './~');
  makeRepository(box, `${PROJECT}/nested`);
  box.write(`${PROJECT}/nested/%TEMP%/tracked`);
  box.git(`${PROJECT}/nested`, 'add', '.');
  expect(box.findings()).toMatchObject([{ kind: 'path-list' }]);
});

test('litter is found inside a tracked folder that has a suspect name', () => {
  const box = project('%name%/tracked');
  box.git(PROJECT, 'add', '.');
  box.write(`${PROJECT}/%name%/data;C/x`);
  expect(box.findings()).toMatchObject([{ path: 'C:\\Users\\me\\p\\%name%\\data;C' }]);
});

test.skipIf(process.platform !== 'linux')('a folder whose name is not Unicode is not said to have vanished', () => {
  const box = project();
  mkdirSync(Buffer.concat([Buffer.from(box.at(`${PROJECT}/x`)), Buffer.of(0xff)]));
  expect(box.run('scan')).toMatchObject({ status: 3, stdout: expect.stringContaining('not valid Unicode') });
});

test('when git cannot say what it tracks, the scan is incomplete', () => {
  const box = project('~/x');
  box.write(`${PROJECT}/.git/index`, 'garbage');
  expect(box.run('scan')).toMatchObject({
    status: 3,
    stdout: expect.stringContaining('whether git tracks it is unknown'),
  });
  expect(box.run('clean', './~/x').stderr).toContain('whether git tracks it is unknown');
});

test('.git, node_modules and links are not entered', () => {
  const box = project('.git/~/x', 'node_modules/a/~/x');
  box.write('D:/outside/~/x');
  symlinkSync(box.at('D:/outside'), box.at(`${PROJECT}/linked`), 'junction');
  expect(box.run('scan')).toMatchObject({ status: 0, stdout: 'No litter found in C:\\Users\\me\\p.\n' });
});

test('a worktree at a flattened path is classified, and rescued to where it was meant to be', () => {
  const box = project();
  box.git(PROJECT, 'worktree', 'add', '--detach', 'Usersmerwt');
  expect(box.findings()).toMatchObject([{ action: 'deregister-first', repositories: [{ state: 'registered' }] }]);
  expect(box.run('rescue', 'Usersmerwt', '--apply', '--yes').status).toBe(0);
  expect(box.git(PROJECT, 'worktree', 'list', '--porcelain')).toContain(
    box.at('C:/Users/me/r/wt').replaceAll('\\', '/'),
  );
});

describe('cleaning a project', () => {
  const LITTER = ['nul', '~/x', '%APPDATA%/y', ...LFS_HOOKS.map((hook) => `dev/null/${hook}`)];

  test('what a program dropped unasked needs no second copy', () => {
    const box = project('bash.exe.stackdump', 'logo.png\uf03aZone.Identifier', 'tmpclaude-0a1f-cwd');
    const { status, stdout } = box.run('clean', '--safe');
    expect([status, stdout]).toEqual([0, expect.stringContaining('3 files')]);
  });

  test('takes the litter to the root of the drive, and undo brings it back', () => {
    const box = project(...LITTER);
    const before = snapshot(box.mountRoot);
    expect(box.run('clean', '--apply', '--yes').status).toBe(0);
    expect(box.git(PROJECT, 'status', '--porcelain', '--ignored')).toBe('');
    expect([existsSync(box.at('C:/.drive-litter')), existsSync(box.at(`${PROJECT}/dev`))]).toEqual([true, false]);
    expect(box.run('undo', '--apply', '--yes').status).toBe(0);
    expect(snapshot(box.mountRoot)).toEqual(before);
  });

  test.each([
    ['on a drive', (box) => box.at('D:/p')],
    ['on no drive', (box) => join(box.folder, 'p')],
    ['that carries its quarantine', (box) => join(box.folder, 'checkout')],
  ])('undo does not build anew a renamed project %s', (where, folderOf) => {
    const box = sandbox();
    const folder = folderOf(box);
    const isCheckout = where === 'that carries its quarantine';
    writeFile(join(folder, '~', 'x'));
    if (isCheckout) execFileSync('git', ['init', '--quiet', folder], { env: box.env });
    box.run(['clean', '--project', folder, '--apply', '--yes']);
    renameSync(folder, `${folder}2`);
    const scope = isCheckout ? ['--project', `${folder}2`] : [];
    const { status, stdout } = box.run(['undo', ...scope, '--apply', '--yes']);
    expect([status, stdout, existsSync(folder)]).toEqual([1, expect.stringContaining('move it back'), false]);
  });

  test('never expands a name', () => {
    const box = project('~/x');
    expect(box.run('clean', '~', '--apply', '--yes', '--json').json().items).toMatchObject([
      { path: 'C:\\Users\\me\\p\\~', outcome: 'done' },
    ]);
    expect(existsSync(box.at('C:/Users/me/r'))).toBe(true);
  });

  test.skipIf(process.platform === 'win32')('works with no drives, in a quarantine that git ignores', () => {
    const box = sandbox();
    const folder = join(box.folder, 'project');
    writeFile(join(folder, 'nul'), 'text');
    const run = (verb: string) =>
      box.run([verb, '--project', folder, '--apply', '--yes'], { env: { DRIVE_ROOT_LITTER_MOUNT_ROOT: '' } });
    const before = snapshot(folder);
    expect(run('clean').status).toBe(0);
    expect(readFileSync(join(box.home, '.drive-litter', '.gitignore'), 'utf8')).toBe('*\n');
    expect(run('undo').status).toBe(0);
    expect(snapshot(folder)).toEqual(before);
  });
});

test('many findings are grouped by repository and kind', () => {
  const box = project(...[1, 2, 3, 4, 5, 6].flatMap((index) => [`${index}/=1.0`, `inner/${index}/=1.0`]), 'null');
  makeRepository(box, `${PROJECT}/inner`);
  box.git(`${PROJECT}/inner`, 'read-tree', '--empty');
  expect(box.run('scan').stdout).toMatch(
    /^C:.Users.me.p\n  6 findings, version .*\n  1 finding, another shell.*low confidence\nC:.Users.me.p.inner\n  6 findings/,
  );
});

test('a thousand findings are one group, and one command cleans them', () => {
  const box = project(...Array.from({ length: 1290 }, (_, index) => `src/${index}/nul`));
  const { stdout } = box.run('scan');
  expect(stdout.split('\n').length).toBeLessThan(12);
  expect(box.run('scan', '--verbose').stdout).toContain('src\\1289\\nul');
  expect(stdout).toContain('1,290 findings');
  expect(box.run('clean', '--apply', '--yes').status).toBe(0);
  expect(box.findings()).toEqual([]);
});
