// Whether one commit repeats or takes back what another did. Blobs decide where they can, and lines otherwise.
import { type CommitPair, type FileEdit, type Hunk, type Patch, readPatches, type TreeDiff } from '../git/diffs.ts';
import type { Git } from '../host/git.ts';

export type PatchReader = (pair: CommitPair, path: string) => Promise<Patch | undefined>;

/** Everything that is asked for in one turn of the event loop is read by one git. */
export function patchReader(git: Git, gitDir: string): PatchReader {
  let batch: ReturnType<typeof open> | undefined;
  function open(): {
    pairs: Map<string, CommitPair>;
    paths: Set<string>;
    read: Promise<Map<string, Map<string, Patch>>>;
  } {
    const [pairs, paths] = [new Map<string, CommitPair>(), new Set<string>()];
    const read = new Promise((resolve) => setImmediate(resolve)).then(async () => {
      batch = undefined;
      const patches = await readPatches(git, gitDir, [...pairs.values()], paths);
      return new Map([...pairs.keys()].map((key, index) => [key, patches[index] ?? new Map()]));
    });
    return { pairs, paths, read };
  }
  return async (pair, path) => {
    const { pairs, paths, read } = (batch ??= open());
    const key = pair.from + pair.to;
    pairs.set(key, pair);
    paths.add(path);
    return (await read).get(key)?.get(path);
  };
}

export async function all<Member>(
  members: Iterable<Member>,
  test: (member: Member) => Promise<boolean>,
): Promise<boolean> {
  return (await Promise.all(Array.from(members, test))).every(Boolean);
}

export async function those<Member>(
  members: readonly Member[],
  test: (member: Member) => Promise<boolean>,
): Promise<Member[]> {
  const passed = await Promise.all(members.map(test));
  return members.filter((_, index) => passed[index]);
}

export function touchSameFiles(left: TreeDiff, right: TreeDiff): boolean {
  return left.edits.size === right.edits.size && [...left.edits.keys()].every((path) => right.edits.has(path));
}

const modeOf = (side: string): string => side.slice(0, side.indexOf(' '));

/** `copy` leaves the file as `change` did, or changes the same lines at the same place in it. */
export async function repeats(read: PatchReader, change: TreeDiff, copy: TreeDiff, edit: FileEdit): Promise<boolean> {
  const { path, before, after } = edit;
  const copied = copy.edits.get(path);
  if (copied?.after === after) return true;
  if (!copied || copied.before === before) return false;
  if (modeOf(before) !== modeOf(after) && modeOf(after) !== modeOf(copied.after)) return false;

  const [ours, theirs] = await Promise.all([read(change, path), read(copy, path)]);
  if (!ours?.hunks.length || ours.removed !== theirs?.removed || ours.added !== theirs.added) return false;
  const drift = (await read({ from: change.from, to: copy.from }, path))?.hunks ?? [];
  return ours.hunks.every((hunk, index) => isAtSamePlace(hunk, theirs.hunks[index], drift));
}

/** `drift` is what others did to the file between the two. */
function isAtSamePlace({ at, removed, added }: Hunk, copy: Hunk | undefined, drift: readonly Hunk[]): boolean {
  if (copy?.removed !== removed || copy.added !== added) return false;
  const last = drift.findLast((hunk) => hunk.at < at || (hunk.at === at && hunk.removed === 0));
  if (!last) return copy.at === at;
  const gap = at - (last.at + last.removed);
  // Where both added lines at one spot, as in a changelog, either may have come first.
  const slack = last.at === at ? last.added : 0;
  const expected = last.newAt + last.added + gap;
  return gap >= 0 && copy.at <= expected && copy.at >= expected - slack;
}

/** `later` puts the file back as it was before `commit`, or removes just the lines that it added and the reverse. */
export async function takesBack(read: PatchReader, commit: TreeDiff, later: TreeDiff, path: string): Promise<boolean> {
  const [done, undone] = [commit.edits.get(path), later.edits.get(path)];
  if (!done || !undone) return false;
  if (isAbsent(undone.after)) return isAbsent(done.before) && !isMoved(undone, later);
  if (undone.after === done.before) return true;
  if (undone.before === done.after) return false;
  const [first, second] = await Promise.all([read(commit, path), read(later, path)]);
  return Boolean(first?.hunks.length) && first?.added === second?.removed && first?.removed === second?.added;
}

const isAbsent = (side: string): boolean => side.startsWith('000000 ');

function isMoved({ before }: FileEdit, { edits }: TreeDiff): boolean {
  return [...edits.values()].some((other) => isAbsent(other.before) && other.after === before);
}
