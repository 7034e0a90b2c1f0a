#!/usr/bin/env node
// npm links a command only if its file exists, and since version 12 it does not build a clone first. So this file is
// committed, and builds the program if the install did not.
const { existsSync } = require('node:fs');
const path = require('node:path');

const root = path.join(__dirname, '..');
const program = path.join(root, 'dist', 'drive-litter.cjs');

if (!existsSync(program) && existsSync(path.join(root, 'src'))) {
  console.error('drive-litter: npm did not build this copy when it installed it, so that is being done now.');
  require('node:child_process').spawnSync('npm run --silent build', {
    cwd: root,
    shell: true,
    stdio: ['ignore', 2, 2],
  });
}
if (existsSync(program)) require(program);
else {
  console.error('drive-litter: this copy has not been built. Install it again by the commands in its README.');
  // To an agent that runs this as a hook, exit code 2 would refuse the call.
  process.exitCode = process.argv[2] === 'hook' ? 0 : 2;
}
