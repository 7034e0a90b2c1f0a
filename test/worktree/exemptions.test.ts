import { createHash } from 'node:crypto';
import { readdirSync, renameSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { describe, expect, test } from 'vitest';
import { diskReader } from '../../src/host/file-system.ts';
import { proveSpare } from '../../src/scan/second-copies/prove.ts';
import { DONE, only, openCore } from '../support/core.ts';
import { CACHE_TAG, commitFile, incident, makeRepository, openScanner, PARENT, TREE } from '../support/incident.ts';
import { sandbox } from '../support/sandbox.ts';

const APP = 'C:/tmp/app';
const [MINUTE, DAY] = [60, 86_400];

/** Writes files as they would be that many seconds from now. */
function write(box, folder, names, later = 0, content?) {
  const time = Date.now() / 1000 + later;
  for (const name of names) utimesSync(box.write(`${folder}/${name}`, content ?? `${name}\n`), time, time);
}

/** `births` gives the ends of some paths, and how many seconds from now each was born. */
async function prove(box, path, intendedPath = null, births: Record<string, number> = {}) {
  const lstatSync = (file, options) => {
    const stats = diskReader.lstatSync(file, options);
    const [, later] = Object.entries(births).find(([end]) => file.endsWith(end)) ?? [];
    return later ? Object.assign(stats, { birthtimeMs: Date.now() + later * 1000 }) : stats;
  };
  const lost: string[] = [];
  const onOnlyCopy = (file) => lost.push(relative(box.at(path), file).replaceAll('\\', '/'));
  const subject = { path: path.replaceAll('/', '\\'), hostPath: box.at(path), intendedPath, onOnlyCopy };
  const { machine, git } = await openScanner(box);
  const [proof] = await proveSpare({ machine: { ...machine, files: { ...machine.files, lstatSync } }, git }, [subject]);
  expect(proof.doubts).toEqual([]);
  return { ...proof, lost: lost.sort() };
}

const lostIn = async (box, path, intendedPath?) => (await prove(box, path, intendedPath)).lost;

describe('node_modules', () => {
  const MODULES = `${APP}/node_modules`;
  const INSTALLED = ['a/package.json', 'a/lib/i.js', '@s/b/package.json', 'a/node_modules/c/i.js', '.bin/a.cmd'];

  test.each(['.package-lock.json', '.modules.yaml', '.yarn-integrity'])(
    'holds nothing later than %s',
    async (marker) => {
      const box = sandbox();
      write(box, MODULES, [...INSTALLED, marker, 'notes.md']);
      write(box, MODULES, ['.cache/babel/x.json', '.vite/deps/x.js'], 3 * DAY);
      const edits = ['a/lib/edited.js', 'a/node_modules/c/edited.js', 'mine/i.js'];
      write(box, MODULES, edits, 10);
      expect(await lostIn(box, MODULES)).toEqual([...edits, 'notes.md']);
      expect(await lostIn(box, `${MODULES}/a/lib`)).toEqual(['edited.js']);
    },
  );

  test('a later install does not hide an edit', async () => {
    const box = sandbox();
    write(box, MODULES, [...INSTALLED, 'a/binding.gyp']);
    write(box, MODULES, ['a/build/a.node', 'a/early.js'], 5 * MINUTE);
    write(box, MODULES, ['a/late.js'], 3 * DAY - 10);
    write(box, MODULES, ['mine/i.js']);
    write(box, MODULES, ['a/edited.js'], DAY);
    write(box, MODULES, ['new/package.json', 'new/i.js'], 2 * DAY);
    write(box, MODULES, ['.package-lock.json', '.bin/a.cmd'], 3 * DAY);
    const { lost } = await prove(box, MODULES, null, { 'a.node': 5 * MINUTE });
    expect(lost).toEqual(['a/early.js', 'a/edited.js', 'a/late.js', 'mine/i.js']);
  });

  const LATER_INSTALL = ['new/package.json', '.yarn-integrity'];

  test.each([
    ['another install follows', LATER_INSTALL],
    ['there is no marker', []],
  ])('a change that is made soon after an install is kept if %s', async (_, later) => {
    const box = sandbox();
    box.write(`${APP}/package.json`);
    write(box, MODULES, [...INSTALLED, 'c/index.js', 'built/index.js']);
    write(box, MODULES, ['built/package.json'], 0, '{ "scripts": { "postinstall": "node fetch.js" } }');
    write(box, MODULES, ['a/edited.js', 'a/new.js', 'c/package.json', 'mine/i.js', 'built/fetched.exe'], 20);
    write(box, MODULES, ['a/copied-in.js'], -DAY);
    write(box, MODULES, later, 40);
    const { lost } = await prove(box, MODULES, null, { 'new.js': 20, 'copied-in.js': 20, '.yarn-integrity': 40 });
    expect(lost).toEqual(['a/copied-in.js', 'a/edited.js', 'a/new.js', 'c/package.json', 'mine/i.js']);
  });

  test('a slow install is one install, until the birth of its marker', async () => {
    const box = sandbox();
    write(box, MODULES, [...INSTALLED, 'b/package.json']);
    for (let step = 1; step <= 20; step++) write(box, MODULES, [`${step % 10 ? 'b' : 'a'}/${step}.js`], 5 * step);
    write(box, MODULES, ['a/large.wasm'], 130, 'x'.repeat(3_000_000));
    write(box, MODULES, ['a/edited.js'], 135);
    write(box, MODULES, ['.package-lock.json'], 138);
    expect((await prove(box, MODULES, null, { '.package-lock.json': 131 })).lost).toEqual(['a/edited.js']);
  });

  test("an edit is kept when all of its package's other files have their store's times", async () => {
    const box = sandbox();
    write(box, MODULES, ['a/package.json']);
    write(box, MODULES, ['a/edited.js'], DAY + 30);
    write(box, MODULES, ['.modules.yaml'], DAY + MINUTE);
    expect((await prove(box, MODULES, null, { [`${sep}a`]: DAY })).lost).toEqual(['a/edited.js']);
  });

  test('a package that Yarn upgrades in its old folder is still its own', async () => {
    const box = sandbox();
    write(box, MODULES, ['a/package.json', 'a/added.js'], -DAY);
    write(box, MODULES, ['.yarn-integrity'], DAY);
    expect((await prove(box, MODULES, null, { 'added.js': DAY, '.yarn-integrity': DAY })).lost).toEqual([]);
  });

  test.each([
    ['isolated', ['mine/package.json']],
    ['hoisted', []],
  ])("a folder at the top of pnpm's %s layout leaves %j", async (layout, lost) => {
    const box = sandbox();
    write(box, MODULES, ['mine/package.json', '.pnpm/a@1/node_modules/a/package.json', '.pnpm/lock.yaml']);
    write(box, MODULES, ['.modules.yaml'], 0, `nodeLinker: ${layout}\n`);
    expect(await lostIn(box, MODULES)).toEqual(lost);
  });

  test('nor does a copy of the whole, in which everything is born anew', async () => {
    const box = sandbox();
    write(box, MODULES, INSTALLED, -3 * DAY);
    write(box, MODULES, ['a/edited.js', 'a/package.json'], -2 * DAY);
    write(box, MODULES, ['.package-lock.json'], -DAY);
    expect(await lostIn(box, MODULES)).toEqual(['a/edited.js', 'a/package.json']);
  });

  test('a file that was copied in later is told by its birth', async () => {
    const box = sandbox();
    write(box, MODULES, [...INSTALLED, '.package-lock.json']);
    write(box, MODULES, ['a/patch.js'], -DAY);
    expect((await prove(box, MODULES, null, { 'patch.js': DAY })).lost).toEqual(['a/patch.js']);
  });

  test('a shim may be written again at any time, but a script beside it is kept', async () => {
    const box = sandbox();
    box.write(`${APP}/package.json`);
    write(box, MODULES, ['.bin/a'], DAY, '#!/bin/sh\nbasedir=$(dirname "$(echo "$0" | sed -e s,x,/,g)")\n');
    write(box, MODULES, ['.bin/a.cmd'], DAY, '@ECHO off\r\n:find_dp0\r\nSET dp0=%~dp0\r\n');
    write(box, MODULES, ['.bin/b.CMD'], DAY, '@SETLOCAL\r\n@IF EXIST "%~dp0\\node.exe" (\r\n');
    write(box, MODULES, ['.bin/a.ps1'], DAY, '$basedir=Split-Path $MyInvocation.MyCommand.Definition -Parent\n');
    write(box, MODULES, ['.bin/deploy.cmd'], DAY, '@echo off\r\ncd %~dp0\r\n');
    expect(await lostIn(box, MODULES)).toEqual(['.bin/deploy.cmd']);
  });

  test('without a marker it needs a package.json, and holds what came with each package', async () => {
    const box = sandbox();
    write(box, MODULES, INSTALLED);
    write(box, MODULES, ['a/edited.js'], 5 * MINUTE);
    expect(await lostIn(box, MODULES)).toContain('a/lib/i.js');
    box.write(`${APP}/package.json`);
    expect(await lostIn(box, MODULES)).toEqual(['a/edited.js']);
  });

  test.each(['', 'node_modules/\n'])('is no install if git tracks a file in it, with the rules %j', async (rules) => {
    const box = incident();
    commitFile(box, TREE, 'package.json', '{}');
    commitFile(box, TREE, 'node_modules/ours/i.js');
    box.write(`${PARENT}/.git/info/exclude`, rules);
    write(box, TREE, ['node_modules/ours/new.js']);
    expect(await prove(box, TREE)).toMatchObject({
      lost: ['node_modules/ours/new.js'],
      risks: rules ? { ignored: 1 } : { untracked: 1 },
    });
    expect(await lostIn(box, `${TREE}/node_modules/ours`)).toEqual(['new.js']);
  });
});

describe('a venv', () => {
  const VENV = `${APP}/.venv`;

  function venv(programs, site) {
    const box = sandbox();
    const up = site.replace(/[^/]+/g, '..');
    const hash = createHash('sha256').update('code').digest('base64url');
    const listed = ['six.py', 'p/same-size.py', 'p/longer.py', '"p/a,b.py"', `${up}/${programs}/tool`];
    const record = [...listed.map((path) => `${path},sha256=${hash},4`), 'p-1.dist-info/RECORD,,', ''].join('\r\n');
    write(box, VENV, [
      'pyvenv.cfg',
      ...['activate', 'Activate.ps1', 'python.exe'].map((name) => `${programs}/${name}`),
    ]);
    write(box, `${VENV}/${site}`, ['six.py', 'p/same-size.py', 'p/longer.py', 'p/a,b.py'], 0, 'code');
    write(box, VENV, [`${programs}/tool`], 0, 'code');
    write(box, `${VENV}/${site}`, ['p-1.dist-info/RECORD'], 0, record);
    write(box, VENV, ['CACHEDIR.TAG'], 0, CACHE_TAG);
    write(box, VENV, ['.gitignore'], 0, '# Created by venv\r\n*\r\n');
    write(box, `${VENV}/${site}`, ['p/__pycache__/x.cpython-312.pyc'], DAY);
    return box;
  }

  test.each([
    ['Scripts', 'Lib/site-packages'],
    ['bin', 'lib/python3.12/site-packages'],
  ])('with %s holds only what it and its packages list', async (programs, site) => {
    const box = venv(programs, site);
    // Copying an environment renews its times.
    write(box, VENV, [`${site}/six.py`], DAY, 'code');
    expect(await lostIn(box, VENV)).toEqual([]);

    const own = ['train.py', `${programs}/pipeline.py`, `${site}/mine.py`, `${site}/p/longer.py`, 'share/data.csv'];
    const edited = ['.gitignore', `${programs}/activate`, `${site}/p/same-size.py`];
    write(box, VENV, own);
    write(box, VENV, edited, DAY, 'edit');
    expect(await lostIn(box, VENV)).toEqual([...own, ...edited].sort());
  });

  test('does not adopt a library that was there first, or activators that were all edited', async () => {
    const box = sandbox();
    write(box, APP, ['lib/mine.py'], -DAY);
    write(box, APP, ['pyvenv.cfg']);
    write(box, APP, ['bin/activate', 'bin/activate.fish'], DAY);
    expect(await lostIn(box, APP)).toEqual(['bin/activate', 'bin/activate.fish', 'lib/mine.py']);
  });
});

test.each([
  ['', ['data.csv']],
  ['a cache\n', ['CACHEDIR.TAG', 'data.csv']],
  [CACHE_TAG, []],
])('a CACHEDIR.TAG that holds %j leaves %j', async (tag, lost) => {
  const box = sandbox();
  box.write(`${APP}/CACHEDIR.TAG`, tag);
  write(box, APP, ['data.csv']);
  expect(await lostIn(box, APP)).toEqual(lost);
});

test('a tag does not make a cache of a folder that was in use, or that every program writes to', async () => {
  const box = sandbox();
  for (const folder of ['C:/tmp', APP, 'C:/tmp/rebuilt']) write(box, folder, ['CACHEDIR.TAG'], DAY, CACHE_TAG);
  write(box, APP, ['thesis.md']);
  write(box, 'C:/tmp', ['app/entry', 'rebuilt/entry', 'notes.md'], 2 * DAY);
  write(box, 'C:/tmp', ['CACHEDIR.TAG'], 0, CACHE_TAG);
  const lost = ['CACHEDIR.TAG', 'app/CACHEDIR.TAG', 'app/entry', 'app/thesis.md', 'notes.md'];
  expect(await lostIn(box, 'C:/tmp')).toEqual(lost);
  expect(await lostIn(box, 'C:/tmp/notes.md')).toHaveLength(1);
});

test('a tag that comes soon after the files makes a cache only of a folder that is named like one', async () => {
  const box = sandbox();
  for (const folder of ['.mypy_cache', 'app', 'edited']) {
    write(box, `C:/tmp/${folder}`, ['a'], folder === 'edited' ? DAY : 0);
    write(box, `C:/tmp/${folder}`, ['CACHEDIR.TAG'], MINUTE, CACHE_TAG);
  }
  const { lost } = await prove(box, 'C:/tmp', null, { 'CACHEDIR.TAG': MINUTE });
  expect(lost).toEqual(['app/CACHEDIR.TAG', 'app/a', 'edited/CACHEDIR.TAG', 'edited/a']);
});

test("a loose file in Cargo's target is a person's", async () => {
  const box = sandbox();
  write(
    box,
    `${APP}/target`,
    ['CACHEDIR.TAG'],
    0,
    `${CACHE_TAG}# This file is a cache directory tag created by cargo.\n`,
  );
  write(box, `${APP}/target`, ['.rustc_info.json', 'debug/app.exe', 'results.csv']);
  expect(await lostIn(box, APP)).toEqual(['target/results.csv']);
});

describe('disposable', () => {
  test('names need no copy, and are no risk, unless git tracks them or they are a repository', async () => {
    const box = incident();
    box.write(`${PARENT}/.git/info/exclude`, 'dist/\nlogs/\n');
    commitFile(box, TREE, 'kept.log');
    write(box, TREE, ['dist/a.js', 'web/Dist/b.js', 'logs/x.log', 'run.log']);
    box.config({ disposable: ['dist/', '*.log'] });
    expect(await prove(box, TREE)).toMatchObject({ lost: [], risks: {} });
    expect((await prove(box, TREE)).risks).toEqual({});

    box.write(`${TREE}/kept.log`, 'edited');
    box.git(`${TREE}/dist`, 'init', '-q', 'site');
    write(box, TREE, ['dist/site/page.html']);
    const { lost } = await prove(box, TREE);
    expect(lost.filter((name) => !name.includes('.git/'))).toEqual(['dist/site/page.html', 'kept.log']);
    expect(lost).toContain('dist/site/.git/HEAD');
  });

  test('a file that was meant for a checkout is judged as if it lay there', async () => {
    const box = sandbox();
    makeRepository(box, 'D:/build/app');
    commitFile(box, 'D:/build/app', 'dist/tracked.js', 'old');
    write(box, 'D:/d/build/app', ['dist/tracked.js', 'dist/new.js', 'src/dist/x.js', 'src/x.ts']);
    box.config({ disposable: ['build/', '.\\dist\\'] });
    const lost = ['dist/tracked.js', 'src/dist/x.js', 'src/x.ts'];
    expect(await lostIn(box, 'D:/d', 'D:\\')).toEqual(lost.map((name) => `build/app/${name}`));
  });

  test("never matches the litter's own name, and a part is judged as it is in the whole", async () => {
    const box = sandbox();
    write(box, 'C:/tmp', ['thesis.md', 'app/tmp/x', 'a.log', 'keep.log', 'cafe\u0301/x']);
    box.config({ disposable: ['tmp/', '*.log', '!keep.log', 'caf\u00e9/'] });
    expect(await lostIn(box, 'C:/tmp')).toEqual(['keep.log', 'thesis.md']);
    const parts = ['thesis.md', 'app/tmp', 'app/tmp/x', 'a.log'].map((part) => lostIn(box, `C:/tmp/${part}`));
    expect((await Promise.all(parts)).map(({ length }) => length)).toEqual([1, 0, 0, 0]);
  });

  test('is judged in the quarantine as it was before', async () => {
    const box = incident();
    box.write(`${PARENT}/.git/info/exclude`, 'dist/\n');
    box.write(`${TREE}/dist/tracked.js`, 'old');
    box.git(TREE, 'add', '--force', 'dist');
    box.git(TREE, 'commit', '-m', 'Track a built file');
    write(box, TREE, ['dist/a.js']);
    box.config({ disposable: ['dist/'] });
    const core = await openCore(box);
    expect(await core.clean([TREE])).toEqual(DONE);
    const [built] = readdirSync(box.at('D:/.drive-litter'), { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('tracked.js'))
      .map((name) => box.at(`D:/.drive-litter/${name}`));
    writeFileSync(built, 'edited');
    expect(await core.purge(false)).toEqual(only('refused', 'no second copy was found of 1 file'));
    writeFileSync(built, 'old');
    expect(await core.purge(false)).toEqual(DONE);
  });

  test('a folder above a project that has gone does not count', async () => {
    const box = sandbox();
    write(box, 'D:/store/1', ['thesis.md']);
    box.config({ disposable: ['build/'] });
    const subject = { path: 'D:\\work\\build\\app\\~', hostPath: box.at('D:/store/1'), intendedPath: null };
    expect(await proveSpare(await openScanner(box), [subject])).toMatchObject([{ onlyCopies: { files: 1 } }]);
  });

  test('the ignored names that hold the only copies are given, if they hold them all', async () => {
    const box = incident();
    box.write(`${PARENT}/.git/info/exclude`, 'dist/\n*.db\n');
    write(box, TREE, ['dist/a.js', 'web/dist/b.js', '[1].db', '.env']);
    write(box, PARENT, ['.env']);
    const { ignoredNames, risks } = await prove(box, TREE);
    expect({ ignoredNames, risks }).toEqual({ ignoredNames: ['\\[1\\].db', 'dist/'], risks: { ignored: 3 } });
    write(box, TREE, ['notes.md']);
    expect((await prove(box, TREE)).ignoredNames).toBeUndefined();
    box.config({ disposable: ignoredNames });
    expect(await lostIn(box, TREE)).toEqual(['notes.md']);
  });
});

describe("a worktree's .env", () => {
  test.each<[string, (box) => unknown]>([
    ['a copy of', (box) => write(box, TREE, ['.env'])],
    ['a link to', (box) => symlinkSync(relative(box.at(TREE), box.at(`${PARENT}/.env`)), box.at(`${TREE}/.env`))],
  ])("that is %s the main checkout's is no work, and purge takes it", async (_, make) => {
    const box = incident();
    write(box, PARENT, ['.env']);
    make(box);
    expect((await prove(box, TREE)).risks).toEqual({});
    expect(await lostIn(box, `${TREE}/.env`)).toEqual([]);
    const core = await openCore(box);
    expect(await core.clean([TREE])).toEqual(DONE);

    renameSync(box.at(`${PARENT}/.env`), box.at(`${PARENT}/.env.old`));
    expect(await core.purge(false)).not.toEqual(DONE);
    renameSync(box.at(`${PARENT}/.env.old`), box.at(`${PARENT}/.env`));
    expect(await core.purge(false)).toEqual(DONE);
  });

  test.each<[string, (box) => unknown]>([
    ['differs', (box) => box.write(`${PARENT}/.env`, 'other')],
    ['is a link to it', (box) => symlinkSync(box.at(`${TREE}/.env`), box.at(`${PARENT}/.env`))],
  ])("is an only copy if the main checkout's %s", async (_, make) => {
    const box = incident();
    write(box, TREE, ['.env']);
    make(box);
    expect(await prove(box, TREE)).toMatchObject({ lost: ['.env'], risks: { ignored: 1 } });
  });
});
