import { cpSync, readFileSync, renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { toolPayload } from '../support/hooks.ts';
import { WINDOWS_BASH, windowsDrive } from '../support/windows.ts';

/** Hands each line to a shell as an agent would, with the payload on its input, and prints what each said. */
const DRIVER = `
  const { spawnSync } = require('child_process');
  const { runs, input, env } = require('./runs.json');
  const said = runs.map(([program, args, cwd]) => {
    const options = { cwd, input, env: { ...process.env, ...env }, shell: args.length === 0, encoding: 'utf8' };
    return spawnSync(program, args, options).stdout;
  });
  require('fs').writeFileSync(__dirname + '/said.json', JSON.stringify(said));`;

test("a person's entry without its package, and a team's in a fresh worktree, guard through cmd, PowerShell and Bash", () => {
  const { letter, msysRoot, command, at, write, git, inConsole } = windowsDrive();
  const [home, app, lane] = ['Zoë Smith', 'my app', 'lane ë'].map((name) => `${letter}:\\${name}`);
  function start(runs, USERPROFILE = home) {
    const input = toolPayload('Bash', { command: `git init ${msysRoot}/x` });
    write('driver/runs.json', JSON.stringify({ runs, input, env: { USERPROFILE } }));
    write('driver/run.cjs', DRIVER);
    inConsole('node', [`${letter}:\\driver\\run.cjs`]);
    return JSON.parse(readFileSync(at('driver/said.json'), 'utf8'));
  }
  function throughEachShell(file, cwd) {
    const line = JSON.parse(readFileSync(at(`${file}/.codex/hooks.json`), 'utf8')).hooks.PreToolUse[0].hooks[0].command;
    return [
      [line, [], cwd],
      ['pwsh', ['-NoProfile', '-Command', `${line}; exit 0`], cwd],
      [WINDOWS_BASH, ['-c', `exec ${line}`], cwd],
    ];
  }
  write('Zoë Smith/README');
  write('my app/package.json', '{ "devDependencies": { "drive-litter": "*" } }');
  cpSync(at('tool'), at('npx/dist'), { recursive: true });
  const install = [command.replace('tool', 'npx\\dist'), 'install', 'codex', '--apply', '--yes', '--scope'];
  start(['user', 'project'].map((scope) => ['node', [...install, scope], app]));
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Start'], ['worktree', 'add', '--detach', lane]])
    git('my app', ...args);
  write('my app/node_modules/drive-litter/package.json', '{}');
  renameSync(at('npx/dist'), at('my app/node_modules/drive-litter/dist'));

  const refusals = Array(3).fill(expect.stringContaining(`git init ${letter}:/x`));
  expect(start(throughEachShell('Zoë Smith', home))).toEqual(refusals);
  expect(start(throughEachShell('lane ë', lane), `${letter}:\\home`)).toEqual(refusals);
});
