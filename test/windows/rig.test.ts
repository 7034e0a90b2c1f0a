import { expect, test } from 'vitest';
import { windowsDrive } from '../support/windows.ts';

test('the built command starts on Windows', () => {
  expect(windowsDrive().run(['--version']).stdout).toMatch(/^\d+\.\d+\.\d+/);
});

test('Git Bash converts a path unless MSYS_NO_PATHCONV is exported', () => {
  const drive = windowsDrive();
  drive.bash('home', `exec git init ${drive.msysRoot}/good`);
  drive.bash('home', `export MSYS_NO_PATHCONV=1; exec git init ${drive.msysRoot}/bad`);
  expect([drive.exists('good'), drive.exists('bad'), drive.exists(`${drive.msysRoot}/bad`)]).toEqual([
    true,
    false,
    true,
  ]);
});

test('PowerShell passes a Git Bash path on unconverted', () => {
  const drive = windowsDrive();
  const { status, stdout, stderr } = drive.powershell(`git init --quiet ${drive.msysRoot}/bad; node -p '6 * 7'`);
  expect([status, stdout.trim(), drive.exists(`${drive.msysRoot}/bad`)], stderr).toEqual([0, '42', true]);
});
