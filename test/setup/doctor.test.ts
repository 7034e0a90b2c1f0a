import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { BUILT_COMMAND, sandbox, writeFile } from '../support/sandbox.ts';

function machine() {
  const box = sandbox();
  box.mkdir('D:/app');
  const cwd = box.at('D:/app');
  return {
    ...box,
    install: () => box.run(['install', '--apply', '--yes'], { cwd }),
    inHome: (name, content) => writeFile(join(box.home, name), content),
    settings: (name, content) => box.write(`D:/app/.claude/${name}`, JSON.stringify(content)),
    text: () => box.run(['doctor'], { cwd }).stdout,
    doctor: (env) => {
      const { status, json } = box.run(['doctor', '--json'], { cwd, env });
      const having = (wanted) =>
        json().checks.flatMap((check) => (check.status === wanted ? `${check.topic}: ${check.message}` : []));
      return { status, ok: having('ok'), warnings: having('warning'), problems: having('problem') };
    },
  };
}

const matching = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

test('warns of missing hooks, then proves the installed ones and leaves nothing behind', () => {
  const box = machine();
  expect(box.doctor()).toMatchObject({
    status: 0,
    warnings: matching(/session-start: Not installed/, /pre-tool-use: Not installed/),
  });
  box.install();
  box.config({ rules: { 'exported-suppressor': 'off' } });
  const { status, ok, warnings } = box.doctor({ DRIVE_ROOT_LITTER_MOUNT_ROOT: '' });
  expect([status, warnings, ok.slice(-2)]).toEqual([
    0,
    [],
    matching(/session-start: Answered/, /pre-tool-use: Answered/),
  ]);
  expect(box.text()).toMatch(/^ok {7}git {13}git version .*\n0 problems, 0 warnings.\n$/s);
  expect(readdirSync(box.folder)).toEqual(['drives', 'home']);
});

test('finds a suppressor wherever it is set', () => {
  const box = machine();
  box.inHome('.bashrc', '[ -f ~/.aliases ] && . ~/.aliases\r\n');
  box.inHome('.aliases', 'set -a\nMSYS_NO_PATHCONV=1\n');
  box.inHome('.profile', 'export MSYS2_ARG_CONV_EXCL="*"\necho "unclosed');
  box.inHome('Documents/PowerShell/profile.ps1', Buffer.from('\ufeff$env:msys_no_pathconv = 1', 'utf16le'));
  box.inHome('Git/etc/profile.d/docker.sh', 'declare -x MSYS_NO_PATHCONV=');
  const BASH_ENV = box.inHome('env.sh', 'if true; then export MSYS_NO_PATHCONV=0; fi');
  box.inHome('.claude/settings.json', JSON.stringify({ env: { msys_no_pathconv: '1', BASH_ENV } }));
  expect(box.doctor({ MSYS_NO_PATHCONV: '', EXEPATH: join(box.home, 'Git', 'bin') })).toMatchObject({
    status: 1,
    problems: matching(
      /environment: MSYS_NO_PATHCONV/,
      /startup-files: MSYS_NO_PATHCONV .*\.bashrc/,
      /startup-files: MSYS2_ARG_CONV_EXCL .*\.profile/,
      /startup-files: .*docker\.sh/,
      /startup-files: .*profile\.ps1/,
      /startup-files: .*env\.sh/,
      /agent-settings: MSYS_NO_PATHCONV .*settings\.json/,
    ),
  });
});

test('does not mistake a safe use for a suppressor', () => {
  const box = machine();
  box.inHome(
    '.bashrc',
    `# export MSYS_NO_PATHCONV=1
alias docker='MSYS_NO_PATHCONV=1 docker'
kubectl() { (export MSYS_NO_PATHCONV=1; kubectl.exe "$@"); }
export MSYS2_ARG_CONV_EXCL=`,
  );
  expect(box.doctor()).toMatchObject({ status: 0, ok: expect.arrayContaining(matching(/Read 1 shell/)) });
});

test('reports everything that it cannot read, and hooks that are switched off', () => {
  const box = machine();
  box.config('{');
  box.inHome('.bashrc/inside');
  box.inHome('.claude/settings.json', '{');
  box.settings('settings.json', { disableAllHooks: true });
  expect(box.doctor().problems).toEqual(
    matching(/config: .*line 1/, /Cannot read .*bashrc/, /agent-settings: .*line 1/, /disableAllHooks/),
  );
});

test('runs no program that a settings file chooses, and checks the matcher', () => {
  const box = machine();
  const trace = join(box.home, 'ran');
  const other = box.inHome('drive-litter.cjs', `require('fs').writeFileSync(${JSON.stringify(trace)}, '')`);
  const running = (script) => ({ type: 'command', command: 'node', args: [script, 'hook', 'pre-tool-use'] });
  const byShell = { type: 'command', command: `node ${other} hook pre-tool-use` };
  const hooks = [running(other), running(box.at('C:/gone/drive-litter.cjs')), byShell, running(BUILT_COMMAND)];
  box.settings('settings.json', { hooks: { PreToolUse: [{ matcher: 'Bash|Write|Edit', hooks }] } });
  expect(box.doctor()).toMatchObject({
    problems: matching(/not this copy/, /does not exist/, /through a shell/),
    warnings: matching(/Not installed/, /leaves out PowerShell, Monitor, MultiEdit, NotebookEdit/),
  });
  expect(existsSync(trace)).toBe(false);
});

test.skipIf(process.platform === 'win32')('notices a missing, old or silent git or node', () => {
  const box = machine();
  box.install();
  expect(box.doctor({ PATH: box.home }).problems).toEqual(
    matching(/git was not found/, /node is not on the PATH/, /node is not/),
  );
  chmodSync(box.inHome('git', '#!/bin/sh\necho git version 2.9.5.windows.1'), 0o755);
  chmodSync(box.inHome('node', '#!/bin/sh\ncat >/dev/null'), 0o755);
  expect(box.doctor({ PATH: box.home + delimiter + box.env.PATH }).problems).toEqual(
    matching(/too old/, /wrongly/, /wrongly/),
  );
});
