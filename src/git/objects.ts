import type { Git, GitCall } from '../host/git.ts';
import { asLines, inGitDir } from './calls.ts';
import { SHARED_REFS } from './refs.ts';

/** A replacement could show history that the real refs do not keep. */
export function unreplaced(gitDir: string): GitCall {
  return { ...inGitDir(gitDir), config: ['core.useReplaceRefs=false'] };
}

export async function hasObjects(git: Git, gitDir: string, ids: readonly string[]): Promise<boolean> {
  if (ids.length === 0) return true;
  return !/ missing$/m.test(await git(['cat-file', '--batch-check'], { ...inGitDir(gitDir), input: asLines(ids) }));
}

/** Those of the ids that name a blob in the repository. */
export async function storedBlobs(git: Git, gitDir: string, ids: ReadonlySet<string>): Promise<Set<string>> {
  const blobs = new Set<string>();
  if (ids.size === 0) return blobs;
  await git(['cat-file', '--buffer', '--batch-check=%(objecttype) %(objectname)'], {
    ...unreplaced(gitDir),
    input: asLines(ids),
    onLine(line) {
      if (line.startsWith('blob ')) blobs.add(line.slice('blob '.length));
    },
  });
  return blobs;
}

/** Those that a shared ref leads to. Looks in each ref's newest commit before any history, and stops once it has all. */
export async function reachableObjects(git: Git, gitDir: string, ids: ReadonlySet<string>): Promise<Set<string>> {
  const found = new Set<string>();
  const onLine = (id: string): boolean => {
    if (ids.has(id)) found.add(id);
    return found.size < ids.size;
  };
  const list = ['rev-list', '--objects', '--no-object-names', '--in-commit-order', '--missing=allow-any'];
  for (const depth of [['--no-walk'], []]) {
    if (found.size < ids.size) await git([...list, ...depth, ...SHARED_REFS], { ...unreplaced(gitDir), onLine });
  }
  return found;
}
