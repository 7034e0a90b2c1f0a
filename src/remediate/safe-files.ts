// The few ways in which a run changes the disk. None overwrites, follows a link or leaves a file half written.
import { dirname } from 'node:path';
import { isInUse, whyRootRefused } from '../host/disk.ts';
import { causeOf, errorCode, isMissing, UserError } from '../host/errors.ts';
import { entryAt, exists, unlessMissing } from '../host/file-system.ts';
import { describeHolders } from '../host/processes.ts';
import { ancestry, placeOf } from '../paths/drive-map.ts';
import { obstacleOnRoute } from '../scan/destination.ts';
import type { RunHost } from './run-host.ts';

export const DRAFT_SUFFIX = '.drive-litter-draft';

export function shown({ machine }: Pick<RunHost, 'machine'>, hostPath: string): string {
  return placeOf(machine.drives, hostPath).path;
}

class InUseError extends UserError {
  constructor(
    readonly hostPath: string,
    message: string,
  ) {
    super(message);
  }
}

/** A plain rename, which never falls back to copying. */
export function renameWithoutOverwriting(host: RunHost, from: string, to: string): void {
  if (exists(host.disk, to)) throw new UserError(`${shown(host, to)} already exists, and nothing is ever overwritten`);
  try {
    host.disk.renameSync(from, to);
  } catch (error) {
    if (!isInUse(error) || whyRootRefused(host.machine.drives, error)) throw error;
    throw new InUseError(
      from,
      `${shown(host, from)} is in use or protected: ${causeOf(error)}. Close any terminal, editor, Explorer window or ` +
        'program that has it or a file in it open, and try again',
    );
  }
}

export const OWNER_WRITES = 0o200;

/** FAT, some shares and WSL's view of a Windows drive keep no modes or times, and refuse to set them. */
export function unlessUnsupported(set: () => void): void {
  try {
    set();
  } catch (error) {
    if (!['EPERM', 'EACCES', 'ENOTSUP', 'ENOSYS', 'EINVAL'].includes(errorCode(error) ?? '')) throw error;
  }
}

/** Makes a read-only folder writable. The result gives it its mode again, at the path that it has by then. */
export function openForChanges({ disk }: RunHost, folder: string): (path?: string) => void {
  const stats = entryAt(disk, folder);
  if (!stats?.isDirectory() || stats.mode & OWNER_WRITES) return () => undefined;
  unlessUnsupported(() => disk.chmodSync(folder, stats.mode | OWNER_WRITES));
  return (path = folder) => unlessUnsupported(() => disk.chmodSync(path, stats.mode));
}

/** One folder at a time, since Node's recursive mkdir reports a read-only or full drive as a missing path. */
export function makeFolders({ disk }: RunHost, folder: string): void {
  const folders = ancestry(folder);
  const missing = folders.slice(
    0,
    folders.findIndex((above) => exists(disk, above)),
  );
  for (const path of missing.toReversed()) disk.mkdirSync(path);
}

/** A failed write or flush comes with no path of its own. */
function writingTo(hostPath: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    if (errorCode(error)) (error as NodeJS.ErrnoException).path ??= hostPath;
    throw error;
  }
}

/** Writes one of our own or git's small files, so that a crash leaves either the old content or the new. */
export function replaceFile(host: RunHost, hostPath: string, content: string | Uint8Array): void {
  discardDraft(host, hostPath);
  writingTo(hostPath, () => host.disk.writeFileSync(hostPath + DRAFT_SUFFIX, content, { flag: 'wx', flush: true }));
  host.disk.renameSync(hostPath + DRAFT_SUFFIX, hostPath);
  flushFolder(host, dirname(hostPath));
}

export function discardDraft(host: RunHost, hostPath: string): void {
  removeFile(host, hostPath + DRAFT_SUFFIX);
}

export function removeFile({ disk }: RunHost, hostPath: string): void {
  if (exists(disk, hostPath)) unlessMissing(() => disk.unlinkSync(hostPath));
}

export function flushFolder(host: RunHost, folder: string): void {
  // Windows cannot flush a folder; NTFS keeps changes to names in order by itself.
  if (host.machine.platform !== 'win32') flush(host, folder, 'r');
}

export function flush({ disk }: RunHost, hostPath: string, mode: 'r' | 'r+'): void {
  const descriptor = disk.openSync(hostPath, mode);
  try {
    writingTo(hostPath, () => disk.fsyncSync(descriptor));
  } finally {
    disk.closeSync(descriptor);
  }
}

/** Leaves anything that is not an empty folder, a link to one included. */
export function removeIfEmpty({ disk }: RunHost, folder: string): void {
  try {
    if (disk.lstatSync(folder).isDirectory()) disk.rmdirSync(folder);
  } catch (error) {
    if (!isMissing(error) && errorCode(error) !== 'ENOTEMPTY') throw error;
  }
}

const FAULTS_OF_DESTINATION = new Set<string | undefined>(['ENOSPC', 'EDQUOT', 'EROFS', 'EFBIG']);

/** Any failure as one line that names the path. */
export function explain(host: RunHost, error: unknown): string {
  const { code, path, dest = path } = error as NodeJS.ErrnoException & { dest?: string };
  const refusal = whyRootRefused(host.machine.drives, error);
  const place = refusal || FAULTS_OF_DESTINATION.has(code) ? dest : path;
  if (!code || !place) return causeOf(error);
  return `${causeOf(error)} at ${shown(host, place)}${refusal ? `: ${refusal}` : ''}`;
}

/** `explain`, with the processes that may have blocked a rename. */
export async function explainFailure(host: RunHost, error: unknown): Promise<string> {
  const holders = (error instanceof InUseError && (await host.findHolders?.())?.(error.hostPath)) || [];
  return explain(host, error) + (holders.length > 0 ? `. It may be held by ${describeHolders(holders)}` : '');
}

/** Why a path cannot be reached through real folders. */
export function blockedRoute(host: RunHost, hostPath: string, project?: string): string | undefined {
  const obstacle = obstacleOnRoute(host.machine, hostPath, project);
  return obstacle && `${shown(host, obstacle)} is a link or a file`;
}
