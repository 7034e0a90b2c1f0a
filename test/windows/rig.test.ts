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
