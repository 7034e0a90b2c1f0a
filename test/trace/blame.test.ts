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
const blame = (box: Sandbox, ...args: string[]) => box.run(['blame', '--json', '--full-commands', ...args]).json();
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
      `  1. 2020-03-01 12:00:00 UTC  ·  Bash  ·  session culprit  ·  in D:\\repos\\app\n     ${INCIDENT.replace('--detach', '…')}\n`,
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
    ['D:/home/user/a.py', 'Write', '/home/user/a.py', 'file tools do not convert'],
    ['D:/var/log/a', 'PowerShell', 'ls > /var/log/a', 'PowerShell does not convert'],
    ['D:/mnt/user-data/a', 'Bash', `python -c "open('/mnt/user-data/a', 'w')"`, 'inside code'],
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
      callRecord('if ($IsLinux) { mkdir /d/worktrees/measure }', { tool: 'PowerShell' }),
      callRecord('ls D:/d/worktrees/measure'),
      callRecord(INCIDENT, { cwd: 'C:\\repos\\app' }),
      callRecord('cmd /d /c ver; python run.py /d/elsewhere', { tool: 'PowerShell' }),
    );
    expect(blame(box).findings).toMatchObject([{ traced: false, suspects: [] }]);
    expect(box.run(['blame']).stdout).toContain('No evidence');
  });

  test('the same text, converted, is not printed under "No evidence"', () => {
    const box = littered();
    record(box, callRecord(ADD));
    const { stdout } = box.run(['blame']);
    expect(stdout).toContain('Probably did not reach');
    expect(stdout).not.toContain('No evidence');
  });

  test('an export in a start-up file may have reached any call', () => {
    const box = littered();
    const file = writeFile(join(box.home, '.bashrc'), '# for docker\nexport MSYS_NO_PATHCONV=1\n');
    record(box, callRecord(ADD));
    const { findings, startupExports } = blame(box);
    const reason = expect.stringContaining(`MSYS_NO_PATHCONV is exported by ${file}:2`);
    expect(findings).toMatchObject([{ traced: true, suspects: [{ evidence: 'possible', reason }] }]);
    expect(startupExports).toMatchObject([{ file, line: 2 }]);
  });

  test('a call that was refused led to nothing', () => {
    const box = littered();
    const refusal = { type: 'user', toolDenialKind: 'permission-rule', message: { content: [{ tool_use_id: '1' }] } };
    record(box, callRecord(INCIDENT, { id: '1' }), JSON.stringify(refusal));
    expect(blame(box)).toMatchObject({
      findings: [{ traced: false, suspects: [], otherSessions: [] }],
      coverage: { refusedCalls: 1 },
    });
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

  test('may hold a *', () => {
    const box = littered('D:/d/wt/a1/x', 'D:/d/wt/a2/x', 'D:/d/wt/b/x');
    record(box, callRecord(adding('a2')));
    expect(blame(box, 'D:/d/wt/A*', 'D:/d/wt/a1').findings).toMatchObject([
      { path: 'D:\\d\\wt\\a1', traced: false },
      { path: 'D:\\d\\wt\\a2', traced: true },
    ]);
  });

  test('can name litter that is already gone', () => {
    const box = sandbox();
    record(box, callRecord(adding('a')));
    expect(blame(box, 'D:/d').findings).toMatchObject([{ path: 'D:\\d', createdAt: null, traced: true }]);
  });

  test.each([
    [['D:/worktrees'], 'is not litter'],
    [['D:/absent'], 'does not exist'],
    [[''], 'cannot be empty'],
    [['--transcripts', 'absent'], 'absent does not exist'],
  ])('%j is exit 2', (args, message) => {
    expect(littered().run(['blame', ...args])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });
});

describe("the hook's log", () => {
  const now = () => new Date().toISOString();

  function hook(box: Sandbox, command: string, session = 'a') {
    const payload = {
      session_id: session,
      cwd: box.at('D:/'),
      tool_name: 'Bash',
      tool_input: { command },
      tool_use_id: command,
    };
    return box.run(['hook', 'post-tool-use'], { input: JSON.stringify(payload) });
  }

  test('comes first, ahead of a command that only could have done it', () => {
    const box = sandbox();
    expect(hook(box, 'ls')).toMatchObject({ status: 0, stdout: '' });
    const script = callRecord('./build.sh', { id: './build.sh', sessionId: 'a', timestamp: now() });
    box.write('D:/d/worktrees/measure/a.txt');
    expect(hook(box, './build.sh')).toMatchObject({ status: 0, stdout: expect.stringContaining('suspect') });
    box.write('D:/d/later');
    hook(box, './later.sh');
    record(box, callRecord(INCIDENT), script);
    const [trace] = blame(box).findings;
    expect(ranking(trace)).toEqual(['observed: ./build.sh', 'observed: ./later.sh', `unconverted: ${INCIDENT}`]);
    expect(trace.suspects[0]).toMatchObject({ uncertain: false, agent: 'claude', source: 'hook-log', sessionId: 'a' });
    expect(ranking(blame(box, 'D:/d/later').findings[0])).toEqual(['observed: ./later.sh']);
  });

  test('is uncertain when another call began between the two looks', () => {
    const box = sandbox();
    hook(box, 'ls');
    record(box, callRecord('./other.sh', { sessionId: 'b', timestamp: new Date(Date.now() - 10).toISOString() }));
    box.write('D:/d/a');
    hook(box, './build.sh');
    expect(box.run(['blame']).stdout).toContain('This is uncertain: other calls ran in parallel');
  });

  test('of two sessions that saw it, the call whose own text leads there is first, and listed once', () => {
    const box = sandbox();
    for (const session of ['a', 'b']) hook(box, 'ls', session);
    record(box, callRecord(INCIDENT, { id: INCIDENT, sessionId: 'b', timestamp: now() }));
    box.write('D:/d/worktrees/measure/a.txt');
    hook(box, 'npm test', 'a');
    hook(box, INCIDENT, 'b');
    expect(blame(box).findings[0].suspects).toMatchObject([
      { sessionId: 'b', uncertain: true, reason: expect.stringContaining('MSYS_NO_PATHCONV is exported') },
      { sessionId: 'a', uncertain: true },
    ]);
  });

  test('is named when it is damaged, and the transcripts still count', () => {
    const box = littered();
    const path = writeFile(join(box.home, '.local/state/drive-litter/calls.jsonl'), '{"cut');
    record(box, callRecord(INCIDENT));
    expect(blame(box)).toMatchObject({ findings: [{ traced: true }], coverage: { unreadable: [{ path }] } });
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
    const { stdout } = box.run(['blame', '--full-commands']);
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
    ['$null', "cmd //c 'dir >$null'", 'ls >/dev/null'],
    ['null', 'npm test 2>null', 'npm test 2>/dev/null'],
    ['Out-Null', 'git fetch > Out-Null', 'git fetch | Out-Null'],
    ['=2.0.0', 'pip install widget>=2.0.0', "pip install 'widget>=2.0.0'"],
    ['con', 'echo x > con', "cmd //c 'echo x > con'"],
    ['aux.c', 'touch aux.c', 'cat aux.c'],
    ['report./a', 'mkdir report.', 'mkdir report'],
    ['{api,ui}/a', 'mkdir -p "{api,ui}"', 'mkdir -p {api,ui}'],
    ['{api,ui}/a', "sh -c 'mkdir -p {api,ui}'", "bash -c 'mkdir -p {api,ui}'"],
    ['$HOME/a', "mkdir '$HOME'", 'mkdir "$HOME"'],
    ['C:\\Users\\me\\out/a', "mkdir 'C:\\Users\\me\\out'", "mkdir 'C:\\Users\\me\\other'"],
    ['\\\\nas\\share/a', "mkdir '\\\\nas\\share'", "mkdir '\\\\nas\\other'"],
    ['dev/null/pre-push', 'git -c core.hooksPath=/dev/null checkout x', 'git checkout x 2>/dev/null'],
  ])('%s is traced to %s, and not to %s', (file, cause, lookAlike) => {
    const box = littered(`D:/repos/app/${file}`);
    record(box, callRecord(lookAlike), callRecord(cause), callRecord(cause, { cwd: 'D:\\repos\\other' }));
    expect(blame(box, '--project', 'D:/repos/app').findings).toMatchObject([{ traced: true, suspects: [{ line: 2 }] }]);
  });

  test("an empty -p is traced to cmd's mkdir, and not to Bash's", () => {
    const box = sandbox();
    box.mkdir('D:/repos/app/-p');
    record(box, callRecord('mkdir -p out'), callRecord('cmd /c "mkdir -p out"', { tool: 'PowerShell' }));
    expect(blame(box, '--project', 'D:/repos/app').findings).toMatchObject([{ suspects: [{ line: 2 }] }]);
  });

  test.each([
    ['sub/grep.exe.stackdump', 'cd sub && grep -r x .', 'cd sub && npm test'],
    ['bash.exe.stackdump', 'npm test', 'cd sub && npm test'],
    ['tmpclaude-0a1f-cwd', 'git status', 'cd sub && git status'],
    ['undefined/temp/a', 'node build.js', 'cd sub && node build.js'],
  ])('%s is in no command, and is traced to what ran there at the time: %s', (file, cause, lookAlike) => {
    const box = littered(`D:/repos/app/${file}`);
    const ago = (minutes: number) => ({ timestamp: new Date(Date.now() - minutes * 60_000).toISOString() });
    record(box, callRecord(lookAlike, ago(1)), callRecord(cause, ago(1)), callRecord(cause, ago(-5)), callRecord('ls'));
    expect(blame(box, '--project', 'D:/repos/app').findings).toMatchObject([
      { suspects: [{ line: 2, evidence: 'possible' }] },
    ]);
  });

  test("a Zone.Identifier is Explorer's, and no command's", () => {
    const box = littered('D:/repos/app/logo.png\uf03aZone.Identifier');
    record(box, callRecord('cp /d/logo.png .'));
    expect(box.run(['blame', '--project', 'D:/repos/app']).stdout).toMatch(/No command makes this: .*Explorer/);
  });

  test('history has no folder, so a name that it writes to is only possible', () => {
    const box = littered('D:/repos/app/=2.0');
    writeFile(join(box.home, '.bash_history'), 'pip install a>=2.0');
    expect(blame(box, '--project', 'D:/repos/app').findings.map(ranking)).toEqual([['possible: pip install a>=2.0']]);
  });

  test('many findings are grouped by repository and kind, unless --verbose is given', () => {
    const repos = ['a', 'b'];
    const box = littered(...repos.flatMap((repo) => Array.from({ length: 20 }, (_, n) => `D:/code/${repo}/m${n}/nul`)));
    for (const repo of repos) box.git(`D:/code/${repo}`, 'init');
    record(box, ...[1, 2].map((n) => callRecord('where x 2>nul', { cwd: `D:\\code\\a\\m${n}` })));
    const lines = box.run(['blame', '--project', 'D:/code']).stdout.split('\n');
    expect(lines.slice(0, 5)).toEqual([
      expect.stringContaining('D:\\code\\a  20 findings, reserved name'),
      '  2 traced: Bash has no nul device.',
      expect.stringContaining('where … 2>nul'),
      '  18 not traced to a command.',
      expect.stringMatching(/^D:.code.b {2}20 findings.*not traced to a command$/),
    ]);
    expect(lines.length).toBeLessThan(15);
    expect(box.run(['blame', '--project', 'D:/code', '--verbose']).stdout.match(/^D:.*nul {2}/gm)).toHaveLength(40);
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
