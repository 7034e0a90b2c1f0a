import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { INCIDENT, toolPayload } from '../support/hooks.ts';
import { BUILT_COMMAND, sandbox, writeFile } from '../support/sandbox.ts';

const SILENT = { status: 0, stdout: '', stderr: '' };
const UNCONVERTED = 'git worktree add /d/worktrees/x';
const NO_MOUNT_ROOT = { DRIVE_ROOT_LITTER_MOUNT_ROOT: '' };

const send = (box, input, env = {}, ...options) => box.run(['hook', 'pre-tool-use', ...options], { input, env });
const bash = (command) => toolPayload('Bash', { command }, 'D:\\app');
const refusedBy = (rule) => ({ status: 2, stderr: expect.stringContaining(rule) });

test('refuses the incident by exit code and by JSON, and passes its own correction', () => {
  const box = sandbox();
  const { status, stderr, json } = send(box, bash(INCIDENT));
  const [reasons, corrected] = stderr.trimEnd().split('\nCorrected command:\n');
  expect([status, corrected]).toEqual([2, 'git worktree add --detach D:/worktrees/measure']);
  expect(reasons).toMatch(/^drive-litter refused this call.\n- exported-suppressor: /);
  expect(json()).toEqual({
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      permissionDecision: 'deny',
      permissionDecisionReason: stderr.trimEnd(),
    },
  });
  expect(send(box, bash(corrected))).toMatchObject(SILENT);
});

test('warns without deciding', () => {
  const { status, json } = send(sandbox(), bash('git worktree prune'));
  const hookSpecificOutput = {
    hookEventName: 'PreToolUse',
    additionalContext: expect.stringContaining('worktree-prune'),
  };
  expect([status, json()]).toEqual([0, { hookSpecificOutput }]);
});

test.each([
  ['PowerShell', { command: UNCONVERTED }],
  ['Monitor', { command: `MSYS_NO_PATHCONV=1 ${UNCONVERTED}` }],
  ['Write', { file_path: '/d/x.txt', content: 'x'.repeat(2_000_000) }],
  ['Edit', { file_path: '\\d\\x.txt' }],
  ['MultiEdit', { file_path: '/d/x.txt' }],
  ['NotebookEdit', { notebook_path: '/d/x.ipynb' }],
])('reads %s', (tool, input) => {
  expect(send(sandbox(), toolPayload(tool, input, 'C:\\app'))).toMatchObject(refusedBy('unconverted-path'));
});

describe('input', () => {
  test.each([
    '',
    ' \r\n',
    toolPayload('Read', { file_path: '/d/x' }),
    toolPayload('constructor', { command: INCIDENT }),
    toolPayload('Monitor', {}),
    toolPayload('Bash', null),
  ])('%j passes silently', (input) => expect(send(sandbox(), input)).toMatchObject(SILENT));

  test.each(['git status', '{"tool_name":', '[]', 'null'])('%j is refused', (input) => {
    expect(send(sandbox(), input)).toMatchObject(refusedBy('not a JSON object'));
  });

  test('may start with a byte order mark', () => {
    expect(send(sandbox(), `\ufeff${bash(INCIDENT)}\r\n`)).toMatchObject(refusedBy('exported-suppressor'));
  });

  test.each([1, 16])('of over %i MiB is refused by name', (mebibytes) => {
    expect(send(sandbox(), bash(`echo ${'x'.repeat(mebibytes * 2 ** 20)}`))).toMatchObject(
      refusedBy('budget-exhausted'),
    );
  });

  test('cannot put control characters, or a flood, into the answer', () => {
    const writes = Array.from({ length: 300 }, (_, index) => `git init '/d/\x1b[2J${'x'.repeat(50)}${index}'`);
    const { stderr } = send(sandbox(), bash(`export MSYS_NO_PATHCONV=1; ${writes.join('; ')}`));
    expect(stderr).toContain('<U+001B>');
    expect([stderr.includes('\x1b'), stderr.length < 10_000]).toEqual([false, true]);
  });
});

test.skipIf(process.platform === 'win32')('on another OS only policy rules apply, unless Windows is assumed', () => {
  const box = sandbox();
  expect(send(box, bash(INCIDENT), NO_MOUNT_ROOT)).toMatchObject(SILENT);
  expect(send(box, bash(INCIDENT), NO_MOUNT_ROOT, '--assume-windows').status).toBe(2);
  box.config({ rules: { 'dangerous-git': 'deny' } });
  expect(send(box, bash('git reset --hard'), NO_MOUNT_ROOT)).toMatchObject(refusedBy('dangerous-git'));
});

test('takes levels from the config', () => {
  const box = sandbox();
  box.config({ rules: { 'nul-redirect': 'off', 'worktree-prune': 'deny' } });
  expect(send(box, bash('make 2>nul'))).toMatchObject(SILENT);
  expect(send(box, bash('git worktree prune')).status).toBe(2);
});

describe('a suppressor counts', () => {
  test('when it is inherited', () => {
    expect(send(sandbox(), bash(UNCONVERTED), { MSYS_NO_PATHCONV: '' })).toMatchObject(refusedBy('unconverted-path'));
  });

  test.each([
    ['export MSYS_NO_PATHCONV=1\r\n', {}, 2],
    ['. ./more.sh', {}, 2],
    ['MSYS_NO_PATHCONV=1 # not exported', {}, 0],
    ['docker() { (export MSYS_NO_PATHCONV=1; docker.exe "$@"); }', {}, 0],
    ['unset MSYS_NO_PATHCONV', { MSYS_NO_PATHCONV: '1' }, 0],
    ['export PATH="$PATH:bin"', { MSYS_NO_PATHCONV: '1' }, 2],
  ])('as CLAUDE_ENV_FILE leaves it: %j', (script, inherited, status) => {
    const box = sandbox();
    box.write('D:/app/more.sh', 'export MSYS2_ARG_CONV_EXCL="*"');
    const CLAUDE_ENV_FILE = writeFile(join(box.home, 'env.sh'), script);
    expect(send(box, bash(UNCONVERTED), { ...inherited, CLAUDE_ENV_FILE }).status).toBe(status);
  });
});

test("sees what Claude Code's SessionStart hooks have exported in this session, in their order", () => {
  const box = sandbox();
  const exportedBy = (session, hook, script) =>
    writeFile(join(box.home, '.claude/session-env', session, `sessionstart-hook-${hook}.sh`), script);
  exportedBy('another', 0, 'export MSYS_NO_PATHCONV=1');
  expect(send(box, bash(UNCONVERTED))).toMatchObject(SILENT);
  exportedBy('test', 2, 'export MSYS_NO_PATHCONV=1');
  expect(send(box, bash(UNCONVERTED))).toMatchObject(refusedBy('unconverted-path'));
  exportedBy('test', 10, 'unset MSYS_NO_PATHCONV');
  expect(send(box, bash(UNCONVERTED))).toMatchObject(SILENT);
});

test("obeys the config of the call's repository, which can raise a level and not lower one", () => {
  const box = sandbox();
  box.mkdir('D:/app/.git');
  box.write(
    'D:/app/.drive-litter.json',
    JSON.stringify({ rules: { 'worktree-prune': 'deny', 'exported-suppressor': 'off' } }),
  );
  expect(send(box, bash('git worktree prune'))).toMatchObject(refusedBy('worktree-prune'));
  expect(send(box, bash(INCIDENT))).toMatchObject(refusedBy('exported-suppressor'));
  expect(send(box, bash('git worktree prune'), {}, '--config', box.config({})).status).toBe(2);
});

test.skipIf(process.platform === 'win32')("takes a file tool's path in a Linux folder for a Linux path", () => {
  const box = sandbox();
  box.mkdir('D:/work');
  const write = (path, ...options) =>
    send(box, toolPayload('Write', { file_path: path }, box.at('D:/app')), {}, ...options);
  for (const path of ['/tmp/notes.txt', '/d/x', box.at('D:/app/a.txt')]) expect(write(path)).toMatchObject(SILENT);
  expect(write(box.at('D:/d/work/a.txt'))).toMatchObject(refusedBy(`Corrected path:\n${box.at('D:/work/a.txt')}`));
  expect(write('/d/x', '--assume-windows').status).toBe(2);
});

test('answers in ASCII, which no code page changes', () => {
  const { stdout, json } = send(sandbox(), toolPayload('Write', { file_path: '/d/Zoë' }, 'C:\\app'));
  expect([/^[ -~\n]*$/.test(stdout), json().hookSpecificOutput.permissionDecisionReason]).toEqual([
    true,
    expect.stringContaining('Zoë'),
  ]);
});

describe('a fault is shown to the person', () => {
  test.each([
    ['no-such-rule', (box) => [{ DRIVE_LITTER_CONFIG: box.config({ rules: { 'no-such-rule': 'off' } }) }]],
    ['nowhere', (box) => [{ DRIVE_ROOT_LITTER_MOUNT_ROOT: box.at('C:/nowhere') }]],
    ['CLAUDE_ENV_FILE', (box) => [{ CLAUDE_ENV_FILE: box.home }]],
    ['cursor', () => [{}, '--agent', 'cursor']],
    ['--typo', () => [{}, '--typo']],
  ])('and the guard carries on without the setting: %s', (cause, arrange) => {
    const box = sandbox();
    const passed = send(box, bash('git status'), ...arrange(box));
    expect([passed.status, passed.json()]).toEqual([0, { systemMessage: expect.stringContaining(cause) }]);
    expect(send(box, bash(INCIDENT), ...arrange(box))).toMatchObject(refusedBy(cause));
  });

  test('and a bug lets the call through', () => {
    const { env, home } = sandbox();
    const bug = writeFile(
      join(home, 'bug.cjs'),
      'Array.prototype.flatMap = () => { throw new TypeError("planted"); };',
    );
    const args = ['--require', bug, BUILT_COMMAND, 'hook', 'pre-tool-use', '--assume-windows'];
    const { status, stdout } = spawnSync(process.execPath, args, {
      env: { ...env, ...NO_MOUNT_ROOT },
      input: bash(INCIDENT),
    });
    expect([status, JSON.parse(stdout)]).toEqual([
      0,
      { systemMessage: expect.stringMatching(/did not check this call.*bug.*planted/) },
    ]);
  });
});

test('--help explains the hooks instead of running one', () => {
  expect(sandbox().run(['hook', 'pre-tool-use', '--help']).stdout).toContain('--assume-windows');
});
