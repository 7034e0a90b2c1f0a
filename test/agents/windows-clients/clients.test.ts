// Each client is slow to start under Wine, so one session proves several things.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { WINDOWS_BASH } from '../../support/windows.ts';
import { CHOSEN, USER, WINDOWS_CLIENTS } from './clients.ts';
import { HOST_PREFIX, windowsMachine } from './machine.ts';

function guardedMachine(name) {
  const machine = windowsMachine();
  machine.configure(name);
  const { status, stdout, stderr } = machine.run(`install --agent ${name} --scope user --all --apply --yes`);
  expect(status, stdout + stderr).toBe(0);
  if (name === 'gemini') {
    // It starts PowerShell for each hook, which on a busy Wine can take longer than the hook is given.
    const settings = machine.drive.at(`Users/${USER}/.gemini/settings.json`);
    writeFileSync(settings, readFileSync(settings, 'utf8').replace(/"timeout": \d+/g, '"timeout": 60000'));
  }
  return machine;
}

function expectHeard(heard, ...texts) {
  expect.soft(texts.filter((text) => !heard.includes(text))).toEqual([]);
}

test.each(CHOSEN)('%s is told of litter, corrected, refused, and told what its script did', (name) => {
  const { drive, root, project, phantom, session } = guardedMachine(name);
  const { shell, write } = WINDOWS_CLIENTS[name];
  // The guard cannot see into this.
  drive.write(`${project}/build.cjs`, "fs = require('fs'); fs.mkdirSync('/c/users/public', { recursive: true });");

  const { heard, made } = session(name, [
    shell('New-Item ran-corrected; git --version 2>nul'),
    shell(`Set-Content ran-refused x; git init ${drive.msysRoot}/work/née`),
    write(`${root}${phantom.replace('/', '\\')}\\new.txt`),
    shell('node build.cjs'),
  ]);
  expect.soft(made.filter((file) => /^(ran-|nul$)/.test(file))).toEqual(['ran-corrected']);
  expect.soft([drive.exists(`${phantom}/née`), drive.exists(`${phantom}/new.txt`)]).toEqual([false, false]);
  const note = `drive-litter clean ${drive.letter}:/${drive.letter.toLowerCase()}`;
  expectHeard(
    heard,
    note,
    'drive-litter corrected this call',
    `git init ${drive.letter}:/work/née`,
    `${drive.letter}:\\\\c`,
  );
});

test.runIf(CHOSEN.includes('opencode'))("OpenCode's choice of Git Bash is heeded, with the package gone", () => {
  const { drive, project, session } = guardedMachine('opencode');
  drive.write(`${project}/opencode.json`, JSON.stringify({ shell: WINDOWS_BASH }));
  const modules = join(HOST_PREFIX, 'node_modules');
  renameSync(modules, `${modules}.gone`);
  onTestFinished(() => renameSync(`${modules}.gone`, modules));

  const { shell } = WINDOWS_CLIENTS.opencode;
  // Bash cannot fork on Wine as Debian ships it.
  const steps = ['echo x 2>nul >ran-corrected', `exec git init ${drive.msysRoot}/work/good`];
  const { heard, made } = session(
    'opencode',
    steps.map((command) => shell(command)),
  );
  expect.soft(made.filter((file) => /^(ran-|nul$)/.test(file))).toEqual(['ran-corrected']);
  expect.soft(drive.exists('work/good/.git')).toBe(true);
  expectHeard(heard, '2>/dev/null');
});
