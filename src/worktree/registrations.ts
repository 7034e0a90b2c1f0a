import { join, parse } from 'node:path';
import { entryAt, exists, type FileReader, namesIn } from '../host/file-system.ts';
import { type Disks, readingsOf } from '../host/locate.ts';
import { ancestry, type Place } from '../paths/drive-map.ts';
import { type Checkout, readCheckout, unlessLocked } from './checkout.ts';
import { liveTreeOf, type Registration, readRegistration } from './pointer-files.ts';

export function adminDirsOf({ files }: Pick<Disks, 'files'>, commonDir: string): string[] {
  const folder = join(commonDir, 'worktrees');
  return namesIn(files, folder).map((name) => join(folder, name));
}

export function registrationsOf(disks: Disks, commonDir: string): Registration[] {
  return adminDirsOf(disks, commonDir).map((adminDir) => readRegistration(disks, adminDir));
}

/** An entry with no gitfile at its path. */
export interface StaleEntry {
  adminDir: string;
  commonDir: string;
  /** What its back-pointer may mean, likeliest first. None if that is on a drive or a system that cannot be seen. */
  hostPaths: string[];
}

export function staleEntryOf(disks: Disks, commonDir: string, registration: Registration): StaleEntry | undefined {
  const { files } = disks;
  const { adminDir, spelling, readings } = registration;
  if (!spelling || liveTreeOf(files, registration)) return undefined;
  // `/d/x` is also how MSYS git spells D:\x, so it counts as D:\d\x only when that folder is there.
  const plain = readingsOf(disks, spelling, adminDir).filter((reading) => exists(files, parse(reading).root));
  const hostPaths = readings.filter((reading) => plain.includes(reading) || exists(files, reading));
  return { adminDir, commonDir, hostPaths };
}

export function staleEntriesOf(disks: Disks, commonDir: string): StaleEntry[] {
  return registrationsOf(disks, commonDir).flatMap((entry) => staleEntryOf(disks, commonDir, entry) ?? []);
}

export function staleCheckout(
  files: FileReader,
  { adminDir, commonDir }: StaleEntry,
  { path, hostPath }: Place,
): Checkout {
  return { path, hostPath, gitDir: adminDir, commonDir, ...unlessLocked(files, adminDir, 'stale') };
}

/** The checkout or bare repository that holds `hostPath`, if any. */
export function enclosingCheckout(disks: Disks, hostPath: string): Checkout | undefined {
  for (const folder of ancestry(hostPath)) {
    const hasDotGit = exists(disks.files, join(folder, '.git'));
    if (hasDotGit || isBareRepository(disks, folder)) {
      const checkout = readCheckout(disks, { path: folder, hostPath: folder, bare: !hasDotGit }, false);
      if (checkout) return checkout;
    }
  }
  return undefined;
}

export function isBareRepository({ files }: Pick<Disks, 'files'>, folder: string): boolean {
  const isFolder = (name: string): boolean => entryAt(files, join(folder, name))?.isDirectory() ?? false;
  return exists(files, join(folder, 'HEAD')) && isFolder('objects') && isFolder('refs');
}
