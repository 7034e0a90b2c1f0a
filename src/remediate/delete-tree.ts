import { sep } from 'node:path';
import { errorCode, UserError } from '../host/errors.ts';
import { entryAt, exists, isMountPoint } from '../host/file-system.ts';
import { shown, unlessUnsupported } from './safe-files.ts';
import type { RunHost } from './run-host.ts';

const OWNER_ALL = 0o700;
const ENTRIES_PER_CHECKPOINT = 2000;
/** They show a purge that is run again which folders a tool made. */
export const DELETED_LAST = ['CACHEDIR.TAG', 'pyvenv.cfg'];

/**
 * The only recursive delete, for folders that a run made itself. Node's own has followed junctions and silently
 * skipped names, so this one unlinks links, stays on its volume, and checks that the tree is gone.
 */
export async function deleteTree(host: RunHost, root: string): Promise<void> {
  const { disk } = host;
  let entries = 0;

  function deleteFile(hostPath: string): void {
    try {
      disk.unlinkSync(hostPath);
    } catch (error) {
      if (errorCode(error) !== 'EPERM') throw error;
      unlessUnsupported(() => disk.chmodSync(hostPath, 0o600));
      disk.unlinkSync(hostPath);
    }
  }

  async function deleteEntry(hostPath: string): Promise<void> {
    const stats = entryAt(disk, hostPath);
    if (!stats) return;
    // Never deleteFile for a link: clearing its attributes would change its target.
    if (stats.isSymbolicLink()) return disk.unlinkSync(hostPath);
    if (!stats.isDirectory()) return deleteFile(hostPath);
    if (hostPath !== root && isMountPoint(disk, hostPath, stats))
      throw new UserError(`another volume is mounted at ${shown(host, hostPath)}; unmount it first`);

    if ((stats.mode & OWNER_ALL) !== OWNER_ALL) unlessUnsupported(() => disk.chmodSync(hostPath, OWNER_ALL));
    const listed = disk.readdirSync(hostPath, { withFileTypes: true });
    for (const entry of listed.sort(
      (left, right) => DELETED_LAST.indexOf(left.name) - DELETED_LAST.indexOf(right.name),
    )) {
      if (entries++ % ENTRIES_PER_CHECKPOINT === 0) {
        host.say?.(`Deleting ${shown(host, hostPath)}`);
        await host.checkpoint();
      }
      if (entry.isFile()) deleteFile(hostPath + sep + entry.name);
      else await deleteEntry(hostPath + sep + entry.name);
    }
    disk.rmdirSync(hostPath);
  }

  await deleteEntry(root);
  if (exists(disk, root))
    throw new UserError(`${shown(host, root)} is still there after being deleted; close whatever has it open`);
}
