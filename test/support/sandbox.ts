import { execFileSync, spawnSync } from 'node:child_process';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished, TestRunner, vi } from 'vitest';

/** The variable puts another build under test, such as a released one. */
export const BUILT_COMMAND =
  process.env.DRIVE_LITTER_TEST_COMMAND ?? fileURLToPath(new URL('../../dist/drive-litter.cjs', import.meta.url));

const WINDOWS_FS = fileURLToPath(new URL('windows-fs/preload.cjs', import.meta.url));
const DAYS_LATER = fileURLToPath(new URL('days-later.cjs', import.meta.url));
const { giveTrait, downloadsIn } = createRequire(import.meta.url)(WINDOWS_FS);

/** Saves the second process that git starts after each commit. */
const NO_MAINTENANCE = ['-c', 'maintenance.auto=false'];

/** What an entry can be on Windows. windows-fs/behaviours.cjs says what follows from each. */
type Trait = 'adminOnly' | 'cloudOnly' | 'inUse' | 'mounted' | 'noMedia' | 'oneDrive' | 'ramDisk' | 'wslLink';

/** For NODE_OPTIONS, in which a backslash between quotes is an escape. */
export function preloading(path: string) {
  return `--require ${JSON.stringify(path)}`;
}

/** An environment that shares only the choice of programs and of git's ref format with whoever runs the tests. */
export function scratchEnv(home: string): NodeJS.ProcessEnv {
  const { PATH, PATHEXT, SystemRoot, ComSpec, GIT_DEFAULT_REF_FORMAT } = process.env;
  return {
    PATH,
    PATHEXT,
    SystemRoot,
    ComSpec,
    GIT_DEFAULT_REF_FORMAT,
    HOME: home,
    USERPROFILE: home,
    APPDATA: join(home, '.config'),
    CLAUDE_CONFIG_DIR: join(home, '.claude'),
    ProgramFiles: join(home, 'Program Files'),
    ProgramData: join(home, 'ProgramData'),
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_AUTHOR_NAME: 'Test',
    GIT_AUTHOR_EMAIL: 'test@example.com',
    GIT_COMMITTER_NAME: 'Test',
    GIT_COMMITTER_EMAIL: 'test@example.com',
  };
}

export function skipTest(reason: string) {
  TestRunner.getCurrentTest()?.context.skip(reason);
}

export function temporaryFolder() {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'drive-litter-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

export function writeFile(path: string, content: string | Uint8Array = '') {
  makeFolder(dirname(path));
  // Git hides this file, and Windows does not open a hidden file to replace it.
  if (basename(path) === '.git' && lstatSync(path, { throwIfNoEntry: false })?.isFile()) unlinkSync(path);
  writeFileSync(path, content);
  return path;
}

/** Windows refuses to make a drive's root, even though it exists. */
export function makeFolder(path: string) {
  if (!existsSync(path)) mkdirSync(path, { recursive: true });
}

export interface RunOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: string | Uint8Array;
  /** Another build to run, such as a released one. */
  command?: string;
  /** Whether node:fs is left as this system has it. */
  withoutWindowsFs?: boolean;
}

export function outcome(status: number | null, stdout: string, stderr: string) {
  return { status, stdout, stderr, json: () => JSON.parse(stdout) };
}

/** A temporary machine for one test: a mount root with the given drives, and a scratch home. */
export function sandbox(letters = 'cd') {
  const folder = temporaryFolder();
  const mountRoot = join(folder, 'drives');
  const home = join(folder, 'home');
  for (const path of [home, mountRoot, ...letters.split('').map((letter) => join(mountRoot, letter))]) mkdirSync(path);
  const env = {
    ...scratchEnv(home),
    TMPDIR: folder,
    TEMP: folder,
    DRIVE_ROOT_LITTER_MOUNT_ROOT: mountRoot,
    NODE_OPTIONS: preloading(WINDOWS_FS),
  };

  /** The host path of `D:/x`. */
  const at = (path: string) => join(mountRoot, path.charAt(0).toLowerCase(), path.slice(2));

  return {
    folder,
    mountRoot,
    home,
    env,
    at,
    write: (path: string, content?: string | Uint8Array) => writeFile(at(path), content),
    mkdir: (path: string) => makeFolder(at(path)),
    /** Makes an entry that exists something that only Windows has, for this process and those that it starts. */
    mark: (path: string, trait: Trait): void => giveTrait(at(path), trait),
    /** Sets the clock ahead, here and in what it starts, since a file's creation cannot be back-dated. */
    daysLater(days: number): void {
      Object.assign(env, { DAYS_LATER: String(days), NODE_OPTIONS: `${env.NODE_OPTIONS} ${preloading(DAYS_LATER)}` });
      vi.useFakeTimers({ toFake: ['Date'], now: vi.getRealSystemTime() + days * 86_400_000, shouldAdvanceTime: true });
      onTestFinished(() => void vi.useRealTimers());
    },
    /** The `cloudOnly` files that have been opened. */
    downloads: (): string[] => downloadsIn(folder),
    config: (content: object | string | Uint8Array) =>
      writeFile(
        join(home, '.config', 'drive-litter', 'config.json'),
        typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content),
      ),
    git: (path: string, ...args: string[]) =>
      execFileSync('git', [...NO_MAINTENANCE, ...args], {
        cwd: at(path),
        env,
        encoding: 'utf8',
        stdio: 'pipe',
      }).trimEnd(),
    run(args: string[], options: RunOptions = {}) {
      if (process.platform === 'win32' && options.env?.DRIVE_ROOT_LITTER_MOUNT_ROOT === '')
        skipTest("with no mount root it would work on this machine's own drives");
      const preloads = [options.withoutWindowsFs ? '' : env.NODE_OPTIONS, options.env?.NODE_OPTIONS];
      const { status, stdout, stderr } = spawnSync(process.execPath, [options.command ?? BUILT_COMMAND, ...args], {
        cwd: options.cwd ?? home,
        env: { ...env, ...options.env, NODE_OPTIONS: preloads.join(' ') },
        input: options.input,
        encoding: 'utf8',
        maxBuffer: Number.POSITIVE_INFINITY,
        timeout: 120_000,
      });
      return outcome(status, stdout, stderr);
    },
  };
}

export type Sandbox = ReturnType<typeof sandbox>;
