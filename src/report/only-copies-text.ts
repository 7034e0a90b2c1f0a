import type { OnlyCopies, Proof } from '../scan/second-copies/prove.ts';
import { risksIn } from '../worktree/risks.ts';
import { counted, formatBytes } from './format.ts';
import { describeRisks } from './repository-text.ts';

/** `5 files (1.2 KB) exist nowhere else: a, b, c and 2 more`. Empty when there are none. */
export function describeOnlyCopies({ files, bytes, paths }: OnlyCopies): string {
  if (files === 0) return '';
  const subject = `${counted(files, 'file')} (${formatBytes(bytes)}) ${files === 1 ? 'exists' : 'exist'}`;
  const rest = files > paths.length ? ` and ${counted(files - paths.length, 'more', 'more')}` : '';
  return `${subject} nowhere else${paths.length > 0 ? `: ${paths.join(', ')}${rest}` : ''}`;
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
