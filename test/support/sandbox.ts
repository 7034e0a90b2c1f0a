import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const BUILT_COMMAND = fileURLToPath(new URL('../../dist/drive-litter.cjs', import.meta.url));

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
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_AUTHOR_NAME: 'Test',
    GIT_AUTHOR_EMAIL: 'test@example.com',
    GIT_COMMITTER_NAME: 'Test',
    GIT_COMMITTER_EMAIL: 'test@example.com',
  };
}

export function temporaryFolder() {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'drive-litter-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function writeFile(path: string, content: string | Uint8Array = '') {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

export interface RunOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: string | Uint8Array;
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
  const env = { ...scratchEnv(home), TMPDIR: folder, TEMP: folder, DRIVE_ROOT_LITTER_MOUNT_ROOT: mountRoot };

  /** The host path of `D:/x`. */
  const at = (path: string) => join(mountRoot, path.charAt(0).toLowerCase(), path.slice(2));

  return {
    folder,
    mountRoot,
    home,
    env,
    at,
    write: (path: string, content?: string | Uint8Array) => writeFile(at(path), content),
    mkdir: (path: string) => void mkdirSync(at(path), { recursive: true }),
    config: (content: object | string | Uint8Array) =>
      writeFile(
        join(home, '.config', 'drive-litter', 'config.json'),
        typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content),
      ),
    git: (path: string, ...args: string[]) =>
      execFileSync('git', args, { cwd: at(path), env, encoding: 'utf8', stdio: 'pipe' }).trimEnd(),
    run(args: string[], options: RunOptions = {}) {
      const { status, stdout, stderr } = spawnSync(process.execPath, [BUILT_COMMAND, ...args], {
        cwd: options.cwd ?? home,
        env: { ...env, ...options.env },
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
