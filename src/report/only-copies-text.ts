import { counted, firstNames } from '../collections/wording.ts';
import { pushedClause } from '../scan/second-copies/only-copies.ts';
import type { Finding } from '../scan/finding.ts';
import type { OnlyCopies } from '../scan/second-copies/prove.ts';
import { formatBytes } from './format.ts';

const ALL_SPARE = 'Everything in it has a second copy, or needs none.';

/** Until a purge, a worktree's admin dir is not read, and `git status` may be believed about its tracked files. */
export const SEEMS_SPARE = 'No only copy was found so far; purge looks closer before it deletes.';

export function describeSpare({ repositories }: Pick<Finding, 'repositories'>): string {
  return repositories.length > 0 ? SEEMS_SPARE : ALL_SPARE;
}

/** `No second copy was found of 5 files (1.2 KB): a, b, c and 2 more`. Empty when there are none. */
export function describeOnlyCopies(onlyCopies: OnlyCopies): string {
  const { files, bytes, paths } = onlyCopies;
  if (files === 0) return '';
  const subject = `No second copy was found of ${counted(files, 'file')} (${formatBytes(bytes)})${pushedClause(onlyCopies)}`;
  return `${subject}${paths.length > 0 ? `: ${firstNames(paths, paths.length, files)}` : ''}`;
}

/** The fields by which every JSON document gives them. */
export function onlyCopyFields({ files, bytes, paths }: OnlyCopies): {
  onlyCopies: number;
  onlyCopyBytes: number;
  onlyCopyPaths: string[];
} {
  return { onlyCopies: files, onlyCopyBytes: bytes, onlyCopyPaths: paths };
}
