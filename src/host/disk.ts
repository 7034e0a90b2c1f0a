// Changing the disk, with the differences of Windows evened out.
import {
  accessSync,
  appendFileSync,
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  fsyncSync,
  linkSync,
  type MakeDirectoryOptions,
  mkdirSync,
  mkdtempSync,
  renameSync,
  rmdirSync,
  rmSync,
  statfsSync,
  symlinkSync,
  unlinkSync,
  utimesSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { type Drive, isDriveRoot } from '../paths/drive-map.ts';
import type { Environment } from './environment.ts';
import { errorCode } from './errors.ts';
import { diskReader, entryAt, exists, type FileReader } from './file-system.ts';

/** The file system for code that changes it. Tests replace it with one that fails on demand. */
export const disk = {
  ...diskReader,
  accessSync,
  appendFileSync,
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  fsyncSync,
  linkSync,
  mkdtempSync,
  statfsSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
  writeSync,
  mkdirSync: makeFolder,
  renameSync: rename,
  unlinkSync: (hostPath: string): void => onceReleased(() => unlinkSync(hostPath)),
  rmdirSync: (folder: string): void => onceReleased(() => rmdirSync(folder)),
  rmSync: (...call: Parameters<typeof rmSync>): void => onceReleased(() => rmSync(...call)),
};

export type Disk = typeof disk;

/** Long enough for a virus scanner or the indexer to let go, and short enough to wait for. */
const RETRY_DELAYS_MS = [1, 10, 50, 200, 500, 1000];

/** Windows gives any of these for a file that another program has open. */
export function isInUse(error: unknown): boolean {
  return ['EBUSY', 'EPERM', 'EACCES'].includes(errorCode(error) ?? '');
}

function onceReleased(change: (isRetry: boolean) => void): void {
  for (let attempt = 0; ; attempt++) {
    try {
      return change(attempt > 0);
    } catch (error) {
      const delay = RETRY_DELAYS_MS[attempt];
      if (delay === undefined || !isInUse(error)) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, delay);
    }
  }
}

/** Never replaces something that appeared while it waited. */
function rename(from: string, to: string): void {
  const wasFree = !exists(diskReader, to);
  onceReleased((isRetry) => {
    if (isRetry && wasFree && exists(diskReader, to)) {
      const error = new Error(`EEXIST: file already exists, rename '${from}' -> '${to}'`);
      throw Object.assign(error, { code: 'EEXIST', syscall: 'rename', path: to });
    }
    renameSync(from, to);
  });
}

function makeFolder(folder: string, options?: MakeDirectoryOptions): void {
  try {
    mkdirSync(folder, options);
  } catch (error) {
    // Windows refuses to make a drive's root, where any other folder that exists is accepted.
    if (!options?.recursive || errorCode(error) !== 'EPERM' || !entryAt(diskReader, folder)?.isDirectory()) throw error;
  }
}

/** The cause, if a change failed because it would put a file at a drive's root. */
export function whyRootRefused(drives: readonly Drive[], error: unknown): string | undefined {
  const { code, syscall = '', path, dest = path } = error as NodeJS.ErrnoException & { dest?: string };
  if (code !== 'EPERM' || !path || !dest || !['open', 'copyfile', 'rename'].includes(syscall)) return undefined;
  if (!isDriveRoot(drives, dirname(dest)) || entryAt(diskReader, path)?.isDirectory()) return undefined;
  return "Windows lets only an administrator put a file at this drive's root; try again from an elevated terminal";
}

/**
 * The well-known ids of SYSTEM, Administrators and whoever owns the folder, whose names differ by language. A share may
 * know the user by another id than this machine does, but makes that id the owner.
 */
const KEPT_ACCOUNTS = ['S-1-5-18', 'S-1-5-32-544', 'S-1-3-4'];

/** Runs one of Windows' own programs, and gives what it prints. */
type SystemProgram = (program: string, ...args: string[]) => string;

export function systemPrograms({ env }: Pick<Environment, 'env'>): SystemProgram {
  const { execFileSync } = process.getBuiltinModule('node:child_process');
  // By its whole path, since Git Bash has a whoami of its own.
  return (program, ...args) =>
    execFileSync(join(env.SystemRoot ?? env.SYSTEMROOT ?? 'C:\\Windows', 'System32', program), args, {
      encoding: 'utf8',
      stdio: 'pipe',
      timeout: 10_000,
      windowsHide: true,
    });
}

/**
 * On Windows, closes a new, empty folder to other accounts, which may otherwise write to anything at a drive's root.
 * Where that cannot be set, as on FAT, the folder stays as it was. On a folder with content Windows would change the
 * content's permissions too.
 */
export function restrictToOwner(files: FileReader, folder: string, run: SystemProgram): void {
  try {
    // The user's own id and not only the folder's owner, which for an elevated process is Administrators.
    const user = /"(S-1-[\d-]+)"\s*$/.exec(run('whoami.exe', '/user', '/fo', 'csv', '/nh'))?.[1];
    if (!user) return;
    const grants = [user, ...KEPT_ACCOUNTS].map((account) => `*${account}:(OI)(CI)F`);
    run('icacls.exe', folder, '/inheritance:r', '/grant:r', ...grants);
    files.readdirSync(folder);
  } catch {
    try {
      // A share may honour none of those ids. An owner may always restore the inherited list.
      run('icacls.exe', folder, '/reset');
    } catch {
      // Then it could not have been changed either.
    }
  }
}
