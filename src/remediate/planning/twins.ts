// Settles a file whose twin, the file at its intended path, has other content.
import { hunksBetween } from '../../git/diffs.ts';
import { blobIdsOf, compareFiles } from '../../git/file-contents.ts';
import { isInUse } from '../../host/disk.ts';
import { causeOf, UserError } from '../../host/errors.ts';
import { locateReported } from '../../host/locate.ts';
import { isPlaceholder } from '../../host/reparse-points.ts';
import { printable } from '../../paths/printable.ts';
import type { Comparison, Difference } from '../plan.ts';
import type { RunHost } from '../run-host.ts';
import type { Match } from './compare.ts';
import type { FileHistory } from './file-history.ts';

export type Preference = 'litter' | 'intended' | 'newer';

const MAX_DIFF_BYTES = 8 * 1024 * 1024;

/** Says how a twin differs and, given a preference, which side is kept. */
export function settleTwin(host: RunHost, twin: Match, history: FileHistory, prefer: Preference | undefined): Match {
  const difference = differenceOf(host, twin, history);
  const settled = prefer && winnerOf(difference, prefer);
  return settled ? { ...twin, difference, settled, obstacle: undefined } : { ...twin, difference };
}

function winnerOf({ lineEndingsOnly, newerByMs }: Difference, prefer: Preference): Match['settled'] {
  if (prefer !== 'newer') return prefer;
  // Neither is a later version, and the intended one has the endings that its checkout wants.
  if (lineEndingsOnly) return 'intended';
  return newerByMs === 0 ? undefined : newerByMs > 0 ? 'litter' : 'intended';
}

function differenceOf({ disk }: RunHost, { from, to }: Match, history: FileHistory): Difference {
  const [litter, intended] = [disk.lstatSync(from), disk.lstatSync(to)];
  const byTime = { lineEndingsOnly: false, newerByMs: Math.round(litter.mtimeMs - intended.mtimeMs), oldCommit: null };
  if (isPlaceholder(from, litter) || isPlaceholder(to, intended)) return byTime;
  const versions = history.changesTo(to).filter(({ blobId }) => blobId);
  const format = versions[0]?.blobId?.length === 64 ? 'sha256' : 'sha1';
  try {
    const ids = versions.length > 0 ? blobIdsOf(disk, from, format) : [];
    const oldCommit = versions.find(({ blobId }) => ids.includes(blobId ?? ''))?.commit ?? null;
    return { ...byTime, lineEndingsOnly: compareFiles(disk, from, to) === 'line-endings', oldCommit };
  } catch (error) {
    // A file that another program holds is still known to differ, and the rest can be rescued.
    if (isInUse(error)) return byTime;
    throw error;
  }
}

/** Git's diff from the intended file to the litter's, as lines that are safe to print. Empty for anything but a twin. */
export async function twinDiff(host: RunHost, { path, intendedPath, difference }: Comparison): Promise<string[]> {
  if (!difference) return [];
  const heading = [`--- ${intendedPath}`, `+++ ${path}`];
  const body = difference.lineEndingsOnly
    ? ['Only the line endings differ.']
    : await hunksOf(host, intendedPath, path).catch((error: unknown) => [`There is no diff: ${causeOf(error)}.`]);
  return [...heading, ...body].map((line) => printable(line.replaceAll('\t', '    ')));
}

async function hunksOf({ machine, git }: RunHost, ...paths: string[]): Promise<string[]> {
  const files = paths.map((path) => locateReported(machine, path) ?? path);
  if (files.some((file) => machine.files.lstatSync(file).size > MAX_DIFF_BYTES))
    throw new UserError('one of the files is larger than 8 MB');
  const hunks = await hunksBetween(git, files);
  return hunks.length > 0 ? hunks : ['The files differ, and are not text.'];
}
