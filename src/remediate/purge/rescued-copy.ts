// The original of a rescued file is redundant only while its copy is there, and nothing has been written to it since.
import { basename, dirname, join } from 'node:path';
import { allTips } from '../../git/history.ts';
import { hasObjects } from '../../git/objects.ts';
import { entryAt, exists } from '../../host/file-system.ts';
import { ancestry } from '../../paths/drive-map.ts';
import { totalOnlyCopies } from '../../scan/second-copies/prove.ts';
import { isBareRepository } from '../../worktree/registrations.ts';
import { isSameAsOriginal, matchesReceipt } from '../receipt.ts';
import { hostPathOf } from '../run-host.ts';
import { shown } from '../safe-files.ts';
import type { StepContext } from '../steps/handler.ts';
import type { ProvenHolding } from './contents.ts';

const REWRITTEN_BY_GIT_OR_RUN = /^(index|sharedindex\..*|alternates|gitdir|locked|config|config\.worktree)$/;

/** The proof for an original, whose checkouts live on in the copy: only its files are at stake. */
export async function proofOfOriginal(
  { subject, proof, unmatched, unread }: ProvenHolding,
  copy: string,
  context: StepContext,
): Promise<ProvenHolding['proof']> {
  const differsInPointersOnly =
    unmatched.length > 0 &&
    unmatched.every((file) => REWRITTEN_BY_GIT_OR_RUN.test(basename(file))) &&
    (await isSameAsOriginal(context, hostPathOf(context.machine, copy), subject.hostPath, { relinked: true }));
  const onlyCopies = differsInPointersOnly ? totalOnlyCopies([]) : proof.onlyCopies;
  const doubts = unread.map((hostPath) => `${shown(context, hostPath)} could not be read`);
  return { onlyCopies, risks: {}, doubts };
}

/** Why an original is needed after all. A copy that has merely been edited is no reason. */
export async function whyOriginalIsNeeded(
  { step, subject, proof, unmatched }: ProvenHolding,
  copy: string,
  context: StepContext,
): Promise<string | undefined> {
  const { disk, machine, runFolder } = context;
  const top = hostPathOf(machine, copy);
  const gone = (hostPath: string): string =>
    `${shown(context, hostPath)} is gone, so ${shown(context, subject.hostPath)} may be the only copy`;
  if (!exists(disk, top)) return gone(top);
  if (proof.onlyCopies.files === 0) return undefined;
  const receipt = step.type === 'quarantine' && step.receipt;
  if (receipt && !(await matchesReceipt(context, subject.hostPath, join(runFolder, receipt))))
    return `${subject.path} was written to in the quarantine after it had been copied`;

  const inCopy = (hostPath: string): string => top + hostPath.slice(subject.hostPath.length);
  const gitDirs = new Set<string>();
  for (const file of unmatched) {
    const stats = entryAt(disk, inCopy(file));
    if (stats && (stats.size > 0 || !stats.isFile())) continue;
    // Git packs and removes its own files all the time, so a git dir is judged by its commits.
    const gitDir = ancestry(dirname(file)).find(
      (folder) => gitDirs.has(folder) || (folder.startsWith(subject.hostPath) && isBareRepository(machine, folder)),
    );
    if (!gitDir || !isBareRepository(machine, inCopy(gitDir))) return gone(inCopy(file));
    gitDirs.add(gitDir);
  }
  for (const gitDir of gitDirs) {
    if (!(await holdsCommitsOf(inCopy(gitDir), gitDir, context)))
      return `${shown(context, inCopy(gitDir))} has lost commits that the quarantined original holds`;
  }
  return undefined;
}

async function holdsCommitsOf(copy: string, original: string, { git }: StepContext): Promise<boolean> {
  return hasObjects(git, copy, await allTips(git, original));
}
