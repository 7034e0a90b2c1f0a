// The built command against each behaviour in support/windows-fs. Set DRIVE_LITTER_TEST_COMMAND to see a build fail.
import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { incident, makeRepository, TREE } from '../support/incident.ts';
import { type Sandbox, sandbox, writeFile } from '../support/sandbox.ts';
import { drivesSnapshot, gitState } from '../support/snapshot.ts';

const APPLY = ['--apply', '--yes'];
const posixTest = test.skipIf(process.platform === 'win32');

function succeed(box: Sandbox, ...args: string[]) {
  const { status, stdout, stderr } = box.run([...args, ...APPLY]);
  expect(status, stdout + stderr).toBe(0);
}

/** Makes a run that takes `path` away, and undoes it. */
function roundTrip(box: Sandbox, verb: string, path: string, ...options: string[]) {
  const before = drivesSnapshot(box);
  succeed(box, verb, path, ...options);
  expect(existsSync(box.at(path))).toBe(false);
  succeed(box, 'undo', ...options);
  expect(drivesSnapshot(box)).toEqual(before);
}

function purgeAll(box: Sandbox) {
  return box.run(['purge', '--older-than', '0s', '--discard-work', ...APPLY]);
}

const scan = (box: Sandbox, ...options: string[]) => box.run(['scan', '--json', ...options]).json();

test('the incident is scanned, cleaned, undone, rescued and purged', () => {
  const box = incident();
  box.write(`${TREE}/notes.txt`, 'the only copy');
  const state = gitState(box, TREE);
  expect(scan(box).findings).toMatchObject([
    { path: 'D:\\d', unreadable: [], repositories: [{ state: 'registered' }] },
  ]);
  roundTrip(box, 'clean', 'D:/d');
  roundTrip(box, 'rescue', 'D:/d');
  expect(gitState(box, TREE)).toEqual(state);
  succeed(box, 'clean', 'D:/d');
  expect(purgeAll(box).status).toBe(0);
  expect(readdirSync(box.at('D:/')).sort()).toEqual(['repos', 'wt']);
});

test("what was cleaned from a drive's root goes back there", () => {
  const box = sandbox();
  box.write('C:/tmp/a.txt', 'a');
  roundTrip(box, 'clean', 'C:/tmp');
});

posixTest('a checkout of which git could not read everything is unknown, and a bare clean leaves it', () => {
  const box = incident();
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const warn = `case "$*" in *" status "*) echo "warning: could not open directory 'deep/': Filename too long" >&2 ;; esac`;
  chmodSync(writeFile(join(box.folder, 'bin/git'), `#!/bin/sh\n${warn}\nexec "${git}" "$@"\n`), 0o755);
  box.env.PATH = join(box.folder, 'bin') + delimiter + box.env.PATH;
  expect(scan(box).findings[0].repositories).toMatchObject([
    { state: 'unknown', reason: expect.stringContaining('Filename too long') },
  ]);
  box.run(['clean', ...APPLY]);
  expect(existsSync(box.at(TREE))).toBe(true);
});

describe('in OneDrive', () => {
  test('a project is read, though its folders are listed as links', () => {
    const box = sandbox();
    makeRepository(box, 'C:/OneDrive/app');
    box.write('C:/OneDrive/app/lib/%TEMP%/out.txt', 'x');
    box.mark('C:/OneDrive', 'oneDrive');
    const project = ['--project', 'C:/OneDrive/app'];
    expect(scan(box, ...project)).toMatchObject({ findings: [{ files: 1 }], skipped: [] });
    roundTrip(box, 'clean', 'C:/OneDrive/app/lib/%TEMP%', ...project);
  });

  test('nothing is downloaded to scan or to plan, and what is in the cloud is not called spare', () => {
    const box = incident();
    for (const folder of ['D:/d', 'D:']) box.write(`${folder}/wt/report.txt`, 'same'.repeat(500));
    box.mark('D:/d', 'oneDrive');
    box.mark('D:/d/wt/report.txt', 'cloudOnly');
    expect(scan(box).findings).toMatchObject([{ repositories: [{ state: 'registered' }] }]);
    box.run(['scan', 'D:/d']);
    box.run(['hook', 'session-start']);
    box.run(['clean', 'D:/d']);
    box.run(['clean', 'D:/d/wt/report.txt', '--safe', ...APPLY]);
    expect([box.downloads(), existsSync(box.at('D:/d/wt/report.txt'))]).toEqual([[], true]);
  });
});

describe('a drive that is not ready', () => {
  function withCardReader() {
    const box = sandbox('cde');
    box.mark('E:/', 'noMedia');
    return box;
  }

  test('gets its likely cause, and a way to silence it that works', () => {
    const box = withCardReader();
    const { status, stdout } = box.run(['scan']);
    expect([status, stdout]).toEqual([3, expect.stringMatching(/empty or locked.*drive-litter ignore E:\//)]);
    succeed(box, 'ignore', 'E:/');
    expect(box.run(['scan']).status).toBe(0);
  });

  test('is mentioned in one session, not in all', () => {
    const box = withCardReader();
    const note = () => box.run(['hook', 'session-start'], { input: '{}' }).stdout;
    expect([note(), note()]).toEqual([expect.stringContaining('empty or locked'), '']);
  });

  test('does not stop a run on another drive', () => {
    const box = withCardReader();
    box.write('C:/tmp/a.txt', 'a');
    succeed(box, 'clean', 'C:/tmp');
    box.run(['undo', ...APPLY]);
    expect(readFileSync(box.at('C:/tmp/a.txt'), 'utf8')).toBe('a');
  });
});

test('a folder that stays in use is left as it was', () => {
  const box = incident();
  const before = drivesSnapshot(box);
  box.mark('D:/d', 'inUse');
  const { status, stdout } = box.run(['clean', 'D:/d', ...APPLY]);
  expect([status, stdout]).toEqual([1, expect.stringContaining('Close any terminal')]);
  expect(drivesSnapshot(box)).toEqual(before);
});

test('a RAM disk is like any other', () => {
  const box = incident();
  box.mark('D:/', 'ramDisk');
  expect(scan(box).findings).toMatchObject([{ repositories: [{ state: 'registered' }] }]);
  roundTrip(box, 'clean', 'D:/d');
  roundTrip(box, 'rescue', 'D:/d');
});

test('a junction is rescued across drives, though its copy gains a separator', () => {
  const box = sandbox();
  box.write('C:/d/app/a.txt', 'a');
  box.mkdir('D:/shared');
  // As mklink makes it, with no separator.
  symlinkSync(box.at('D:/shared'), box.at('C:/d/app/modules'), 'dir');
  roundTrip(box, 'rescue', 'C:/d');
});

describe.each(['C:', 'D:'])('on %s, a volume that is mounted', (drive) => {
  test('as a root folder is skipped, and a plain folder is not', () => {
    const box = sandbox();
    for (const name of ['tmp', 'd']) box.write(`${drive}/${name}/deep/a.txt`, 'a');
    box.mark(`${drive}/tmp`, 'mounted');
    expect(scan(box)).toMatchObject({
      findings: [{ path: `${drive}\\d`, files: 1, unreadable: [] }],
      skipped: [{ path: `${drive}\\tmp` }],
    });
  });

  test('inside litter is neither counted nor deleted', () => {
    const box = sandbox();
    box.write(`${drive}/tmp/volume/precious.txt`, 'precious');
    const { runId } = box.run(['clean', `${drive}/tmp`, ...APPLY, '--json']).json();
    const run = `${drive}/.drive-litter/${runId}`;
    const volume = `${run}/${readdirSync(box.at(run)).find((name) => name.endsWith('tmp'))}/volume`;
    box.mark(volume, 'mounted');
    expect(purgeAll(box).status).toBe(1);
    succeed(box, 'undo');
    expect(readFileSync(box.at(`${drive}/tmp/volume/precious.txt`), 'utf8')).toBe('precious');
    expect(scan(box).findings).toMatchObject([{ files: 0, unreadable: [{ path: `${drive}\\tmp\\volume` }] }]);
  });
});

describe("a link of WSL's", () => {
  function withLink(folder: string) {
    const box = sandbox();
    box.write(`${folder}/a.txt`, 'a');
    symlinkSync('a.txt', box.at(`${folder}/link`));
    box.mark(`${folder}/link`, 'wslLink');
    return { box, names: () => readdirSync(box.at(folder)).sort() };
  }

  test('is a link, and is cleaned, restored and purged', () => {
    const { box, names } = withLink('C:/tmp');
    expect(scan(box).findings).toMatchObject([{ files: 1, unreadable: [], action: 'remove' }]);
    succeed(box, 'clean', 'C:/tmp');
    succeed(box, 'undo');
    expect(names()).toEqual(['a.txt', 'link']);
    succeed(box, 'clean', 'C:/tmp');
    expect([purgeAll(box).status, readdirSync(box.at('C:/'))]).toEqual([0, []]);
  });

  test('is rescued on its own drive', () => {
    const { box, names } = withLink('D:/d/app');
    box.mkdir('D:/app');
    succeed(box, 'rescue', 'D:/d');
    expect(readdirSync(box.at('D:/app')).sort()).toEqual(['a.txt', 'link']);
    succeed(box, 'undo');
    expect(names()).toEqual(['a.txt', 'link']);
  });

  test('cannot be copied to another, and the message says why', () => {
    const { box, names } = withLink('C:/d/app');
    const { status, stdout } = box.run(['rescue', 'C:/d', ...APPLY]);
    expect([status, stdout]).toEqual([1, expect.stringContaining('a link made by WSL')]);
    expect([names(), readdirSync(box.at('D:/'))]).toEqual([['a.txt', 'link'], []]);
  });
});

posixTest("the quarantine is its owner's alone", () => {
  const box = sandbox();
  box.write('C:/tmp/a.txt', 'a');
  const { runId } = box.run(['clean', 'C:/tmp', ...APPLY, '--json']).json();
  const modes = ['', runId].map((name) => statSync(box.at(`C:/.drive-litter/${name}`)).mode & 0o777);
  expect(modes).toEqual([0o700, 0o700]);
});

test.each(['C:/c', 'D:/c'])('a standard user who rescues a file from %s to C:\\ is told the real cause', (phantom) => {
  const box = sandbox();
  box.write(`${phantom}/x.txt`, 'x');
  box.mark('C:/', 'adminOnly');
  const before = drivesSnapshot(box);
  const { status, stdout } = box.run(['rescue', phantom, ...APPLY]);
  expect([status, stdout]).toEqual([1, expect.stringContaining('only an administrator')]);
  expect(stdout).not.toContain('Close any');
  expect(drivesSnapshot(box)).toEqual(before);
});

test('JSON is ASCII, which Windows PowerShell 5.1 does not garble', () => {
  const box = sandbox();
  box.write('C:/tmp/é😀/a.txt', 'a');
  const { stdout, json } = box.run(['clean', 'C:/tmp/é😀', '--json']);
  expect([stdout.match(/[^\n -~]/g), JSON.stringify(json())]).toEqual([null, expect.stringContaining('é😀')]);
});
