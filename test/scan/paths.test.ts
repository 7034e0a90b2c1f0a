// `scan PATH`, and the resolver that it shares with clean, rescue and blame.
import { rmSync, symlinkSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { diskReader } from '../../src/host/file-system.ts';
import { createGit } from '../../src/host/git.ts';
import { openMachine } from '../../src/scan/machine.ts';
import { Selection } from '../../src/selection/selection.ts';
import { everyDriveAnswers } from '../support/core.ts';
import { incident, makeRepository } from '../support/incident.ts';
import { sandbox } from '../support/sandbox.ts';

function sink() {
  const box = sandbox();
  box.mkdir('C:/Temp');
  box.env.TEMP = 'C:\\Temp';
  const files = {
    'hive/a': 500,
    '_bazel_me/out/a': 400,
    'build-1.log': 300,
    'Build-2.log': 200,
    'job/a': 60,
    'job/b': 40,
    '.empty': 0,
  };
  for (const [name, size] of Object.entries(files)) box.write(`C:/tmp/${name}`, 'x'.repeat(size));
  box.write('C:/Temp/Build-2.log', 'x'.repeat(200));
  box.write('C:/Temp/job/a', 'x'.repeat(60));
  return box;
}

async function resolve(box, typed: string[], files = diskReader) {
  const machine = await openMachine(
    { env: box.env, cwd: box.at('C:/'), platform: process.platform },
    files,
    everyDriveAnswers,
  );
  const selection = new Selection({ machine, git: createGit(box.env) }, {});
  return (await selection.items(await selection.named(typed))).map(({ path }) => path);
}

describe('a typed PATH', () => {
  test.each([
    [['C:/tmp/build-*'], ['C:\\tmp\\Build-2.log', 'C:\\tmp\\build-1.log']],
    [['c:\\TMP\\*\\B'], ['C:\\tmp\\job\\b']],
    [['/c/tmp/JOB/'], ['C:\\tmp\\job']],
    [['tmp/*y'], ['C:\\tmp\\.empty']],
    [['C:/*'], ['C:\\tmp']],
    [['C:/tmp/job/a', 'C:/tmp/j*', 'C:/tmp/hive/../job'], ['C:\\tmp\\job']],
  ])('%j names %j', async (typed, paths) => {
    expect(await resolve(sink(), typed)).toEqual(paths);
  });

  test.each([
    ['C:/tmp/*.zip', 'matches no finding'],
    ['C:/Temp/*', 'matches no finding'],
    ['C:/tmp/link/*', 'beyond the link'],
    ['C:/tmp/l*/a', 'matches no finding'],
    ['C:/tmp/hive', 'ignored by your settings'],
    ['C:/tmp/missing', 'does not exist'],
    ['C:/Temp', 'is not a finding'],
  ])('%s is an error', async (typed, message) => {
    const box = sink();
    symlinkSync(box.at('C:/Temp/job'), box.at('C:/tmp/link'), 'junction');
    box.config({ ignore: ['C:/tmp/hive'] });
    await expect(resolve(box, [typed])).rejects.toThrow(message);
  });

  test('with a * passes over what is ignored', async () => {
    const box = sink();
    box.config({ ignore: ['C:/tmp/build-1.log'] });
    expect(await resolve(box, ['C:/tmp/*.log'])).toEqual(['C:\\tmp\\Build-2.log']);
  });

  test('costs no listing of its own, in whatever case it is typed', async () => {
    const box = sandbox();
    const names = Array.from({ length: 60 }, (_, index) => `C:/tmp/File-${index}`);
    for (const name of names) box.write(name);
    async function listingsFor(typed: string[]) {
      let count = 0;
      const readdirSync = (...args) => (count++, diskReader.readdirSync(...args));
      expect(await resolve(box, typed, { ...diskReader, readdirSync })).toHaveLength(typed.length);
      return count;
    }
    expect(await listingsFor(names.map((name) => name.toLowerCase()))).toBe(await listingsFor(['c:/tmp/file-0']));
  });
});

describe('scan PATH', () => {
  test('lists the children, largest first, with their age, only copies and owners', () => {
    const box = sink();
    utimesSync(box.at('C:/tmp/build-1.log'), 1e9, 1e9);
    box.write('D:/tmp/other');
    const { status, json } = box.run(['scan', 'C:/tmp', '--json']);
    expect([status, json()]).toMatchObject([
      1,
      {
        findings: [{ path: 'C:\\tmp', files: 7 }],
        children: [
          { path: 'C:\\tmp\\hive', bytes: 500, owner: 'Spark' },
          { path: 'C:\\tmp\\_bazel_me', bytes: 400, owner: 'Bazel' },
          {
            path: 'C:\\tmp\\build-1.log',
            files: 1,
            onlyCopies: 1,
            owner: null,
            modifiedAt: '2001-09-09T01:46:40.000Z',
          },
          { path: 'C:\\tmp\\Build-2.log', onlyCopies: 0, spare: true },
          { path: 'C:\\tmp\\job', files: 2, bytes: 100, onlyCopies: 1, onlyCopyBytes: 40, spare: false },
          { path: 'C:\\tmp\\.empty', onlyCopies: 0 },
        ],
      },
    ]);
  });

  test("suggests neither another program's folder nor the whole that holds it", () => {
    const box = sink();
    const suggested = (...args: string[]) => box.run(args).stdout.match(/drive-litter (clean|rescue) .*/g);
    expect(box.run([]).stdout).toMatch(/hive is Spark's[^]*drive-litter scan C:\/tmp/);
    expect([suggested(), suggested('scan', 'C:/tmp/hive')]).toEqual([null, null]);
    expect(suggested('C:/tmp')).toEqual(['drive-litter clean C:/tmp/Build-2.log C:/tmp/.empty']);
  });

  test('counts the checkouts in a child, and looks inside one without offering to move a part of it', () => {
    const box = incident();
    expect(box.run(['scan', 'D:/d', '--json']).json().children).toMatchObject([
      { path: 'D:\\d\\wt', checkouts: 1, spare: true },
    ]);
    const { stdout } = box.run(['scan', 'D:/d/wt/a/a.txt']);
    expect([stdout.includes('part of the worktree D:\\d\\wt\\a'), stdout.includes('drive-litter clean')]).toEqual([
      true,
      false,
    ]);
  });

  test('looks inside a folder that a bare scan skips for holding the current folder', () => {
    const box = sandbox();
    box.write('D:/tmp/work/x');
    const cwd = box.at('D:/tmp/work');
    expect(box.run([], { cwd })).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/Skipped D:\\tmp.*not checked[^]*outside D:\\tmp/),
    });
    expect(box.run(['scan', 'D:/tmp', '--json'], { cwd }).json().children).toMatchObject([{ path: 'D:\\tmp\\work' }]);
  });
});

describe('a worktree in litter', () => {
  test('is shown with its own size and age, and whether it is merged', () => {
    const box = incident();
    box.write('D:/d/beside', 'x'.repeat(5000));
    box.write('D:/d/wt/a/deep/er/new', 'x'.repeat(3000));
    const [whole] = box.run(['--json']).json().findings;
    const [alone] = box.run(['scan', 'D:/d/wt/a', '--json']).json().findings;
    expect(whole.repositories).toMatchObject([
      { files: alone.files, bytes: whole.bytes - 5000, modifiedAt: alone.modifiedAt },
    ]);
    expect(box.run([]).stdout).toMatch(/3.\d KB, changed just now, (not )?merged\n.*1 untracked file \(deep/);
  });

  test('is still reported after its phantom was deleted by hand', () => {
    const box = incident();
    rmSync(box.at('D:/d'), { recursive: true });
    const scan = (...args: string[]) => box.run(['scan', ...args, '--repo', 'D:/repos/app']);
    const entry = { path: 'D:\\d\\wt\\a', gone: true, action: 'deregister-first', repositories: [{ state: 'stale' }] };
    expect([scan('--json').json().findings, scan('D:/d/wt/a', '--json').json().findings]).toMatchObject([
      [entry],
      [entry],
    ]);
    expect(scan('--drives', 'C').status).toBe(0);
    const [, suggested] = /drive-litter (clean \S+ --repo \S+)/.exec(scan().stdout) ?? [];
    expect([box.run([...suggested.split(' '), '--apply', '--yes']).status, scan().status]).toEqual([0, 0]);
  });
});

describe('a suggestion', () => {
  test('to rescue is left out where the destination is taken, or on no drive', () => {
    const box = incident();
    box.write('D:/wt/a/taken');
    makeRepository(box, 'C:/p');
    box.write('C:/p/Z\uf03a/x');
    for (const args of [[], ['--project', 'C:/p']]) {
      expect(box.run(args).stdout.match(/drive-litter (clean|rescue)/g)).toEqual(['drive-litter clean']);
    }
  });

  test('names history once the quarantine holds something', () => {
    const box = sink();
    box.run(['clean', 'C:/tmp', '--apply', '--yes']);
    expect(box.run([])).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/quarantine holds 1.5 KB from 1 run.*history/),
    });
    expect(box.run(['--json']).json().quarantine).toEqual({ runs: 1, files: 7, bytes: 1500, unreadable: [] });
  });
});
