import { statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { type Sandbox, sandbox, writeFile } from '../support/sandbox.ts';
import { callRecord, resultRecord } from '../support/transcripts.ts';

const ADD = 'git worktree add --detach /d/worktrees/measure';
const INCIDENT = `export MSYS_NO_PATHCONV=1; ${ADD}`;

function littered(...files: string[]) {
  const box = sandbox();
  for (const file of files.length > 0 ? files : ['D:/d/worktrees/measure/a.txt', 'D:/worktrees/keep']) box.write(file);
  return box;
}

const record = (box: Sandbox, ...lines: string[]) =>
  writeFile(join(box.home, '.claude/projects/app/s.jsonl'), lines.join('\n'));
const blame = (box: Sandbox, ...args: string[]) => box.run(['blame', '--json', ...args]).json();
const ranking = ({ suspects }) => suspects.map(({ evidence, command }) => `${evidence}: ${command}`);

describe('at a drive root', () => {
  test('the command in which the path stayed unconverted comes before the same text converted', () => {
    const box = littered();
    const file = record(
      box,
      callRecord(ADD, { sessionId: 'worked', timestamp: new Date().toISOString() }),
      resultRecord(INCIDENT),
      callRecord(INCIDENT, { sessionId: 'culprit' }),
      callRecord('cat /d/worktrees/measure/a.txt', { sessionId: 'reader' }),
      callRecord('npm test', { sessionId: 'worker', cwd: 'd:/D/worktrees/measure', timestamp: '2019-01-01T00:00:00Z' }),
      callRecord('cd /d/ && git worktree add /d/worktrees/other', { sessionId: 'bystander' }),
    );
    const [trace] = blame(box).findings;
    expect(ranking(trace)).toEqual([`unconverted: ${INCIDENT}`, `converted: ${ADD}`]);
    expect(trace.suspects[0]).toMatchObject({
      reason: 'MSYS_NO_PATHCONV is exported',
      landsAt: 'D:\\d\\worktrees\\measure',
      time: '2020-03-01T12:00:00.000Z',
      sessionId: 'culprit',
      cwd: 'D:\\repos\\app',
      file,
      line: 3,
    });
    expect(trace.otherSessions.map(({ sessionId }) => sessionId)).toEqual(['worked', 'reader', 'worker']);

    const { status, stdout } = box.run(['blame']);
    expect(status).toBe(1);
    expect(stdout).toContain(
      `  1. 2020-03-01 12:00:00 UTC  ·  Bash  ·  session culprit  ·  in D:\\repos\\app\n     ${INCIDENT}\n`,
    );
    expect(stdout).toContain('Read 5 calls from 1 transcript.');
  });

  test("the folder's creation time breaks ties, among any number of suspects", () => {
    const box = littered();
    const { birthtimeMs } = statSync(box.at('D:/d'));
    const minutes = [-600, -2, 1, ...Array.from({ length: 60 }, (_, index) => -1000 - index)];
    const at = (minute: number) => ({
      sessionId: String(minute),
      timestamp: new Date(birthtimeMs + minute * 60_000).toISOString(),
    });
    record(box, ...minutes.map((minute) => callRecord(INCIDENT, at(minute))));
    const [{ suspects, suspectCount }] = blame(box).findings;
    expect(suspects.slice(0, 3).map(({ sessionId }) => sessionId)).toEqual(['-2', '-600', '-1000']);
    expect([suspects.length, suspectCount]).toEqual([20, 63]);
  });

  test.each([
    ['D:/d/out/a', 'PowerShell', 'git clone url /d/out', 'PowerShell does not convert'],
    ['D:/c/out/a', 'Bash', `python -c "open('/c/out/a', 'w')"`, 'inside code'],
    ['D:/d/out/a', 'Bash', 'ROOT=/d; MSYS_NO_PATHCONV=1 node build.js $ROOT/OUT', 'set for this command'],
    ['D:/d/out/a', 'Bash', 'MSYS_NO_PATHCONV=1 git init "/d/out/$(date)"', 'set for this command'],
    ['D:/d/out/a', 'Write', '/d/out/a', 'file tools do not convert'],
    ['C:/c/Users/a.ts', 'Write', 'C:\\c\\Users\\a.ts', 'the file tool was given this path'],
    ['D:/mnt/c/a', 'PowerShell', 'mkdir /mnt/c/a', 'PowerShell does not convert'],
    ['D:/tmp/a', 'PowerShell', 'Set-Content /tmp/a 1', 'PowerShell does not convert'],
    ['C:/tmp/a', 'Bash', 'echo 1 > /c/tmp/a', 'the command itself'],
    ['D:/dev/null', 'PowerShell', 'git status > /dev/null', 'PowerShell does not convert'],
  ] as const)('%s is traced to %s: %s', (file, tool, text, reason) => {
    const box = littered(file);
    record(box, callRecord(text, { tool }));
    expect(blame(box).findings).toMatchObject([
      { traced: true, suspects: [{ reason: expect.stringContaining(reason) }] },
    ]);
  });

  test('with no evidence it says so, and blames no look-alike', () => {
    const box = littered();
    record(
      box,
      callRecord(`git commit -m '${INCIDENT}'`),
      callRecord('mkdir -p /d/worktrees/measure'),
      callRecord('ls D:/d/worktrees/measure'),
      callRecord(INCIDENT, { cwd: 'C:\\repos\\app' }),
      callRecord('cmd /d /c ver; python run.py /d/elsewhere', { tool: 'PowerShell' }),
    );
    expect(blame(box).findings).toMatchObject([{ traced: false, suspects: [] }]);
    expect(box.run(['blame']).stdout).toContain('No evidence');
  });

  test('a new root folder is traced with --since', () => {
    const box = littered('D:/my work/a');
    record(box, callRecord('mkdir "/my work"', { tool: 'PowerShell' }));
    expect(blame(box, '--since', '1h').findings).toMatchObject([{ kind: 'new-root-folder', traced: true }]);
  });
});

describe('a PATH', () => {
  const adding = (name: string) => `MSYS_NO_PATHCONV=1 git worktree add /d/wt/${name}`;

  test.each(['D:\\d\\wt\\a\\src\\x.ts', 'd:/D/WT/a/', '/d/d/wt/a', '/mnt/d/d/wt/a/src'])(
    '%s narrows the search',
    (path) => {
      const box = littered('D:/d/wt/a/src/x.ts', 'D:/d/wt/b/y.ts');
      record(box, callRecord(adding('b')), callRecord(adding('a')));
      expect(blame(box, path).findings.map(ranking)).toEqual([[`unconverted: ${adding('a')}`]]);
    },
  );

  test('can name litter that is already gone', () => {
    const box = sandbox();
    record(box, callRecord(adding('a')));
    expect(blame(box, 'D:/d').findings).toMatchObject([{ path: 'D:\\d', createdAt: null, traced: true }]);
  });

  test.each([
    [['D:/worktrees'], 'D:/worktrees is not '],
    [['D:/absent'], 'does not exist'],
    [[''], 'cannot be empty'],
    [['--transcripts', 'absent'], 'absent does not exist'],
  ])('%j is exit 2', (args, message) => {
    expect(littered().run(['blame', ...args])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });
});

describe('sources', () => {
  test('an export in Bash history counts against later lines until it is unset', () => {
    const box = littered();
    writeFile(
      join(box.home, '.bash_history'),
      [ADD, 'export MSYS_NO_PATHCONV=1', ADD, 'unset MSYS_NO_PATHCONV', ADD].join('\n'),
    );
    const [{ suspects }] = blame(box).findings;
    expect(suspects.map(({ evidence, line }) => [evidence, line])).toEqual([
      ['possible', 3],
      ['converted', 1],
      ['converted', 5],
    ]);
    expect(suspects[0]).toMatchObject({ reason: expect.stringContaining('exported on line 2'), time: null, cwd: null });
  });

  test('PowerShell history is read beside --transcripts, which replaces the default folder', () => {
    const box = littered();
    record(box, callRecord(INCIDENT, { sessionId: 'default' }));
    writeFile(join(box.home, 'copied/s/subagents/a.jsonl'), `${callRecord(INCIDENT, { sessionId: 'copied' })}\n{"cut`);
    writeFile(join(box.env.APPDATA, 'Microsoft/Windows/PowerShell/PSReadLine/ConsoleHost_history.txt'), `${ADD}\r\n`);
    const { findings, coverage } = blame(box, '--transcripts', 'copied');
    expect(findings[0].suspects).toMatchObject([{ sessionId: 'copied' }, { source: 'history', tool: 'PowerShell' }]);
    expect(coverage.skippedLines.malformed).toBe(1);
  });

  test('with none, it says where it looked', () => {
    const box = littered();
    expect(box.run(['blame']).stdout).toContain(`were found in:\n  ${join(box.home, '.claude', 'projects')}\n`);
  });

  test('with no litter there is nothing to trace', () => {
    expect(sandbox().run(['blame'])).toMatchObject({
      status: 0,
      stdout: 'No litter found, so there is nothing to trace.\n',
    });
  });

  test.skipIf(process.platform === 'win32')('with no drives it does not claim to be clean', () => {
    const result = sandbox().run(['blame', '--json'], { env: { DRIVE_ROOT_LITTER_MOUNT_ROOT: '' } });
    expect(result.json()).toMatchObject({ status: 'not-windows', findings: [] });
  });

  test('recorded text cannot drive the terminal, and a command too long to analyse is counted', () => {
    const box = littered();
    const noisy = `echo '${'x'.repeat(500)}\x1b[2J'\n${INCIDENT}`;
    record(
      box,
      callRecord(noisy, { sessionId: '\x1b]0;x', cwd: 'D:\\\x07' }),
      callRecord(`${INCIDENT} ${'x'.repeat(2 ** 20)}`),
    );
    const { stdout } = box.run(['blame']);
    expect(stdout).not.toMatch(/[\x07\x1b]/);
    expect(stdout).toContain(`<U+001B>[2J' ↵ ${INCIDENT}\n`);
    expect(stdout).toContain('1 call with a similar path could not be analysed');
  });
});

describe.skipIf(process.platform === 'win32')('inside a project', () => {
  test.each([
    ['src/NUL', 'cd src && ls 2>nul', 'ls 2>nul'],
    ['reposappwt/a', 'git worktree add D:\\repos\\app\\wt', "git worktree add 'D:\\repos\\app\\wt'"],
    ['Dreposappwt/a', 'mkdir D:\\repos\\app\\wt', 'mkdir D:\\repos\\app\\other'],
    ['C\uf03a/Users/me/a', 'bash save.sh C:/Users/me/a', 'bash save.sh C:/Users/you'],
    ['data;C/a', 'docker run -v ./data:/app image', 'MSYS_NO_PATHCONV=1 docker run -v ./data:/app image'],
    ['~/notes/a', 'mkdir -p "~/notes"', 'mkdir -p ~/notes'],
    ['~/notes/a', `python -c "open('~/notes/a', 'w')"`, `python -c "open(expanduser('~/notes/a'), 'w')"`],
    ['%APPDATA%/x/a', 'mkdir -p %APPDATA%/x', 'echo %APPDATA%/x'],
    ['dev/null/pre-push', 'git -c core.hooksPath=/dev/null checkout x', 'git checkout x 2>/dev/null'],
  ])('%s is traced to %s, and not to %s', (file, cause, lookAlike) => {
    const box = littered(`D:/repos/app/${file}`);
    record(box, callRecord(lookAlike), callRecord(cause), callRecord(cause, { cwd: 'D:\\repos\\other' }));
    expect(blame(box, '--project', 'D:/repos/app').findings).toMatchObject([{ traced: true, suspects: [{ line: 2 }] }]);
  });

  test('a project on no drive is traced too', () => {
    const box = sandbox();
    const nul = writeFile(join(box.home, 'app/nul'));
    record(box, callRecord('ls >nul', { cwd: box.home }), callRecord('ls >nul', { cwd: join(box.home, 'app') }));
    expect(blame(box, '--project', 'app', 'nul').findings).toMatchObject([
      { path: nul, suspects: [{ line: 2, landsAt: nul }] },
    ]);
  });
});
