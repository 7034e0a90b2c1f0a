// Windows marks links, mounted volumes and cloud files alike as reparse points, and Node tells them apart unreliably.
import { type Dirent, lstatSync, readdirSync, readlinkSync, type Stats, type StatSyncOptions } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { errorCode } from './errors.ts';

const [TYPE_BITS, LINK_BITS] = [0o170000, 0o120000];

let lastListing: { key: string; names: Set<string> } | undefined;

/** Only a folder's listing says so. The last one is kept, since a folder's entries are asked about in a row. */
function isReparsePoint(hostPath: string): boolean {
  const folder = dirname(hostPath);
  try {
    const key = `${lstatSync(folder, { bigint: true }).ctimeNs} ${folder}`;
    if (lastListing?.key !== key) {
      const marked = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isSymbolicLink());
      lastListing = { key, names: new Set(marked.map(({ name }) => name)) };
    }
    return lastListing.names.has(basename(hostPath));
  } catch {
    return false;
  }
}

/** NTFS keeps a file this small inside its own table, where it takes no blocks. */
const RESIDENT_BYTES = 1024;

/**
 * A file whose content is in the cloud, as OneDrive leaves it. Reading it would download it. A downloaded file stays a
 * reparse point, so a small one cannot be told from its placeholder, and is read.
 */
export function isPlaceholder(hostPath: string, stats: Stats): boolean {
  return stats.blocks === 0 && stats.size > RESIDENT_BYTES && stats.isFile() && isReparsePoint(hostPath);
}

/** Before libuv 1.52 a link that WSL or Cygwin made cannot be examined. It is given its folder's times, and no id. */
export function lstatAnyLink(hostPath: string, options?: StatSyncOptions): ReturnType<typeof lstatSync> {
  try {
    return lstatSync(hostPath, options);
  } catch (error) {
    if (errorCode(error) !== 'EACCES' || !isReparsePoint(hostPath) || !hasUnknownTarget(hostPath)) throw error;
    const stats = lstatSync(dirname(hostPath), options);
    const number = options?.bigint ? BigInt : Number;
    const mode = (Number(stats?.mode) & ~TYPE_BITS) | LINK_BITS;
    return stats && Object.assign(stats, { mode: number(mode), ino: number(0), size: number(0) });
  }
}

/** As opposed to a target that we may not read. */
function hasUnknownTarget(hostPath: string): boolean {
  try {
    readlinkSync(hostPath);
    return false;
  } catch (error) {
    return errorCode(error) === 'EINVAL';
  }
}

/** A listing calls every reparse point a link, so each of those is asked what it is. */
export function withTrueType(folder: string, entry: Dirent): Dirent {
  if (!entry.isSymbolicLink()) return entry;
  let stats: Stats | undefined;
  try {
    stats = lstatAnyLink(join(folder, entry.name), { throwIfNoEntry: false }) as Stats | undefined;
  } catch {
    // Taken for a folder, it is opened by whoever walks here, and reported. Taken for a link, it would be passed over.
    return retyped(entry, true);
  }
  return !stats || stats.isSymbolicLink() ? entry : retyped(entry, stats.isDirectory());
}

function retyped(entry: Dirent, isFolder: boolean): Dirent {
  return Object.assign(entry, { isSymbolicLink: () => false, isDirectory: () => isFolder, isFile: () => !isFolder });
}
