import { groupBy } from '../collections/maps.ts';
import type { Git, GitCall } from '../host/git.ts';
import { asLines, inGitDir, recordsOf } from './calls.ts';
import { SHARED_REFS } from './refs.ts';

const LIST_OBJECTS = ['rev-list', '--objects', '--no-object-names'];

/** A replacement could show history that the real refs do not keep. */
export function unreplaced(gitDir: string): GitCall {
  return { ...inGitDir(gitDir), config: ['core.useReplaceRefs=false'] };
}

export async function hasObjects(git: Git, gitDir: string, ids: readonly string[]): Promise<boolean> {
  if (ids.length === 0) return true;
  if ((await resolveObjects(git, gitDir, ids)).includes(undefined)) return false;
  const blobs = await storedBlobs(git, gitDir, new Set(ids));
  return (await intactBlobs(git, gitDir, blobs)).size === blobs.size;
}

/** The size of each of the ids that names a blob in the repository. Only the start of each is read. */
export async function storedBlobs(git: Git, gitDir: string, ids: ReadonlySet<string>): Promise<Map<string, number>> {
  const blobs = new Map<string, number>();
  if (ids.size === 0) return blobs;
  await git(['cat-file', '--buffer', '--batch-check=%(objecttype) %(objectname) %(objectsize)'], {
    ...unreplaced(gitDir),
    input: asLines(ids),
    onLine(line) {
      const [type, id = '', size] = line.split(' ');
      if (type === 'blob') blobs.set(id, Number(size));
    },
  });
  return blobs;
}

/** Every object in the repository, whether or not anything leads to it. */
export async function storedObjects(git: Git, gitDir: string): Promise<Set<string>> {
  const ids = new Set<string>();
  const args = ['cat-file', '--batch-all-objects', '--unordered', '--batch-check=%(objectname)'];
  await git(args, { ...unreplaced(gitDir), onLine: (id) => void ids.add(id) });
  return ids;
}

/** Git says nothing until it has read them all, and must not be taken to hang. */
const BYTES_VERIFIED_AT_ONCE = 256 * 1024 * 1024;

/** Those of the blobs, given with their sizes, whose whole content is there and matches their id. */
export async function intactBlobs(git: Git, gitDir: string, blobs: Iterable<[string, number]>): Promise<Set<string>> {
  let total = 0;
  const batches = groupBy(blobs, ([, size]) => Math.floor((total += size) / BYTES_VERIFIED_AT_ONCE));
  const intact = new Set<string>();
  for (const batch of batches.values()) {
    await git([...LIST_OBJECTS, '--verify-objects', '--ignore-missing', '--stdin'], {
      ...unreplaced(gitDir),
      input: asLines(batch.map(([id]) => id)),
      onLine: (id) => void intact.add(id),
    });
  }
  return intact;
}

/** Those that a shared ref leads to. Looks in each ref's newest commit before any history, and stops once it has all. */
export async function reachableObjects(git: Git, gitDir: string, ids: ReadonlySet<string>): Promise<Set<string>> {
  const found = new Set<string>();
  const onLine = (id: string): boolean => {
    if (ids.has(id)) found.add(id);
    return found.size < ids.size;
  };
  const list = [...LIST_OBJECTS, '--in-commit-order', '--missing=allow-any'];
  for (const depth of [['--no-walk'], []]) {
    if (found.size < ids.size) await git([...list, ...depth, ...SHARED_REFS], { ...unreplaced(gitDir), onLine });
  }
  return found;
}

/** The id of each name, or undefined where the repository has no such object. */
export async function resolveObjects(
  git: Git,
  gitDir: string,
  names: readonly string[],
): Promise<(string | undefined)[]> {
  const output = await git(['cat-file', '--batch-check=%(objectname)'], {
    ...unreplaced(gitDir),
    input: asLines(names),
  });
  return recordsOf(output).map((line) => (line.includes(' ') ? undefined : line));
}

/** What the index names, its resolved conflicts included. With `beyond`, less what that tree holds. */
export async function indexedObjects(git: Git, gitDir: string, beyond?: string): Promise<string[]> {
  const options = ['--single-worktree', '--indexed-objects', '--missing=allow-any', '--ignore-missing'];
  return recordsOf(
    await git([...LIST_OBJECTS, ...options, ...(beyond ? [`^${beyond}`] : []), '--'], unreplaced(gitDir)),
  );
}

/** Every tree and blob of a commit. */
export async function objectsOfCommit(git: Git, gitDir: string, commit: string): Promise<Set<string>> {
  const args = [...LIST_OBJECTS, '--no-walk', '--missing=allow-any', commit, '--'];
  return new Set(recordsOf(await git(args, unreplaced(gitDir))));
}

/** What the roots lead to and no shared ref does. Where any of it is missing, git fails with exit code 128. */
export async function objectsBeyondRefs(git: Git, call: GitCall, roots: readonly string[]): Promise<string[]> {
  const args = [...LIST_OBJECTS, '--missing=allow-promisor', '--stdin', '--not', ...SHARED_REFS];
  return recordsOf(await git(args, { ...call, input: asLines(roots) }));
}

/** The text of the commits, trees and small blobs that `revisions` select. */
export async function smallObjects(
  git: Git,
  gitDir: string,
  revisions: readonly string[],
  maxBytes: number,
): Promise<string> {
  const options = [
    '--missing=allow-any',
    `--filter=blob:limit=${maxBytes + 1}`,
    '--filter-provided-objects',
    '--stdin',
  ];
  const ids = await git([...LIST_OBJECTS, ...options], { ...unreplaced(gitDir), input: asLines(revisions) });
  return ids && git(['cat-file', '--batch'], { ...unreplaced(gitDir), input: ids });
}
