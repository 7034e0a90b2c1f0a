// The part of a scan that asks git.
import { addTo, groupBy } from '../collections/maps.ts';
import { UserError } from '../host/errors.ts';
import { exists } from '../host/file-system.ts';
import type { Git } from '../host/git.ts';
import { findTypedPath } from '../host/locate.ts';
import { hostSegmentsBelow, pathBelow, type Place, placeOf } from '../paths/drive-map.ts';
import { readPhantom } from '../paths/phantom.ts';
import { type Checkout, realGitDir } from '../worktree/checkout.ts';
import { classify, type FoundCheckout, type Repository } from '../worktree/classify.ts';
import { lockHolderOf } from '../worktree/pointer-files.ts';
import { enclosingCheckout } from '../worktree/registrations.ts';
import { lastGitActivity } from './activity.ts';
import { blockerFinder } from './blockers.ts';
import { actionFor, type Candidate, type Finding, type Unreadable } from './finding.ts';
import type { Machine } from './machine.ts';
import { partOf } from './parts.ts';
import { findingByName } from './search-roots.ts';
import { readStaleEntries, staleCheckoutsIn, surveyGone } from './stale-entries.ts';
import type { Surveyed } from './survey.ts';
import { lastChangeIn } from './walk.ts';

/** The git dirs that may list stale entries: those met in the litter, and those that hold `folders` or are in `repos`. */
export function knownParents(machine: Machine, litter: Surveyed[], folders: string[], repos: string[]): Set<string> {
  const named = repos.map((typed) => {
    const checkout = enclosingCheckout(machine, findTypedPath(machine, typed, machine.cwd));
    if (checkout?.commonDir ?? checkout?.separateGitDir) return checkout;
    throw new UserError(`--repo ${typed} is not in a git repository`, checkout?.reason);
  });
  const checkouts = [
    ...litter.flatMap((surveyed) => surveyed.checkouts),
    ...folders.map((folder) => checkoutAround(machine, folder, litter)),
    ...named,
  ];
  const gitDirs = new Set(checkouts.flatMap((checkout) => checkout?.commonDir ?? checkout?.separateGitDir ?? []));
  return new Set([...gitDirs].map((gitDir) => realGitDir(machine, gitDir)));
}

/** A scan that found nothing does not fail for having been started in a folder that it may not read. */
function checkoutAround(machine: Machine, folder: string, litter: readonly Surveyed[]): Checkout | undefined {
  try {
    return enclosingCheckout(machine, folder);
  } catch (error) {
    if (litter.length > 0) throw error;
    return undefined;
  }
}

/**
 * Completes each surveyed tree with its stale entries, and with git's word on every checkout. Given `allLitter`, the
 * trees are parts of that, and are to be moved together.
 */
export async function examine(
  machine: Machine,
  git: Git,
  litter: Surveyed[],
  parents: Set<string>,
  allLitter?: Surveyed[],
): Promise<Finding[]> {
  if (litter.length === 0) return [];
  const trees = litter.map(({ candidate }) => candidate);
  const stale = readStaleEntries(machine, parents, litter);
  const found: FoundCheckout[] = [
    ...litter.flatMap(({ candidate, checkouts }) => checkouts.map((checkout) => ({ ...checkout, foundIn: candidate }))),
    ...staleCheckoutsIn(machine, stale.entries, trees),
  ];
  const repositories = await classify({ ...machine, git }, found);
  await addWorktreeFacts(machine, git, repositories);
  await weighOrphans(machine, git, repositories, litter);

  const byTree = groupBy(repositories, ({ foundIn }) => foundIn);
  const blockersOf = blockerFinder(machine, parents, allLitter ?? litter, allLitter ? trees : []);
  return litter.map((surveyed) => {
    const { candidate, tree } = surveyed;
    const own = byTree.get(candidate) ?? [];
    const unreadable: Unreadable[] = [...tree.unreadable, ...stale.unreadable];
    const notes = tree.changed ? ['it changed while it was being read, so something may still be writing to it'] : [];
    const activeMs = own.reduce(
      (last, each) => Math.max(last, lastGitActivity(machine.files, each)),
      lastChangeIn(tree),
    );
    return {
      ...candidate,
      evidence: [...candidate.evidence, ...notes],
      files: tree.files,
      bytes: tree.bytes,
      firstFiles: tree.firstFiles,
      createdAt: new Date(tree.createdMs).toISOString(),
      modifiedAt: new Date(tree.modifiedMs).toISOString(),
      activeAt: new Date(activeMs).toISOString(),
      ignored: tree.ignored,
      repositories: own.toSorted((left, right) => (left.path < right.path ? -1 : 1)),
      unreadable,
      blockers: blockersOf(surveyed, own, unreadable),
      action: actionFor(own, unreadable),
    };
  });
}

/** Whether each linked worktree is merged, and whether whoever locked it is still running. */
async function addWorktreeFacts(machine: Machine, git: Git, repositories: readonly Repository[]): Promise<void> {
  const families = new Map<string, (Repository & { head: string })[]>();
  for (const repository of repositories) {
    const { state, reason = '', gitDir, commonDir, head } = repository;
    if (state === 'locked' && gitDir) repository.lockHolder = lockHolderOf(machine, gitDir, reason);
    if (!commonDir || !head || state === 'repository') continue;
    addTo(families, commonDir, Object.assign(repository, { head }));
  }
  await Promise.all(
    [...families].map(async ([commonDir, family]) => {
      const { mergeStates } = await import('../worktree/merged.ts');
      const answers = await mergeStates({ ...machine, git }, commonDir, family).catch(() => []);
      for (const [index, member] of family.entries()) Object.assign(member, answers[index]);
    }),
  );
}

/** Git has no index to compare an orphaned worktree with, so these are the only files that a scan has to hash. */
async function weighOrphans(
  machine: Machine,
  git: Git,
  repositories: readonly Repository[],
  litter: readonly Surveyed[],
): Promise<void> {
  const orphans = repositories.filter(({ state }) => state === 'orphaned');
  if (orphans.length === 0) return;
  const { proveSpare } = await import('./second-copies/prove.ts');
  const intendedPaths = new Map<Place, string | null>(
    litter.map(({ candidate }) => [candidate, candidate.intendedPath]),
  );
  const subjects = orphans.map(({ path, hostPath, foundIn }) => {
    const intended = intendedPaths.get(foundIn);
    const route = hostSegmentsBelow(foundIn.hostPath, hostPath) ?? [];
    return { path, hostPath, intendedPath: intended ? pathBelow(intended, ...route) : null, repositories: [] };
  });
  for (const [index, { risks, onlyCopies, doubts }] of (await proveSpare({ machine, git }, subjects)).entries()) {
    const orphan = orphans[index];
    if (!orphan) continue;
    const names = onlyCopies.paths.map((path) => path.slice(orphan.path.length + 1).replaceAll('\\', '/'));
    const unknown = doubts.length > 0 && { state: 'unknown', reason: doubts[0] };
    Object.assign(orphan, unknown || { riskCounts: risks, riskNames: risks.untracked ? { untracked: names } : {} });
  }
}

/** One finding for each entry whose path would be litter, had that litter not been deleted by hand. */
export async function examineStaleEntries(
  machine: Machine,
  git: Git,
  parents: Set<string>,
  litter: readonly Surveyed[],
): Promise<Finding[]> {
  const gone = readStaleEntries(machine, parents, litter).entries.flatMap((entry) => {
    const [candidate] = entry.hostPaths.flatMap((hostPath) => goneLitterAt(machine, hostPath) ?? []);
    return candidate ? surveyGone(machine, entry, candidate) : [];
  });
  return (await examine(machine, git, gone, new Set())).map((finding) => ({ ...finding, gone: true }));
}

function goneLitterAt(machine: Machine, hostPath: string): Candidate | undefined {
  const place = placeOf(machine.drives, hostPath);
  const root = findingByName(machine, place);
  if (!root || exists(machine.files, root.hostPath)) return undefined;
  return {
    ...partOf(root, ...(hostSegmentsBelow(root.hostPath, hostPath) ?? [])),
    confidence: readPhantom(place.path) ? 'high' : 'low',
    evidence: [`${root.path} is gone, but a repository still lists a worktree in it`],
  };
}
