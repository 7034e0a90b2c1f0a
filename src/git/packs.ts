// Copies objects between a repository and a folder outside it, which is laid out like its `objects`.
import { delimiter, join } from 'node:path';
import type { Git } from '../host/git.ts';
import { asLines, inGitDir } from './calls.ts';

/** A git that also finds objects in these folders. It passes over one that does not exist. */
export function withObjectsFrom(git: Git, folders: readonly string[]): Git {
  // A path in quotes may hold the delimiter.
  const list = folders.map((folder) => `"${folder.replace(/["\\]/g, '\\$&')}"`).join(delimiter);
  return (args, call) => git(args, { ...call, env: { ...call.env, GIT_ALTERNATE_OBJECT_DIRECTORIES: list } });
}

/** Its progress shows that git has not hung. */
const PACK = ['pack-objects', '--non-empty', '--delta-base-offset', '--all-progress'];
const DURABLE_PACKS = ['core.fsync=pack,pack-metadata'];

/** Writes what `revisions` select into a folder, and nothing into the repository. */
export async function packInto(
  git: Git,
  commonDir: string,
  revisions: readonly string[],
  folder: string,
): Promise<void> {
  const args = [...PACK, '--revs', '--missing=allow-promisor', join(folder, 'pack', 'pack')];
  await withObjectsFrom(git, [join(commonDir, 'objects')])(args, {
    ...inGitDir(commonDir),
    config: DURABLE_PACKS,
    // Git writes its drafts among its objects, and a rename does not cross volumes.
    env: { GIT_OBJECT_DIRECTORY: folder },
    input: asLines(revisions),
  });
}

/** Adds these objects to the repository as one pack. `git` must be one that finds them. */
export async function adoptObjects(git: Git, commonDir: string, ids: readonly string[]): Promise<void> {
  const call = { ...inGitDir(commonDir), config: DURABLE_PACKS, input: asLines(ids) };
  await git([...PACK, join(commonDir, 'objects', 'pack', 'pack')], call);
}
