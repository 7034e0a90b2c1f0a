// The part of a proof that asks git: which files are in a commit that a ref keeps?
import { dirname, join } from 'node:path';
import { entryAt, exists, linkTargetOf } from '../../host/file-system.ts';
import type { Git, GitCall } from '../../host/git.ts';
import { parentFolder } from '../../worktree/checkout.ts';
import { SHARED_REFS } from '../../worktree/private-refs.ts';
import type { Machine } from '../machine.ts';
import { blobIdOf, blobIdsOf, lfsIdOf, likeliestBlobIdOf, type ObjectFormat } from './contents.ts';
import { type Outside, orNothing } from './outside.ts';
import { isCopy, type Unproven } from './search.ts';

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
  // With no git dir named, this also makes git's ownership check.
  const answer = await git(['rev-parse', '--show-object-format'], { cwd: parentFolder(commonDir) });
  const format: ObjectFormat = answer.trim() === 'sha256' ? 'sha256' : 'sha1';
  const lfsStore = join(commonDir, 'lfs', 'objects');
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
    const lfsId = lfsIdOf(files, hostPath);
    const stored = join(lfsStore, lfsId.slice(0, 2), lfsId.slice(2, 4), lfsId);
    const [stats, storedStats] = [files.lstatSync(hostPath), entryAt(files, stored)];
    if (!storedStats || outside.isLitter(dirname(stored))) return [];
    if (!isCopy(machine, { hostPath, stats }, { hostPath: stored, stats: storedStats })) return [];
    const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${lfsId}\nsize ${stats.size}\n`;
    return [blobIdOf(Buffer.from(pointer), format)];
  }

  let left = [...unproven];
  for (const idsOf of [likeliestIds, otherIds]) {
    const ids = left.map((file) => {
      progress();
      return orNothing(() => idsOf(file)) ?? [];
    });
    const kept = await keptBlobs(git, commonDir, new Set(ids.flat()));
    left = left.filter((_, index) => !ids[index]?.some((id) => kept.has(id)));
  }
  return left;
}

async function keptBlobs(git: Git, commonDir: string, ids: Set<string>): Promise<Set<string>> {
  // A replacement could show history that the real refs do not keep.
  const call = { cwd: commonDir, gitDir: commonDir, config: ['core.useReplaceRefs=false'] };
  // Most only copies were never given to git at all, which is known without walking any history.
  const stored = await readableBlobs(git, call, ids).catch(() => undefined);
  if (stored) return reachable(git, call, stored);
  // In a partial clone, an older git dies of being asked for what it may not fetch. The walk leaves those out.
  return readableBlobs(git, call, await reachable(git, call, ids));
}

async function readableBlobs(git: Git, call: GitCall, ids: ReadonlySet<string>): Promise<Set<string>> {
  const blobs = new Set<string>();
  if (ids.size === 0) return blobs;
  const onLine = (line: string): void => {
    if (line.startsWith('blob ')) blobs.add(line.slice('blob '.length));
  };
  const input = `${[...ids].join('\n')}\n`;
  await git(['cat-file', '--buffer', '--batch-check=%(objecttype) %(objectname)'], { ...call, input, onLine });
  return blobs;
}

/** Looks in the newest commit of each ref before any history, and stops as soon as it has found them all. */
async function reachable(git: Git, call: GitCall, sought: Set<string>): Promise<Set<string>> {
  const found = new Set<string>();
  const onLine = (id: string): boolean => {
    if (sought.delete(id)) found.add(id);
    return sought.size > 0;
  };
  const list = ['rev-list', '--objects', '--no-object-names', '--in-commit-order', '--missing=allow-any'];
  for (const depth of [['--no-walk'], []]) {
    if (sought.size > 0) await git([...list, ...depth, ...SHARED_REFS], { ...call, onLine });
  }
  return found;
}
