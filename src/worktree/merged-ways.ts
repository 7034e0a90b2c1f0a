// The ways in which a branch's changes reach the default branch without its commits.
import { addTo } from '../collections/maps.ts';
import type { TreeDiff } from '../git/diffs.ts';
import { all, type PatchReader, repeats, takesBack, those, touchSameFiles } from './same-change.ts';

export interface BranchHistory {
  /** From where the branch left the default branch to its head. */
  whole: TreeDiff;
  /** Newest first. None if one is a merge, whose own edits are in no other commit. */
  commits: TreeDiff[];
  /** The default branch's commits since then that changed a file, newest first. */
  laterIn: (path: string) => TreeDiff[];
  /** Greater for an older one of those. */
  ageOf: (commit: TreeDiff) => number;
  read: PatchReader;
}

/** The default branch's commits that brought the changes in, each with the files that it answers for. */
type Landings = Map<TreeDiff, string[]>;

type Way = (branch: BranchHistory) => Promise<Landings | undefined> | Landings | undefined;

/** The first that holds gives the name. */
const WAYS = { squash, rebase, 'same-files': sameFiles } satisfies Record<string, Way>;

export type CopiedBy = keyof typeof WAYS;

/** One commit makes the whole branch's change. */
async function squash(branch: BranchHistory): Promise<Landings | undefined> {
  const [copy] = await copiesOf(branch.whole, branch);
  return copy && new Map([[copy, [...copy.edits.keys()]]]);
}

/** Each commit has a copy of its own. */
async function rebase(branch: BranchHistory): Promise<Landings | undefined> {
  if (branch.commits.length < 2) return undefined;
  const landings: Landings = new Map();
  for (const copies of await Promise.all(branch.commits.map((commit) => copiesOf(commit, branch)))) {
    const copy = copies.find((each) => !landings.has(each));
    if (!copy) return undefined;
    landings.set(copy, [...copy.edits.keys()]);
  }
  return landings;
}

/** Every file arrived just as the branch left it, in whichever commits. */
function sameFiles({ whole, laterIn }: BranchHistory): Landings | undefined {
  const landings: Landings = new Map();
  for (const { path, after } of whole.edits.values()) {
    const commit = laterIn(path).find(({ edits }) => edits.get(path)?.after === after);
    if (!commit) return undefined;
    addTo(landings, commit, path);
  }
  return landings.size > 0 ? landings : undefined;
}

/** Newest first, so that a change which was reverted and landed again is judged by its second landing. */
function copiesOf(change: TreeDiff, branch: BranchHistory): Promise<TreeDiff[]> {
  return those(withSameFiles(change, branch), (copy) =>
    all(change.edits.values(), (edit) => repeats(branch.read, change, copy, edit)),
  );
}

function withSameFiles(change: TreeDiff, { laterIn }: BranchHistory): TreeDiff[] {
  const [path] = change.edits.keys();
  return path === undefined ? [] : laterIn(path).filter((other) => touchSameFiles(change, other));
}

/**
 * The commits that revert one of the landings exactly, or that between them take every file back. To take back only
 * some of a commit's files is to build on it, as when a release deletes a changeset.
 */
async function revertsOf(landings: Landings, branch: BranchHistory): Promise<TreeDiff[]> {
  const { laterIn, ageOf, read } = branch;
  const follows = (commit: TreeDiff) => (other: TreeDiff) => ageOf(other) < ageOf(commit) && !landings.has(other);
  const exact = [...landings.keys()].map((commit) =>
    those(withSameFiles(commit, branch).filter(follows(commit)), (other) =>
      all(commit.edits.keys(), (path) => takesBack(read, commit, other, path)),
    ),
  );
  const files = [...landings].flatMap(([commit, paths]) =>
    paths.map((path) => ({ commit, path, later: laterIn(path).filter(follows(commit)) })),
  );
  const byFile = files.every(({ later }) => later.length > 0)
    ? files.map(({ commit, path, later }) => those(later, (other) => takesBack(read, commit, other, path)))
    : [];
  const [ofCommits, ofFiles] = await Promise.all([Promise.all(exact), Promise.all(byFile)]);
  return [...ofCommits, ...(ofFiles.every((found) => found.length > 0) ? ofFiles : [])].flat();
}

/** False if the changes never landed, or were reverted after they last did. */
export async function copiedBy(branch: BranchHistory): Promise<CopiedBy | false> {
  const found = await Promise.all(
    (Object.entries(WAYS) as [CopiedBy, Way][]).map(async ([name, way]) => {
      const landings = await way(branch);
      return landings ? [{ name, landings, reverts: await revertsOf(landings, branch) }] : [];
    }),
  );
  const ways = found.flat();
  const newest = (commits: Iterable<TreeDiff>): number => Math.min(...Array.from(commits, branch.ageOf));
  const lastRevert = newest(ways.flatMap(({ reverts }) => reverts));
  return (
    ways.find(({ landings, reverts }) => reverts.length === 0 && newest(landings.keys()) < lastRevert)?.name ?? false
  );
}
