import type { Stats } from 'node:fs';

/**
 * Tells how much space each file gives back if all that it is shown goes. A file with several names gives back its
 * size once, at the last of them, and so nothing while another name keeps it, as pnpm's store does.
 */
export function spaceCounter(): (stats: Stats) => number {
  const namesSeen = new Map<number | string, number>();
  return (stats) => {
    const { ino, nlink, size, mtimeMs } = stats;
    if (stats.isDirectory() || stats.isSymbolicLink()) return 0;
    if (nlink <= 1) return size;
    // A large NTFS id loses its last digits as a number. `dev` is no help: on a Dev Drive it differs for every path.
    const key = ino > 0 && Number.isSafeInteger(ino) ? ino : `${ino} ${size} ${mtimeMs}`;
    const seen = (namesSeen.get(key) ?? 0) + 1;
    if (seen < nlink) namesSeen.set(key, seen);
    else namesSeen.delete(key);
    return seen < nlink ? 0 : size;
  };
}
