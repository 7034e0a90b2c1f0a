// The few ways in which a run changes the disk. None overwrites, follows a link or leaves a file half written.
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { causeOf, errorCode, isMissing, UserError } from '../host/errors.ts';
import { exists, unlessMissing } from '../host/file-system.ts';
import { placeOf } from '../paths/drive-map.ts';
import type { RunHost } from './run-host.ts';

const IN_USE = new Set<string | undefined>(['EBUSY', 'EPERM', 'EACCES']);
/** Long enough for a virus scanner to let go, and short enough to wait for. */
const RETRY_DELAYS_MS = [50, 200, 500, 1000];

export const DRAFT_SUFFIX = '.drive-litter-draft';

export function shown({ machine }: RunHost, hostPath: string): string {
  return placeOf(machine.drives, hostPath).path;
}

/** A plain rename, which never falls back to copying. */
export async function renameWithoutOverwriting(host: RunHost, from: string, to: string): Promise<void> {
  for (const delay of [...RETRY_DELAYS_MS, undefined]) {
    if (exists(host.disk, to))
      throw new UserError(`${shown(host, to)} already exists, and nothing is ever overwritten`);
    try {
      return host.disk.renameSync(from, to);
    } catch (error) {
      if (!IN_USE.has(errorCode(error))) throw error;
      if (delay === undefined) {
        throw new UserError(
          `${shown(host, from)} is in use or protected: ${causeOf(error)}. Close any terminal, editor, Explorer window or ` +
            'program that has it or a file in it open, and try again',
        );
      }
      await sleep(delay);
    }
  }
}

/** Writes one of our own or git's small files, so that a crash leaves either the old content or the new. */
export function replaceFile(host: RunHost, hostPath: string, content: string | Uint8Array): void {
  discardDraft(host, hostPath);
  host.disk.writeFileSync(hostPath + DRAFT_SUFFIX, content, { flag: 'wx', flush: true });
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
    disk.fsyncSync(descriptor);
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

/** Any failure as one line that names the path. */
export function explain(host: RunHost, error: unknown): string {
  const { path, syscall } = error as NodeJS.ErrnoException;
  return syscall && path ? `${causeOf(error)} at ${shown(host, path)}` : causeOf(error);
}
