// Every kind of litter, with its look-alikes, through scan, clean and undo.
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { KINDS } from '../../src/scan/kinds/index.ts';
import { openCore } from '../support/core.ts';
import { sandbox } from '../support/sandbox.ts';
import { snapshot } from '../support/snapshot.ts';

const PROJECT = 'C:/Users/me/app';
const TEMP = 'C:\\Users\\me\\AppData\\Local\\Temp';
const pathsIn = (text: string) => text.trim().split(/\s*[|\n]\s*/);
const posixTest = test.skipIf(process.platform === 'win32');

/** What to stage (a final slash makes a folder), the finding's kind, its confidence and its intended path. */
const IN_PROJECT = [
  ['bash.exe.stackdump', 'stackdump', 'high'],
  ['grep.EXE.stackdump', 'stackdump', 'high'],
  ['$null', 'null-redirect', 'high'],
  ['Out-Null', 'null-redirect', 'high'],
  ['null', 'null-redirect', 'low'],
  ['=2.0.0', 'version-redirect', 'high'],
  ['=1.4rc1,', 'version-redirect', 'high'],
  ['=3', 'version-redirect', 'high'],
  ['logo.png:Zone.Identifier', 'zone-identifier', 'high'],
  ['aux.png\uf03aZone.Identifier', 'zone-identifier', 'high'],
  ['nul', 'reserved-name', 'high'],
  ['CON', 'reserved-name', 'high'],
  ['aux.c', 'reserved-name', 'low'],
  ['nul.tar.gz', 'reserved-name', 'low'],
  ['com1/x', 'reserved-name', 'low'],
  ['report./f', 'invalid-name', 'low'],
  ['notes ', 'invalid-name', 'low'],
  ['what?', 'invalid-name', 'low'],
  ['a:b', 'invalid-name', 'low'],
  ['a\\b', 'invalid-name', 'low'],
  ['log 12:30.txt', 'invalid-name', 'low'],
  ['C\uf03alabviews/f', 'invalid-name', 'low'],
  ['out.txt\uf00d', 'invalid-name', 'low'],
  ['-p/', 'literal-option', 'high'],
  ['{api,ui,db}/', 'unexpanded-braces', 'high'],
  ['{api,ui/forms}/', 'unexpanded-braces', 'high'],
  ['v{1,2}/used.ts', 'unexpanded-braces', 'low'],
  ['undefined/temp/t-1', 'unexpanded-variable', 'low'],
  ['%TEMP%/x', 'unexpanded-variable', 'high', TEMP],
  ['data;C/x', 'path-list', 'high', 'C:\\Users\\me\\app\\data'],
  ['C:\\Users\\me\\audit.1/f', 'windows-path-name', 'high', 'C:\\Users\\me\\audit.1'],
  ['D:/out/f', 'windows-path-name', 'high', 'D:\\'],
  ['\\\\wsl.localhost\\Ubuntu\\tmp/f', 'windows-path-name', 'high'],
  ['tmpclaude-0a1f-cwd', 'flattened-path', 'high', `${TEMP}\\claude-0a1f-cwd`],
  ['eSCRATCHTEMPclaude-0a1f-cwd', 'flattened-path', 'high', `${TEMP}\\claude-0a1f-cwd`],
  ['cWINDOWSTEMPout.log', 'flattened-path', 'high', 'C:\\Windows\\Temp\\out.log'],
  ['D\uf03areposnew/x', 'flattened-path', 'high', 'D:\\repos\\new'],
  ['Dreposapisrcx.ts', 'flattened-path', 'high', 'D:\\repos\\api\\src\\x.ts'],
  ['WindowsTempout.log', 'flattened-path', 'low', 'C:\\Windows\\Temp\\out.log'],
  ['C\uf03aUsersmeAppDataLocalTempdiff.txt', 'flattened-path', 'high', `${TEMP}\\diff.txt`],
  ['C\uf03aUsersmeappdiff.txt', 'flattened-path', 'high', 'C:\\Users\\me\\app\\diff.txt'],
];

const PROJECT_LOOK_ALIKES = pathsIn(String.raw`
  stackdump.md | exe.stackdump | a.exe.stackdump.txt | src/null/index.js | null.ts | $nullable | Out-Null.ps1
  py.typed | v2.0.0 | = | =notes.md | a=2.0 | ZoneIdentifier.cs | Zone.Identifier | tmpclaude-notes.md
  config | console.log.md | auxiliary.c | com10 | com0.txt | icon.png | .nul | routes/-parts/a.tsx | used/-p/x
  {{project_name}}/f | {{a,b}}/f | {id}/f | {% if a, b %}/f | a,b/f | undefined-behaviour/f | lib/undefined.js
  docs/wsl.localhost/a.md | UsersController/f | cWindowsHelper/ | CWindowsHelper.cpp | WindowsTemplate.cs | UsersMenu.tsx | claude-0a1f-cwd
  UsersPublicProfile.tsx | CWindowsTempFile.cpp | WindowsTemp.cs | reposapisrcx.ts | repository.ts | application
`);

const AT_ROOT = [
  ['D:/d/repos/x', 'D:\\d', 'drive-letter'],
  ['C:/mnt/d/repos/x', 'C:\\mnt\\d', 'mount-prefix'],
  ['C:/tmp/x', 'C:\\tmp', 'temp-sink'],
  ['C:/dev/null', 'C:\\dev\\null', 'null-device'],
  ['C:/home/user/app/plan.md', 'C:\\home', 'posix-root'],
  ['C:/var/log/app.log', 'C:\\var', 'posix-root'],
  ['D:/var/lib/db/x', 'D:\\var', 'posix-root'],
  ['C:/usr/local/bin/tool', 'C:\\usr', 'posix-root'],
  ['C:/run/app.pid', 'C:\\run', 'posix-root'],
  ['C:/mnt/user-data/outputs/deck.md', 'C:\\mnt\\user-data', 'posix-root'],
  ['C:/path/to/file', 'C:\\path', 'posix-root'],
];

const ROOT_LOOK_ALIKES = pathsIn(String.raw`
  D:/data/photos/a.jpg | C:/dev/site/ | C:/msys64/home/me/ | C:/workspace/x | C:/opt/tool/x | D:/home/photo.jpg
  D:/usr/manual.pdf | D:/run/results.csv | D:/run/2024/a.gpx | D:/path/finder/x | D:/mnt/backup/x | E:/var/reports/x
`);

function machine(...paths: string[]) {
  const box = sandbox('cde');
  const folders = [
    PROJECT,
    TEMP.replaceAll('\\', '/'),
    'C:/Windows/Temp',
    'C:/Windows/Help',
    'C:/Users/Public',
    'D:/repos/api/src',
  ];
  for (const folder of folders) box.mkdir(folder);
  for (const path of paths) {
    if (path.endsWith('/')) box.mkdir(path);
    else box.write(path, `content of ${path}`);
  }
  Object.assign(box.env, { TEMP, USERPROFILE: 'C:\\Users\\me' });
  return box;
}

const findingsIn = async (box, scope = {}) => (await (await openCore(box)).scan(scope)).findings;
const inProject = (box) => ({ project: { path: 'C:\\Users\\me\\app', hostPath: box.at(PROJECT) } });

function expectRoundTrip(box, hostPaths: string[], scope: string[]) {
  const before = snapshot(box.mountRoot);
  expect(box.run(['clean', ...hostPaths, ...scope, '--apply', '--yes'])).toMatchObject({ status: 0, stderr: '' });
  expect([box.run(['scan', ...scope]).status, hostPaths.filter(existsSync)]).toEqual([0, []]);
  expect(box.run(['undo', ...scope, '--apply', '--yes']).status).toBe(0);
  expect(snapshot(box.mountRoot)).toEqual(before);
}

describe('inside a project', () => {
  posixTest.each(IN_PROJECT)('%j is %s, of %s confidence', async (path, kind, confidence, intendedPath = null) => {
    const box = machine(`${PROJECT}/${path}`);
    const hostPath = box.at(`${PROJECT}/${path.split('/')[0]}`);
    expect(await findingsIn(box, inProject(box))).toMatchObject([{ hostPath, kind, confidence, intendedPath }]);
  });

  posixTest('no look-alike is reported', async () => {
    const box = machine(...PROJECT_LOOK_ALIKES.map((path) => `${PROJECT}/${path}`));
    expect(await findingsIn(box, inProject(box))).toEqual([]);
  });

  posixTest('every kind is cleaned and comes back', () => {
    const box = machine(
      ...[...IN_PROJECT.map(([path]) => path), ...PROJECT_LOOK_ALIKES].map((path) => `${PROJECT}/${path}`),
    );
    const hostPaths = IN_PROJECT.map(([path]) => box.at(`${PROJECT}/${path.split('/')[0]}`));
    expectRoundTrip(box, hostPaths, ['--project', PROJECT]);
  });

  posixTest('only what was sent to a null device is taken as thrown away', () => {
    const box = machine(...['nul', '$null', 'con', 'nul.c', 'null'].map((name) => `${PROJECT}/${name}`));
    const { children, findings } = box.run(['scan', '*', '--project', PROJECT, '--json']).json();
    expect([children, findings.length]).toEqual([[], 5]);
    const { stdout } = box.run(['scan', '*', '--project', PROJECT]);
    expect([...stdout.matchAll(/No second copy was found of .*\\(.*)\.$/gm)].map(([, name]) => name)).toEqual([
      'con',
      'nul.c',
      'null',
    ]);
  });
});

describe('at a drive root', () => {
  test('every kind is found among its look-alikes, is cleaned, and comes back', async () => {
    const box = machine(...AT_ROOT.map(([path]) => path), ...ROOT_LOOK_ALIKES);
    const findings = await findingsIn(box);
    expect(new Map(findings.map(({ path, kind }) => [path, kind]))).toEqual(
      new Map(AT_ROOT.map(([, ...rest]) => rest)),
    );
    expect(findings.filter(({ kind, confidence }) => kind === 'posix-root' && confidence !== 'low')).toEqual([]);
    expectRoundTrip(
      box,
      findings.map(({ hostPath }) => hostPath),
      [],
    );
  });

  test.each(['D:/bin/cygwin1.dll', 'D:/usr/bin/msys-2.0.dll', 'D:/msys2.exe'])(
    'a drive with %s is a POSIX root on purpose',
    async (file) => {
      expect(await findingsIn(machine('D:/home/me/x', 'D:/var/log/x', file))).toEqual([]);
    },
  );

  test('a home folder in C:\\home is there on purpose', async () => {
    const box = machine('C:/home/me/x', 'D:/home/me/x');
    box.env.USERPROFILE = 'C:\\home\\me';
    expect(await findingsIn(box)).toMatchObject([{ path: 'D:\\home' }]);
  });

  test('TEMP in its Windows spelling is mapped onto the mount root, wherever the command runs', () => {
    const box = machine('C:/tmp/x');
    expect(box.run(['rescue', 'C:/tmp', '--apply', '--yes'], { cwd: box.at('D:/repos') }).status).toBe(0);
    expect(existsSync(box.at('C:/Users/me/AppData/Local/Temp/x'))).toBe(true);
  });
});

describe('a link into the litter', () => {
  test.each([
    ['D:/work', 'D:/d/work'],
    ['E:/other-name', 'D:/d/work'],
    ['D:/repos/api/data', 'D:/d/repos/api/data'],
  ])('at %s shows that it is in use, so a bare clean leaves it', async (link, target) => {
    const box = machine('D:/d/work/live.txt', 'D:/d/repos/api/data/live.txt');
    symlinkSync(box.at(target), box.at(link), 'junction');
    const evidence = expect.arrayContaining([`${link.replaceAll('/', '\\')} is a link into it, so it is in use`]);
    expect(await findingsIn(box)).toMatchObject([{ path: 'D:\\d', confidence: 'low', evidence }]);
    box.run(['clean', '--apply', '--yes']);
    expect(existsSync(box.at(`${link}/live.txt`))).toBe(true);
  });

  test.each([
    ['D:/d', true],
    ['D:/d/work', true],
    ['D:/d/work/live.txt', true],
    ['D:/d/other', false],
  ])('is named in the plan for cleaning %s: %s', (path, isNamed) => {
    const box = machine('D:/d/work/live.txt', 'D:/d/other/x');
    symlinkSync(box.at('D:/d/work'), box.at('D:/work'), 'junction');
    const { status, stdout } = box.run(['clean', path]);
    expect([status, stdout.includes('in use through the link D:\\work,')]).toEqual([0, isNamed]);
  });

  test('inside a project does too', async () => {
    const box = machine(`${PROJECT}/data;C/db`);
    symlinkSync(box.at(`${PROJECT}/data;C`), box.at(`${PROJECT}/data`), 'junction');
    expect(await findingsIn(box, inProject(box))).toMatchObject([{ kind: 'path-list', confidence: 'low' }]);
  });

  test('is not a link that leads elsewhere', async () => {
    const box = machine('D:/d/work/x', 'E:/work/x');
    symlinkSync(box.at('E:/work'), box.at('D:/work'), 'junction');
    expect(await findingsIn(box)).toMatchObject([{ path: 'D:\\d', confidence: 'high' }]);
  });
});

describe.skipIf(process.platform !== 'linux')('a name that is not UTF-8, beside the name that it reads as', () => {
  const unreadable = [{ reason: 'its name is not valid Unicode' }];

  function twins(folder: string) {
    const box = machine(`${folder}/x\ufffd/`);
    const invalid = Buffer.concat([Buffer.from(box.at(`${folder}/x`)), Buffer.of(0xff)]);
    mkdirSync(invalid);
    writeFileSync(Buffer.concat([invalid, Buffer.from('/work')]), 'work');
    return box;
  }

  test('is unreadable in a finding', async () => {
    expect(await findingsIn(twins('C:/tmp'))).toMatchObject([{ action: 'review', unreadable }]);
  });

  test('is unreadable in a project', async () => {
    const box = twins(PROJECT);
    expect(await (await openCore(box)).scan(inProject(box))).toMatchObject({ status: 'incomplete', unreadable });
  });
});

test.each(Object.keys(KINDS))('%s is in the reference, and has a case here if a plain search finds it', (kind) => {
  expect(readFileSync(new URL('../../docs/reference/scanning.md', import.meta.url), 'utf8')).toContain(`| \`${kind}\``);
  const hasCase = [...IN_PROJECT, ...AT_ROOT].some((row) => row.includes(kind));
  expect(hasCase).toBe(Boolean(KINDS[kind].atRoot ?? KINDS[kind].inProject));
});
