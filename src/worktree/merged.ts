// Is a worktree's work in the default branch? Answered for all of a repository's worktrees at once, writing nothing.
import { join } from 'node:path';
import { addTo, groupBy } from '../collections/maps.ts';
import { type CommitPair, readChanges, type TreeDiff } from '../git/diffs.ts';
import { ancestorsIn, type CommitGraph, readGraph } from '../git/history.ts';
import { exists } from '../host/file-system.ts';
import { type Git, GitError } from '../host/git.ts';
import { sameName } from '../paths/windows-path.ts';
import { defaultBranchOf } from './default-branch.ts';
import { type BranchHistory, type CopiedBy, copiedBy } from './merged-ways.ts';
import type { GitHost } from './private-refs.ts';
import { patchReader } from './same-change.ts';

/** The names are published. `ancestor` means that the default branch contains the very commit. */
export type MergedBy = 'ancestor' | CopiedBy;

export interface MergeState {
  /** Null when git cannot say. */
  merged: boolean | null;
  mergedBy: MergedBy | null;
  isDefaultBranch: boolean;
}

interface CheckedOut {
  head: string;
  branch: string | null;
}

/** By head. One of which git cannot say has no entry. */
type Answers = Map<string, MergedBy | false>;

/** How far back the default branch is searched for a squashed or rebased copy. */
const MAX_COMMITS_SEARCHED = 10_000;

/** One answer for each position. */
export async function mergeStates(
  host: GitHost,
  commonDir: string,
  positions: readonly CheckedOut[],
): Promise<MergeState[]> {
  const { names, refs } = await defaultBranchOf(host.git, commonDir);
  // A worktree that has the default branch checked out is measured against its other copies only.
  const ownRef = ({ branch }: CheckedOut): string => {
    const name = names.find((each) => sameName(each, branch ?? ''));
    return name ? `refs/heads/${name}` : '';
  };
  const answers = new Map<string, Answers>();
  for (const [own, group] of groupBy(positions, ownRef)) {
    const tips = refs.flatMap(({ name, id }) => (name === own ? [] : id));
    if (tips.length > 0) answers.set(own, await judge(host, commonDir, new Set(group.map(({ head }) => head)), tips));
  }
  return positions.map((position) => {
    const answer = answers.get(ownRef(position))?.get(position.head);
    return {
      merged: answer === undefined ? null : answer !== false,
      mergedBy: answer || null,
      isDefaultBranch: ownRef(position) !== '',
    };
  });
}

/** Each is compared as a branch of its own, so a long line of them costs its square. */
const MAX_DRAFTS = 500;

/**
 * A rebase or a new message leaves the old commits in the reflog. These are the `strays` that no head leads to, and whose
 * changes are merged into the default branch or a head that is no stray. Where git cannot say, there are none.
 */
export async function redoneCommits(
  host: GitHost,
  commonDir: string,
  strays: CommitGraph,
  heads: readonly string[],
): Promise<Set<string>> {
  const current = ancestorsIn(strays, heads);
  const drafts = [...strays.keys()].filter((id) => !current.has(id)).slice(0, MAX_DRAFTS);
  if (drafts.length === 0) return new Set();
  try {
    const { refs } = await defaultBranchOf(host.git, commonDir);
    const tips = [...refs.map(({ id }) => id), ...heads.filter((id) => !strays.has(id))];
    const answers = await judge(host, commonDir, new Set(drafts), tips);
    return new Set(drafts.filter((id) => answers.get(id)));
  } catch (error) {
    if (error instanceof GitError) return new Set();
    throw error;
  }
}

/** The commits that a head has and the default branch lacks, newest first. */
interface Branch {
  head: string;
  commits: string[];
  /** The commits of the default branch that they start from. */
  forks: string[];
}

async function judge(
  { files, git }: GitHost,
  commonDir: string,
  heads: ReadonlySet<string>,
  tips: readonly string[],
): Promise<Answers> {
  const unmerged = await readGraph(git, commonDir, [...heads, ...tips.map((id) => `^${id}`)]);
  const answers: Answers = new Map();
  const branches: Branch[] = [];
  for (const head of heads) {
    const commits = [...ancestorsIn(unmerged, [head])];
    const forks = commits.flatMap((id) => unmerged.get(id) ?? []).filter((id) => !unmerged.has(id));
    if (commits.length === 0) answers.set(head, 'ancestor');
    else if (forks.length > 0) branches.push({ head, commits, forks });
    else if (!exists(files, join(commonDir, 'shallow'))) answers.set(head, false);
  }
  if (branches.length === 0) return answers;

  // A partial clone may lack what is compared, and then git cannot say.
  const comparisons = await compare(git, commonDir, unmerged, branches, tips).catch(() => []);
  await Promise.allSettled(comparisons.map(async (each) => answers.set(each.whole.to, await copiedBy(each))));
  return answers;
}

/** The default branch, newest first, back to where the oldest of the branches left it. */
function readRecent(git: Git, commonDir: string, branches: Branch[], tips: readonly string[]): Promise<CommitGraph> {
  let waiting = branches;
  const allForks = new Set(branches.flatMap(({ forks }) => forks));
  return readGraph(git, commonDir, tips, (id, count) => {
    if (allForks.has(id)) waiting = waiting.filter(({ forks }) => !forks.includes(id));
    return waiting.length > 0 && count < MAX_COMMITS_SEARCHED;
  });
}

function commitPairsIn(graph: CommitGraph): CommitPair[] {
  return [...graph].flatMap(([to, [from, other]]) => (from && !other ? { from, to } : []));
}

/** Sets each branch's changes beside those that the default branch has gained since it left. */
async function compare(
  git: Git,
  commonDir: string,
  unmerged: CommitGraph,
  branches: Branch[],
  tips: readonly string[],
): Promise<BranchHistory[]> {
  const recent = await readRecent(git, commonDir, branches, tips);
  const ages = new Map([...recent.keys()].map((id, age) => [id, age]));
  const ageOf = (id: string): number => ages.get(id) ?? 0;
  const based = branches.flatMap(({ head, commits, forks }) => {
    const [base] = forks.filter((id) => ages.has(id)).sort((left, right) => ageOf(left) - ageOf(right));
    return base ? { from: base, to: head, commits } : [];
  });
  const changes = await readChanges(git, commonDir, [...based, ...commitPairsIn(unmerged), ...commitPairsIn(recent)]);
  const byCommit = new Map(changes.slice(based.length).map((change) => [change.to, change]));
  const byPath = new Map<string, TreeDiff[]>();
  for (const change of byCommit.values()) {
    if (recent.has(change.to)) for (const path of change.edits.keys()) addTo(byPath, path, change);
  }

  const read = patchReader(git, commonDir);
  return based.map(({ from, commits }, index): BranchHistory => {
    let earlier: Set<string> | undefined;
    const own = commits.flatMap((id) => byCommit.get(id) ?? []);
    return {
      whole: changes[index] as TreeDiff,
      commits: own.length === commits.length ? own.filter(({ edits }) => edits.size > 0) : [],
      laterIn: (path) => byPath.get(path)?.filter(({ to }) => !(earlier ??= ancestorsIn(recent, [from])).has(to)) ?? [],
      ageOf: ({ to }) => ageOf(to),
      read,
    };
  });
}
