import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { closeSync, cpSync, existsSync, mkdirSync, openSync, readFileSync, symlinkSync, unlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { BUILT_COMMAND, outcome, type RunOptions, scratchEnv, temporaryFolder, writeFile } from './sandbox.ts';

const underWine = process.platform !== 'win32';
const PREFIX = process.env.WINEPREFIX;
if (underWine && !process.env.WINE_RIG)
  throw new Error('Off Windows, run these tests with npm run test:wine -- windows');
const WINE_ENV = {
  WINEPREFIX: PREFIX,
  WINEDEBUG: '-all',
  WINEPATH: 'C:\\node;C:\\git\\bin;C:\\Program Files\\PowerShell\\7',
  LC_ALL: 'C.UTF-8',
  POWERSHELL_TELEMETRY_OPTOUT: '1',
  POWERSHELL_UPDATECHECK: 'Off',
};
const NODE = underWine ? 'C:\\node\\node.exe' : process.execPath;
const GIT = underWine ? 'C:\\git\\bin\\git.exe' : 'git';
const BASH = 'C:\\Program Files\\Git\\usr\\bin\\bash.exe';

interface ConsoleOptions extends Omit<RunOptions, 'input'> {
  /** The program's whole environment. Wine would add its own home and folders to `env`. */
  only?: NodeJS.ProcessEnv;
}

const LETTERS = 'HIJKLMNOPQRSTUVW'.split('');

/** Under Wine a drive is a link to a folder. */
function mountFolder(folder: string) {
  const root = join(folder, 'drive');
  mkdirSync(root);
  for (const letter of LETTERS) {
    const device = join(PREFIX, 'dosdevices', `${letter.toLowerCase()}:`);
    try {
      symlinkSync(root, device);
    } catch {
      continue;
    }
    onTestFinished(() => unlinkSync(device));
    return { letter, root };
  }
  throw new Error('No drive letter is free');
}

/**
 * On Windows it is a disk image in the folder, which needs an elevated terminal. Git and Node see through a `subst`
 * drive, so a run would take it for a part of the real C: and make its quarantine there.
 */
function mountImage(folder: string) {
  const taken = execFileSync('fsutil', ['fsinfo', 'drives'], { encoding: 'utf8' });
  const letter = LETTERS.find((name) => !taken.includes(` ${name}:\\`));
  if (!letter) throw new Error('No drive letter is free');
  const image = `vdisk file="${join(folder, 'drive.vhdx')}"`;
  const diskpart = (...lines: string[]) =>
    void execFileSync('diskpart', ['/s', writeFile(join(folder, 'diskpart.txt'), lines.join('\r\n'))]);
  diskpart(`create ${image} maximum=256 type=expandable`, `select ${image}`, 'attach vdisk');
  onTestFinished(() => diskpart(`select ${image}`, 'detach vdisk'));
  diskpart(`select ${image}`, 'create partition primary', 'format fs=ntfs quick', `assign letter=${letter}`);
  return { letter, root: `${letter}:\\` };
}

/**
 * A fresh drive with the built command on it, under Wine or on real Windows. Paths given to it are relative to the
 * drive's root. Under Wine bash cannot fork: use builtins, and end with `exec`.
 */
export function windowsDrive() {
  const folder = temporaryFolder();
  const { letter, root } = underWine ? mountFolder(folder) : mountImage(folder);
  const at = (path: string) => join(root, path);
  writeFile(at('home/config.json'), '{}');
  cpSync(dirname(BUILT_COMMAND), at('tool'), { recursive: true });
  cpSync(new URL('with-console.cjs', import.meta.url), at('tool/with-console.cjs'));
  const command = `${letter}:\\tool\\drive-litter.cjs`;
  const env = {
    ...scratchEnv(`${letter}:\\home`),
    CLAUDE_CONFIG_DIR: `${letter}:\\home\\.claude`,
    DRIVE_LITTER_CONFIG: `${letter}:\\home\\config.json`,
    ...(underWine && { ...WINE_ENV, HOME: at('home') }),
  };

  const launch = (program: string, args: string[], { cwd = 'home', env: extra }: RunOptions) =>
    [
      underWine ? 'wine' : program,
      underWine ? [program, ...args] : args,
      { cwd: at(cwd), env: { ...env, ...extra } },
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

  function inConsole(program: string, args: string[], { only, ...options }: ConsoleOptions = {}) {
    const start = JSON.stringify({ program, args, env: only });
    writeFile(at('tool/start.json'), start);
    return exec(NODE, [`${letter}:\\tool\\with-console.cjs`], options);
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
    inConsole,
    /** PowerShell 7 takes seconds to start under Wine, so give it one script with many lines. */
    powershell(script: string, options?: ConsoleOptions) {
      // Without the mark, Windows PowerShell would read the script in a legacy code page.
      writeFile(at('tool/script.ps1'), `\ufeff${script}\nexit $LASTEXITCODE`);
      const args = ['-NoProfile', '-NonInteractive', '-ExecutionPolicy', 'Bypass', '-File'];
      return inConsole('pwsh', [...args, `${letter}:\\tool\\script.ps1`], options);
    },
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
