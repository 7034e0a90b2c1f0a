import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { closeSync, cpSync, existsSync, openSync, readFileSync, symlinkSync, unlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { BUILT_COMMAND, outcome, type RunOptions, scratchEnv, temporaryFolder, writeFile } from './sandbox.ts';
import { RIG } from './windows-setup.ts';

const underWine = process.platform !== 'win32';
const PREFIX = join(RIG, 'prefix');
const WINE_ENV = { WINEPREFIX: PREFIX, WINEDEBUG: '-all', WINEPATH: 'C:\\node;C:\\git\\bin', LC_ALL: 'C.UTF-8' };
const NODE = underWine ? 'C:\\node\\node.exe' : process.execPath;
const GIT = underWine ? 'C:\\git\\bin\\git.exe' : 'git';
const BASH = 'C:\\Program Files\\Git\\usr\\bin\\bash.exe';

/** Mounts a folder as the first free drive letter, until the test ends. */
function mountDrive(folder: string) {
  for (const letter of 'HIJKLMNOPQRSTUVW') {
    const device = join(PREFIX, 'dosdevices', `${letter.toLowerCase()}:`);
    try {
      if (underWine) symlinkSync(folder, device);
      else execFileSync('subst', [`${letter}:`, folder]);
    } catch {
      continue;
    }
    onTestFinished(() => (underWine ? unlinkSync(device) : void execFileSync('subst', [`${letter}:`, '/d'])));
    return letter;
  }
  throw new Error('No drive letter is free');
}

/**
 * A fresh drive with the built command on it, under Wine or on real Windows. Paths given to it are relative to the
 * drive's root. Under Wine bash cannot fork: use builtins, and end with `exec`.
 */
export function windowsDrive() {
  const folder = temporaryFolder();
  const root = join(folder, 'drive');
  const at = (path: string) => join(root, path);
  writeFile(at('home/config.json'), '{}');
  cpSync(dirname(BUILT_COMMAND), at('tool'), { recursive: true });
  const letter = mountDrive(root);
  const command = `${letter}:\\tool\\drive-litter.cjs`;
  const env = {
    ...scratchEnv(`${letter}:\\home`),
    CLAUDE_CONFIG_DIR: `${letter}:\\home\\.claude`,
    DRIVE_LITTER_CONFIG: `${letter}:\\home\\config.json`,
    ...(underWine && { ...WINE_ENV, HOME: at('home') }),
  };
  if (underWine) spawnSync('wineserver', ['-p60'], { env, stdio: 'ignore' });

  const launch = (program: string, args: string[], { cwd = 'home', env: extra }: RunOptions) =>
    [
      underWine ? 'wine' : program,
      underWine ? [program, ...args] : args,
      { cwd: underWine ? at(cwd) : join(`${letter}:\\`, cwd), env: { ...env, ...extra } },
    ] as const;

  function exec(program: string, args: string[], options: RunOptions = {}) {
    // Under Wine node.exe cannot use Unix pipes, so every stream is a file.
    const streams = ['in', 'out', 'err'].map((name) => join(folder, name));
    writeFile(streams[0], options.input);
    const stdio = streams.map((path, index) => openSync(path, index ? 'w' : 'r'));
    const [file, fullArgs, settings] = launch(program, args, options);
    const { status } = spawnSync(file, fullArgs, { ...settings, stdio, timeout: 200_000 });
    stdio.forEach(closeSync);
    const [, stdout, stderr] = streams.map((path) => readFileSync(path, 'utf8'));
    return outcome(status, stdout, stderr.replace(/^Cygwin WARNING:(.*\n){1,6}/m, ''));
  }

  function succeed(program: string, args: string[], options: RunOptions) {
    const { status, stdout, stderr } = exec(program, args, options);
    if (status !== 0) throw new Error(`${program} exited ${status}: ${stderr}`);
    return stdout.trimEnd();
  }

  return {
    letter,
    /** The drive as Git Bash spells it: `/h`. */
    msysRoot: `/${letter.toLowerCase()}`,
    command,
    at,
    exists: (path: string) => existsSync(at(path)),
    write: (path: string, content?: string) => writeFile(at(path), content),
    exec,
    node: (args: string[], options?: RunOptions) => exec(NODE, args, options),
    run: (args: string[], options?: RunOptions) => exec(NODE, [command, ...args], options),
    git: (cwd: string, ...args: string[]) => succeed(GIT, args, { cwd }),
    bash: (cwd: string, script: string) => succeed(BASH, ['-c', script], { cwd }),
    /** Starts node.exe and leaves it running; the test's end stops it. */
    startNode(args: string[], options: RunOptions) {
      const [file, fullArgs, settings] = launch(NODE, args, options);
      const child = spawn(file, fullArgs, { ...settings, stdio: 'ignore' });
      onTestFinished(() => void child.kill());
      return child;
    },
  };
}

export { BASH as WINDOWS_BASH };
export type WindowsDrive = ReturnType<typeof windowsDrive>;
