import { counted, firstNames } from '../collections/wording.ts';
import { pushedClause } from '../scan/second-copies/only-copies.ts';
import type { OnlyCopies, Proof } from '../scan/second-copies/prove.ts';
import { risksIn } from '../worktree/risks.ts';
import { formatBytes } from './format.ts';
import { describeRisks } from './repository-text.ts';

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

/** Empty for a tree that is spare. */
export function whyNotSpare({ onlyCopies, risks, doubts }: Proof): string {
  const work = risksIn(risks).length > 0 ? `it holds ${describeRisks(risks)}` : '';
  return [describeOnlyCopies(onlyCopies), work, doubts[0]].filter(Boolean).join('; ');
}
