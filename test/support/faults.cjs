// Stops a run at its Nth change to the disk or call to git. Tests use it in their own process, to throw,
// and preload it into the built command, to be killed.
const CHANGES = [
  'chmod',
  'copyFile',
  'fsync',
  'link',
  'mkdir',
  'rename',
  'rmdir',
  'symlink',
  'unlink',
  'utimes',
  'writeFile',
];

/** The methods of `fs` that change a disk, each calling `beforeStep` first. */
function watchChanges(fs, beforeStep, more = []) {
  const names = [...CHANGES.map((name) => `${name}Sync`), ...more];
  const watch = (name, original) => [
    name,
    (...args) => {
      beforeStep(name, args);
      return original(...args);
    },
  ];
  return Object.fromEntries(names.map((name) => watch(name, fs[name])));
}

module.exports = { watchChanges };

const { STOP_AT_STEP, STOP_SIGNAL = 'SIGKILL' } = process.env;
if (STOP_AT_STEP && process.argv[1]?.endsWith('.cjs')) {
  const fs = require('node:fs');
  const childProcess = require('node:child_process');
  const { spawn } = childProcess;
  let steps = 0;
  const count = () => ++steps === Number(STOP_AT_STEP) && process.kill(process.pid, STOP_SIGNAL);
  // Dying before a flush or a read leaves the same disk as dying before the next change, so only changes count.
  // Nor does a second try at a file that was held.
  let last;
  const countChange = (name, [path]) => {
    if (name !== 'fsyncSync' && last !== `${name} ${path}`) count();
    last = `${name} ${path}`;
  };
  Object.assign(fs, watchChanges(fs, countChange));
  childProcess.spawn = (program, args, options) => {
    if (program === 'git' && args.some((arg) => ['mktree', '-w', 'update-ref'].includes(arg))) count();
    return spawn(program, args, options);
  };
}
