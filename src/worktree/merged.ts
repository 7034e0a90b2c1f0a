// Is a worktree's work in the default branch? Answered for all of a repository's worktrees at once, writing nothing.
import { join } from 'node:path';
import { addTo } from '../collections/maps.ts';
import { type CommitPair, readChanges, readPatchIds, type TreeDiff } from '../git/diffs.ts';
import { ancestorsIn, type CommitGraph, readGraph } from '../git/history.ts';
import { listRefs } from '../git/refs.ts';
import { exists } from '../host/file-system.ts';
import type { Git } from '../host/git.ts';
import type { GitHost } from './private-refs.ts';

export interface CheckedOut {
  head: string;
  branch: string | null;
}

/** How far back the default branch is searched for a squashed or rebased copy. */
const MAX_COMMITS_SEARCHED = 10_000;

/** One answer for each position. Null means that git cannot say. */
export async function areMerged(
  { files, git }: GitHost,
  commonDir: string,
  positions: readonly CheckedOut[],
): Promise<(boolean | null)[]> {
  const targets = await defaultBranches(git, commonDir);
  const isShallow = exists(files, join(commonDir, 'shallow'));
  const answers = new Map<CheckedOut, boolean | null>();
  // A worktree that has the default branch checked out is measured against its other copies only.
  const ownTarget = ({ branch }: CheckedOut): string | undefined =>
    targets.has(`refs/heads/${branch}`) ? `refs/heads/${branch}` : undefined;
  for (const own of new Set(positions.map(ownTarget))) {
    const group = positions.filter((position) => ownTarget(position) === own);
    const tips = [...targets].flatMap(([name, id]) => (name === own ? [] : id));
    const heads = group.map(({ head }) => head);
    const merged = tips.length > 0 ? await mergedHeads(git, commonDir, heads, tips, isShallow) : undefined;
    for (const position of group) answers.set(position, merged?.get(position.head) ?? null);
  }
  return positions.map((position) => answers.get(position) ?? null);
}

/** The branch that a remote's HEAD names, or else `main` or `master`, or else the main checkout's: here and on each remote. */
async function defaultBranches(git: Git, commonDir: string): Promise<Map<string, string>> {
  const refs = await listRefs(git, commonDir, ['refs/heads', 'refs/remotes']);
  const branchOf = (name: string): string => name.replace(/^refs\/(heads|remotes\/[^/]+)\//, '');
  const choices = [
    refs.flatMap(({ name, target }) => (target && branchOf(name) === 'HEAD' ? branchOf(target) : [])),
    ['main', 'master'],
    refs.flatMap(({ name, isCurrent }) => (isCurrent ? branchOf(name) : [])),
  ];
  const matches = choices.map((branches) => refs.filter(({ name }) => branches.includes(branchOf(name))));
  return new Map(matches.find((found) => found.length > 0)?.map(({ name, id }) => [name, id]));
}

/** The commits that a head has and the default branch lacks. */
interface Branch {
  head: string;
  commits: string[];
  /** The commits of the default branch that they start from. */
  forks: string[];
}

async function mergedHeads(
  git: Git,
  commonDir: string,
  heads: readonly string[],
  tips: readonly string[],
  isShallow: boolean,
): Promise<Map<string, boolean | null>> {
  const unmerged = await readGraph(git, commonDir, [...heads, ...tips.map((id) => `^${id}`)]);
  const answers = new Map<string, boolean | null>();
  const branches: Branch[] = [];
  for (const head of new Set(heads)) {
    const commits = [...ancestorsIn(unmerged, [head])];
    const forks = commits.flatMap((id) => unmerged.get(id) ?? []).filter((id) => !unmerged.has(id));
    if (forks.length > 0) branches.push({ head, commits, forks });
    else answers.set(head, commits.length === 0 || (isShallow ? null : false));
  }
  // A partial clone may lack what is compared. The answers so far stand.
  if (branches.length > 0) await findCopies(git, commonDir, unmerged, branches, tips, answers).catch(() => {});
  return answers;
}

/** The default branch, newest first, back to where the oldest of the branches left it. */
async function readRecent(
  git: Git,
  commonDir: string,
  branches: Branch[],
  tips: readonly string[],
): Promise<CommitGraph> {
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

function indexBy(
  changes: readonly TreeDiff[],
  keysOf: (change: TreeDiff) => readonly string[],
): Map<string, TreeDiff[]> {
  const index = new Map<string, TreeDiff[]>();
  for (const change of changes) {
    for (const key of keysOf(change)) addTo(index, key, change);
  }
  return index;
}

/** Looks for each branch's changes among the commits that the default branch has gained since it left. */
async function findCopies(
  git: Git,
  commonDir: string,
  unmerged: CommitGraph,
  branches: Branch[],
  tips: readonly string[],
  answers: Map<string, boolean | null>,
): Promise<void> {
  const recent = await readRecent(git, commonDir, branches, tips);
  const ages = new Map([...recent.keys()].map((id, age) => [id, age]));
  const based = branches.flatMap((branch) => {
    const [base] = branch.forks.filter((id) => ages.has(id)).sort((a, b) => (ages.get(a) ?? 0) - (ages.get(b) ?? 0));
    return base ? { ...branch, whole: { from: base, to: branch.head } } : [];
  });
  const [wholes, own, landed] = await Promise.all([
    readChanges(
      git,
      commonDir,
      based.map(({ whole }) => whole),
    ),
    readChanges(git, commonDir, commitPairsIn(unmerged)),
    readChanges(git, commonDir, commitPairsIn(recent)),
  ]);
  const ownByCommit = new Map(own.map((change) => [change.to, change]));
  const byResult = indexBy(landed, ({ results }) => results);
  const byPaths = indexBy(landed, ({ paths }) => [paths]);

  /** A way in which a branch may have been merged: each of these changes has the same patch as one of its candidates. */
  const claims: { head: string; pairs: { change: TreeDiff; candidates: TreeDiff[] }[] }[] = [];
  for (const [index, { head, commits }] of based.entries()) {
    const whole = wholes[index];
    if (!whole) continue;
    let before: Set<string> | undefined;
    const isLater = ({ to }: TreeDiff): boolean => !(before ??= ancestorsIn(recent, [whole.from])).has(to);
    // Every file as the branch left it, in one commit or in several.
    const hasLanded = whole.results.length > 0 && whole.results.every((result) => byResult.get(result)?.some(isLater));
    answers.set(head, hasLanded);
    if (hasLanded) continue;

    const rebased = commits.flatMap((id) => ownByCommit.get(id) ?? []).filter(({ paths }) => paths);
    // A merge's own edits are in none of the other commits.
    const ways = commits.every((id) => ownByCommit.has(id)) ? [[whole], rebased] : [[whole]];
    for (const changes of ways) {
      const pairs = changes.map((change) => ({ change, candidates: byPaths.get(change.paths)?.filter(isLater) ?? [] }));
      if (pairs.length === 0 || pairs.some(({ change, candidates }) => !change.paths || candidates.length === 0))
        continue;
      claims.push({ head, pairs });
      answers.set(head, null);
    }
  }

  const compared = claims.flatMap(({ pairs }) => pairs.flatMap(({ change, candidates }) => [change, ...candidates]));
  const patchIds = await readPatchIds(git, commonDir, [...new Set(compared)]);
  for (const { head, pairs } of claims) {
    const isSame = pairs.every(({ change, candidates }) =>
      candidates.some((other) => patchIds.get(other) === patchIds.get(change)),
    );
    answers.set(head, answers.get(head) || isSame);
  }
}
