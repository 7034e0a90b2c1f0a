import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { shellLine } from '../../src/agents/hook-command.ts';
import { ECHO_ARGUMENTS, ODD_FOLDERS, toolPayload } from '../support/hooks.ts';
import { windowsDrive } from '../support/windows.ts';

/** A project with the hooks installed, and a way to start each exactly as its settings say. */
function installed() {
  const drive = windowsDrive();
  drive.write('my app/README');
  expect(drive.run(['install', '--apply', '--yes'], { cwd: 'my app' }).status).toBe(0);
  const { hooks } = JSON.parse(readFileSync(drive.at('my app/.claude/settings.local.json'), 'utf8'));
  const fire = (event, input, env) => {
    const [{ command, args }] = hooks[event][0].hooks;
    expect(args[0]).toMatch(/^[A-Z]:\/.*\/\.drive-litter-hooks\/drive-litter\.cjs$/);
    return drive.exec(command, args, { cwd: 'my app', input, env });
  };
  return { ...drive, fire, cwd: `${drive.letter}:\\my app` };
}

test('pre-tool-use refuses what would litter, and its correction lands in the right place', () => {
  const { fire, cwd, msysRoot, letter, bash, exists } = installed();
  const call = (tool, input, env) => fire('PreToolUse', toolPayload(tool, input, cwd), env);

  const refusal = call('Bash', { command: `export MSYS_NO_PATHCONV=1; exec git init ${msysRoot}/work` });
  expect([refusal.status, refusal.json().hookSpecificOutput.permissionDecision]).toEqual([2, 'deny']);
  const [, corrected] = refusal.stderr.trimEnd().split('Corrected command:\n');
  expect(call('Bash', { command: corrected })).toMatchObject({ status: 0, stdout: '' });
  bash('my app', corrected);
  expect([exists('work/.git'), exists(msysRoot)]).toEqual([true, false]);

  expect(call('Bash', { command: `git init ${msysRoot}/x` }, { MSYS_NO_PATHCONV: '1' }).status).toBe(2);
  expect(call('PowerShell', { command: `git init ${msysRoot}/x` }).stderr).toContain(`${letter}:/x`);
  expect(call('Write', { file_path: `${msysRoot}/Zoë.txt` }).stderr).toContain('Zoë.txt');
  expect(call('Write', { file_path: `${cwd}\\a.txt` })).toMatchObject({ status: 0, stdout: '' });
});

test('session-start names a worktree that Git Bash put in a phantom', () => {
  const { fire, cwd, msysRoot, letter, git, bash } = installed();
  const start = () => fire('SessionStart', JSON.stringify({ hook_event_name: 'SessionStart', source: 'startup', cwd }));
  // Other drives of this machine may hold litter of their own.
  expect(start().stdout).not.toContain(`${letter}:`);

  git('my app', 'init');
  git('my app', 'commit', '--allow-empty', '-m', 'Start');
  bash('my app', `export MSYS_NO_PATHCONV=1; exec git worktree add --detach ${msysRoot}/worktrees/x`);
  const { status, json } = start();
  const worktree = `${letter}:\\${letter.toLowerCase()}\\worktrees\\x`;
  expect([status, json().systemMessage]).toEqual([
    0,
    expect.stringContaining(`1 registered git worktree ("${worktree}")`),
  ]);
});

test('doctor proves both hooks, and finds an export in a file named as Git Bash spells it', () => {
  const { run, write, msysRoot } = installed();
  write('env.sh', 'export MSYS_NO_PATHCONV=1\r\n');
  const { checks } = run(['doctor', '--json'], { cwd: 'my app', env: { BASH_ENV: `${msysRoot}/env.sh` } }).json();
  expect(checks.filter(({ status }) => status !== 'ok')).toMatchObject([{ topic: 'startup-files', status: 'problem' }]);
  expect(checks.filter(({ message }) => message.startsWith('Answered a probe'))).toHaveLength(2);
});

test("cmd starts a hook's command line in any folder", () => {
  const { write, letter, exec } = windowsDrive();
  for (const name of ODD_FOLDERS) {
    write(`${name}/drive-litter.cjs`, ECHO_ARGUMENTS);
    const program = { kind: 'path', node: 'node', script: `${letter}:/${name}/drive-litter.cjs` };
    // Passed on unchanged, as an agent would hand it to cmd.
    const start = `require('child_process').execSync(process.argv[1], { stdio: 'inherit' })`;
    const line = shellLine({ program, hook: 'session-start', agent: 'codex', options: [] });
    expect(exec('node', ['-e', start, line], { input: 'payload' }).stdout).toBe(
      'payload|hook|session-start|--agent|codex\n',
    );
  }
});

test("Codex's Bash is PowerShell", () => {
  const { run, msysRoot, letter } = windowsDrive();
  const input = toolPayload('Bash', { command: `git init ${msysRoot}/x` });
  expect(run(['hook', 'pre-tool-use', '--agent', 'codex'], { input }).json().reason).toContain(`git init ${letter}:/x`);
});

test('path converts every spelling, and asks cygpath about the rest', () => {
  const { run, letter } = windowsDrive();
  expect(run(['path', '/d/x', '/mnt/d/my work', '/cygdrive/c', 'a\\b']).stdout).toBe('D:/x\nD:/my work\nC:/\na/b\n');
  expect(run(['path', '-w', '/tmp/x']).stdout).toMatch(/^[A-Z]:\\.*\\x\n$/);
  const gitBash = 'C:\\Program Files\\Git\\usr\\bin';
  expect(
    run(['path', '/usr/Zoë *'], { env: { WINEPATH: gitBash, ...(process.platform === 'win32' && { PATH: gitBash }) } })
      .stdout,
  ).toMatch(/^C:\/Program Files\/Git\/usr\/Zoë .\n$/);
  const withoutCygpath = run(['path', '/d/x', '/usr/bin'], {
    env: process.platform === 'win32' ? { PATH: `${letter}:\\` } : {},
  });
  expect(withoutCygpath).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('not on the PATH') });
});
