// The part of a proof that asks git: which files are in a commit that a ref keeps?
import { dirname } from 'node:path';
import { blobIdOf, blobIdsOf, likeliestBlobIdOf } from '../../git/file-contents.ts';
import { lfsPointerOf, lfsStoreOf, placeInStore } from '../../git/lfs.ts';
import { intactBlobs, objectsOfCommit, reachableObjects, storedBlobs } from '../../git/objects.ts';
import { objectFormat } from '../../git/repository.ts';
import { orNothing } from '../../host/errors.ts';
import { entryAt, exists, linkTargetOf } from '../../host/file-system.ts';
import type { Git } from '../../host/git.ts';
import type { Checkout } from '../../worktree/checkout.ts';
import { seeingKeptObjects } from '../../worktree/kept-objects.ts';
import type { Machine } from '../machine.ts';
import type { Outside } from './outside.ts';
import type { Unproven } from './search.ts';
import { isCopy } from './twins.ts';

export interface CommitSearcher {
  machine: Machine;
  git: Git;
  outside: Outside;
  /** Called for each file that is hashed. */
  progress: () => void;
}

/** Returns the files that the repository does not hold. The number of gits that it starts does not grow with them. */
export async function withoutCommitted<File extends Unproven>(
  { machine, git, outside, progress }: CommitSearcher,
  commonDir: string,
  unproven: readonly File[],
): Promise<File[]> {
  const { files } = machine;
  const [format, lfsStore] = await Promise.all([objectFormat(git, commonDir), lfsStoreOf(git, commonDir)]);
  const hasLfs = exists(files, lfsStore);

  function likeliestIds({ type, hostPath, bytes }: Unproven): string[] {
    if (type === 'unread') return [];
    if (type === 'link') return [blobIdOf(linkTargetOf(files, hostPath), format)];
    return [likeliestBlobIdOf(files, hostPath, format, bytes)];
  }

  function otherIds({ type, hostPath }: Unproven): string[] {
    return type === 'file' ? [...blobIdsOf(files, hostPath, format), ...(hasLfs ? lfsPointerIds(hostPath) : [])] : [];
  }

  /** A committed pointer proves nothing unless the content that it stands for is there too. */
  function lfsPointerIds(hostPath: string): string[] {
    const stats = files.lstatSync(hostPath);
    const { lfsId, blobId } = lfsPointerOf(files, hostPath, stats.size, format);
    const stored = placeInStore(lfsStore, lfsId);
    const storedStats = entryAt(files, stored);
    if (!storedStats || outside.isLitter(dirname(stored))) return [];
    return isCopy(machine, { hostPath, stats }, { hostPath: stored, stats: storedStats }) ? [blobId] : [];
  }

  /** A squash merge brings a branch's edits in, but seldom its very files. */
  const lastCommits = new Map<Checkout, Set<string>>();
  async function lastCommitOf(checkout: Checkout): Promise<Set<string>> {
    const { gitDir = commonDir, parkedHead } = checkout;
    if (parkedHead && !lastCommits.has(checkout))
      lastCommits.set(checkout, await objectsOfCommit(seeingKeptObjects(git, [gitDir]), commonDir, parkedHead));
    return lastCommits.get(checkout) ?? new Set();
  }

  let left = [...unproven];
  for (const idsOf of [likeliestIds, otherIds]) {
    const ids = left.map((file) => {
      progress();
      return orNothing(() => idsOf(file)) ?? [];
    });
    const kept = await keptBlobs(git, commonDir, new Set(ids.flat()));
    const isAmong = (index: number, blobs: ReadonlySet<string>): boolean =>
      ids[index]?.some((id) => blobs.has(id)) ?? false;
    const stillLeft: File[] = [];
    for (const [index, file] of left.entries()) {
      const { checkout } = file.setting;
      if (!isAmong(index, kept) && !(checkout?.isFinished && isAmong(index, await lastCommitOf(checkout))))
        stillLeft.push(file);
    }
    left = stillLeft;
  }
  return left;
}

async function keptBlobs(git: Git, commonDir: string, ids: Set<string>): Promise<Set<string>> {
  // Most only copies were never given to git at all, which is known without walking any history.
  const stored = await storedBlobs(git, commonDir, ids).catch(() => undefined);
  const reachable = await reachableObjects(git, commonDir, stored ? new Set(stored.keys()) : ids);
  // In a partial clone, an older git dies of being asked for what it may not fetch. The walk leaves those out.
  const sizes = stored ?? (await storedBlobs(git, commonDir, reachable));
  return intactBlobs(
    git,
    commonDir,
    [...sizes].filter(([id]) => reachable.has(id)),
  );
}
