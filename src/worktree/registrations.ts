import { join } from 'node:path';
import { entryAt, exists, namesIn } from '../host/file-system.ts';
import { type Disks, readingsOf, routeFrom } from '../host/locate.ts';
import { ancestry, childOf, type Place } from '../paths/drive-map.ts';
import { type Checkout, readCheckouts, unlessLocked } from './checkout.ts';
import { liveTreeOf, type Registration, readRegistration } from './link-files.ts';

export function adminDirsOf({ files }: Pick<Disks, 'files'>, commonDir: string): string[] {
  const folder = join(commonDir, 'worktrees');
  return namesIn(files, folder).map((name) => join(folder, name));
}

export function registrationsOf(disks: Disks, commonDir: string): Registration[] {
  return adminDirsOf(disks, commonDir).map((adminDir) => readRegistration(disks, adminDir));
}

/** The entries of one repository that name a path under `root` where no gitfile is. */
export function staleCheckouts(disks: Disks, commonDir: string, entries: Registration[], root: Place): Checkout[] {
  const { files } = disks;
  return entries.flatMap((registration) => {
    const { adminDir, spelling, readings } = registration;
    if (!spelling || liveTreeOf(files, registration)) return [];
    // `/d/x` is also how MSYS git spells D:\x, so it counts as D:\d\x only when that folder is there.
    const plain = readingsOf(disks, spelling, adminDir);
    const [route] = readings
      .filter((reading) => plain.includes(reading) || exists(files, reading))
      .map((reading) => routeFrom(files, root.hostPath, reading))
      .filter((segments) => segments !== undefined);
    if (!route) return [];
    return [{ ...childOf(root, ...route), gitDir: adminDir, commonDir, ...unlessLocked(files, adminDir, 'stale') }];
  });
}

/** The checkout or bare repository that holds `hostPath`, if any. */
export function enclosingCheckout(disks: Disks, hostPath: string): Checkout | undefined {
  for (const folder of ancestry(hostPath)) {
    const hasDotGit = exists(disks.files, join(folder, '.git'));
    if (hasDotGit || isBareRepository(disks, folder)) {
      return readCheckouts(disks, [{ path: folder, hostPath: folder, bare: !hasDotGit }])[0];
    }
  }
  return undefined;
}

export function isBareRepository({ files }: Pick<Disks, 'files'>, folder: string): boolean {
  const isFolder = (name: string): boolean => entryAt(files, join(folder, name))?.isDirectory() ?? false;
  return exists(files, join(folder, 'HEAD')) && isFolder('objects') && isFolder('refs');
}
