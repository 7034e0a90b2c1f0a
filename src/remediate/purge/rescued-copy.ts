// The original of a rescued file is spare while its copy is there. Git rewrites its own files in the copy all the time,
// so a git dir is judged by its commits.
import { basename, dirname } from 'node:path';
import { neededObjects } from '../../git/history.ts';
import { hasObjects } from '../../git/objects.ts';
import { exists } from '../../host/file-system.ts';
import { GitError } from '../../host/git.ts';
import { ancestry, hostSegmentsBelow } from '../../paths/drive-map.ts';
import { type Proof, totalOnlyCopies } from '../../scan/second-copies/prove.ts';
import { isBookkeeping } from '../../worktree/bookkeeping.ts';
import { isBareRepository } from '../../worktree/registrations.ts';
import { hostPathOf, unlessUnreachable } from '../run-host.ts';
import type { StepContext } from '../steps/handler.ts';
import type { ProvenHolding } from './contents.ts';

/** The run itself changes the paths in these. */
const RELINKED = new Set(['config', 'config.worktree']);

/** The checkouts of an original live on in its copy, so only its files are at stake. */
export async function proofOfOriginal(
  holding: ProvenHolding,
  copy: string,
  context: StepContext,
): Promise<Pick<Proof, 'onlyCopies' | 'risks' | 'doubts'>> {
  const top = unlessUnreachable(() => hostPathOf(context.machine, copy));
  const isSpare = top !== undefined && (await differsOnlyByGit(holding, top, context));
  return { onlyCopies: isSpare ? totalOnlyCopies([]) : holding.proof.onlyCopies, risks: {}, doubts: holding.unread };
}

async function differsOnlyByGit(
  { subject, unmatched }: ProvenHolding,
  top: string,
  context: StepContext,
): Promise<boolean> {
  const { disk, machine, git } = context;
  const inCopy = (hostPath: string): string => top + hostPath.slice(subject.hostPath.length);
  const gitDirs = new Set<string>();
  for (const file of unmatched) {
    const gitDir = ancestry(dirname(file)).find(
      (folder) => gitDirs.has(folder) || (folder.startsWith(subject.hostPath) && isBareRepository(machine, folder)),
    );
    if (!gitDir || !isBareRepository(machine, inCopy(gitDir))) return false;
    const isRelinked = RELINKED.has(basename(file)) && exists(disk, inCopy(file));
    if (!isRelinked && !isKeptByGit(hostSegmentsBelow(gitDir, file) ?? [])) return false;
    gitDirs.add(gitDir);
  }
  try {
    for (const gitDir of gitDirs)
      if (!(await hasObjects(git, inCopy(gitDir), await neededObjects(git, gitDir)))) return false;
    return true;
  } catch (error) {
    if (error instanceof GitError) return false;
    throw error;
  }
}

function isKeptByGit([name = '', ...below]: string[]): boolean {
  if (name === 'worktrees') return isBookkeeping(below[1] ?? '');
  return name === 'objects' || (name === 'info' && below[0] === 'refs') || isBookkeeping(name);
}
