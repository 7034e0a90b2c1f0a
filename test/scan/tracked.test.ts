import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { makeRepository } from '../support/incident.ts';
import { BUILT_COMMAND, sandbox } from '../support/sandbox.ts';

const PROJECT = 'C:/Users/me/app';

function project() {
  const box = sandbox();
  makeRepository(box, PROJECT);
  box.git(PROJECT, 'config', 'core.protectNTFS', 'false');
  const blob = box.git(PROJECT, 'rev-parse', 'HEAD:a.txt');
  const scan = (...args: string[]) => box.run(['scan', '--project', '.', ...args], { cwd: box.at(PROJECT) });
  return {
    ...box,
    scan,
    names: (...args: string[]) =>
      scan(...args, '--json')
        .json()
        .findings.map(({ path }) => path.slice(PROJECT.length + 1))
        .sort(),
    /** Only in the index, as Windows would have it. */
    stage(...paths: string[]) {
      const input = paths.map((path) => `100644 ${blob}\t${path}\0`).join('');
      execFileSync('git', ['update-index', '-z', '--index-info'], { cwd: box.at(PROJECT), env: box.env, input });
    },
    commit: () => box.git(PROJECT, 'commit', '-m', 'More'),
  };
}

describe('--staged', () => {
  test('reports litter, and every name that Windows cannot check out', () => {
    const box = project();
    const bad = [
      'nul',
      'bash.exe.stackdump',
      'aux.c',
      'what?.md',
      'a<b',
      'a|b',
      'a"b',
      'a*',
      '12:30.log',
      'tab\there',
      'end.',
      'GIT~1',
      'A.TXT',
    ];
    box.stage(...bad, 'con/a', 'con/b', 'fine.ts', 'src/a.ts', 'SRC/b.ts', 'console.log', 'é.md');
    const { status, json } = box.scan('--staged', '--json');
    expect(
      json()
        .findings.map(({ path }) => path.slice(PROJECT.length + 1))
        .sort(),
    ).toEqual([...bad, 'con'].sort());
    expect([status, new Set(json().findings.map(({ confidence, tracked }) => `${confidence} ${tracked}`))]).toEqual([
      1,
      new Set(['high true']),
    ]);
  });

  test('passes over what is committed already, and what is not staged', () => {
    const box = project();
    box.stage('old/nul', '~/a');
    box.commit();
    box.stage('~/b');
    box.write(`${PROJECT}/%TEMP%/x`);
    expect(box.scan('--staged')).toMatchObject({
      status: 0,
      stdout: 'No litter found among the staged names in C:\\Users\\me\\app.\n',
    });
    expect(box.names('--tracked')).toEqual(['%TEMP%', 'old\\nul', '~']);
  });

  test('works before the first commit, and only below the folder that is named', () => {
    const box = sandbox();
    for (const path of ['D:/new/=1.0', 'D:/new/sub/=2.0']) box.write(path);
    box.git('D:/new', 'init');
    box.git('D:/new', 'add', '.');
    expect(box.run(['scan', '--project', 'D:/new/sub', '--staged', '--json']).json().findings).toMatchObject([
      { path: 'D:\\new\\sub\\=2.0' },
    ]);
  });

  test.skipIf(process.platform === 'win32')('as a hook, sees the index that the commit will use', () => {
    const box = project();
    const hook = `#!/bin/sh\nexec '${process.execPath}' '${BUILT_COMMAND}' scan --project . --staged\n`;
    chmodSync(box.write(`${PROJECT}/.git/hooks/pre-commit`, hook), 0o755);
    box.write(`${PROJECT}/nul`, 'x');
    box.write(`${PROJECT}/a.txt`, 'edited');
    box.git(PROJECT, 'add', '--intent-to-add', 'nul');
    expect(() => box.git(PROJECT, 'commit', '-am', 'All')).toThrow(/reserved name/);
    box.git(PROJECT, 'add', 'nul');
    expect(box.git(PROJECT, 'commit', '-m', 'One', 'a.txt')).toContain('1 file changed');
  });

  test.each([
    [['scan', '--staged'], '--staged needs a project'],
    [['scan', '--project', 'D:/', '--staged'], 'is not in one'],
    [['scan', 'x', '--project', 'D:/', '--tracked'], 'takes no PATH'],
    [['clean', '--project', 'D:/', '--staged'], 'Unknown argument'],
  ])('%j is an error', (args, message) => {
    expect(sandbox().run(args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });
});

test('tracked litter is listed as skipped, is reported by --tracked, and is never moved', () => {
  const box = project();
  box.write(`${PROJECT}/bash.exe.stackdump`, 'Stack trace:');
  box.git(PROJECT, 'add', '.');
  expect(box.scan('--json').json()).toMatchObject({
    status: 'clean',
    skipped: [{ path: 'C:\\Users\\me\\app\\bash.exe.stackdump', reason: 'tracked' }],
  });
  const { status, stdout } = box.scan('--tracked');
  expect([status, stdout.includes('never moved'), stdout.includes('drive-litter clean')]).toEqual([1, true, false]);
  expect(box.run(['clean', 'bash.exe.stackdump', '--project', PROJECT])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('tracked by git'),
  });
});

test('a name that the config ignores may be committed', () => {
  const box = project();
  box.stage('fixtures/aux.c');
  box.config({ ignore: [`${PROJECT}/fixtures`] });
  expect(box.scan('--staged', '--json').json()).toMatchObject({ status: 'clean', skipped: [{ reason: 'ignored' }] });
});

test('a bare scan and the start note mention untracked litter at the top of the repository', () => {
  const box = project();
  for (const name of ['~/kept', 'lib/=1.0', '=3.0']) box.write(`${PROJECT}/${name}`);
  box.git(PROJECT, 'add', '.');
  for (const name of ['=1.0', 'tmpclaude-0a1f-cwd', 'lib/=2.0']) box.write(`${PROJECT}/${name}`);
  box.write(`${PROJECT}/.gitignore`, 'tmpclaude-*');
  const cwd = box.at(`${PROJECT}/lib`);

  const { status, stdout } = box.run([], { cwd });
  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(/2 names that may be litter: =1.0, tmpclaude-0a1f-cwd\n.*scan --project C:\/Users\/me\/app/),
  ]);
  expect(box.run(['--json'], { cwd }).json()).toMatchObject({
    status: 'clean',
    repositoryTop: [{ kind: 'version-redirect' }, { kind: 'flattened-path' }],
  });
  const note = box.run(['hook', 'session-start'], { input: JSON.stringify({ cwd }), env: { PATH: '' } });
  expect([note.status, note.json().systemMessage]).toEqual([
    0,
    expect.stringMatching(/found 2 names at the top.*\n- "=1.0"/),
  ]);
});
