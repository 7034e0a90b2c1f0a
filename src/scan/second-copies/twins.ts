// A twin is what lies at an entry's own route in the place where it belongs. Here the two are compared.
import type { Stats } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { compareFiles } from '../../git/file-contents.ts';
import { identityOf, linkTargetOf, targetIdentityOf } from '../../host/file-system.ts';
import { isPlaceholder } from '../../host/reparse-points.ts';
import type { Machine } from '../machine.ts';

export interface Entry {
  hostPath: string;
  stats: Stats;
}

export function isCopy({ files }: Machine, file: Entry, twin: Entry): boolean {
  const folderOf = ({ hostPath }: Entry): string | undefined => targetIdentityOf(files, dirname(hostPath));
  // One file is either one entry that is reached by two ways, or has a hard link, which outlives the other name.
  if (file.stats.ino === twin.stats.ino && identityOf(files, file.hostPath) === identityOf(files, twin.hostPath))
    return file.stats.nlink > 1 && folderOf(file) !== folderOf(twin);
  if (file.stats.isSymbolicLink())
    return twin.stats.isSymbolicLink() && linkTargetOf(files, file.hostPath).equals(linkTargetOf(files, twin.hostPath));
  if (!twin.stats.isFile() || isPlaceholder(twin.hostPath, twin.stats)) return false;
  return compareFiles(files, file.hostPath, twin.hostPath, file.stats.size, twin.stats.size) !== 'different';
}

/** A link to its own twin holds nothing, as when a worktree links to the main checkout's `.env`. */
export function leadsTo({ files }: Machine, link: string, formerLink: string, twin: Entry): boolean {
  const target = resolve(dirname(formerLink), linkTargetOf(files, link).toString());
  return identityOf(files, target) === identityOf(files, twin.hostPath);
}
