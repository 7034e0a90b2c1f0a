// A test is skipped at the point where it asks for something that the Wine rig lacks.
import childProcess from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { skipTest } from './sandbox.ts';

/** Git runs these as shell scripts, or through a shell. */
const NEEDS_A_SHELL = new Set(['clone', 'fetch', 'pull', 'push', 'submodule']);

// Wine reports success for a link that it has not made.
fs.symlinkSync = () => skipTest('Wine has no links');

const { execFileSync } = childProcess;
childProcess.execFileSync = (program, args, options) => {
  if (program === 'git' && args.some((arg) => NEEDS_A_SHELL.has(arg))) skipTest("the rig's git has no shell");
  return execFileSync(program, args, options);
};
syncBuiltinESMExports();
