// Linked worktrees and their leftovers, wherever they are, each examined as if it were a finding.
import { basename, dirname } from 'node:path';
import { ignorePolicy } from '../config/ignore.ts';
import { causeOf, orNothing, UserError } from '../host/errors.ts';
import { entryAt, exists, identityOf } from '../host/file-system.ts';
import { foldersHolding, listedAs, missingPathError, readingsOf } from '../host/locate.ts';
import { ancestry, type Place, placeOf } from '../paths/drive-map.ts';
import { letterOf } from '../paths/windows-path.ts';
import { parentFolder, readCheckouts } from '../worktree/checkout.ts';
import { liveTreeOf, readRegistration } from '../worktree/pointer-files.ts';
import { enclosingCheckout, type StaleEntry, staleEntryOf } from '../worktree/registrations.ts';
import { examine, knownParents } from './examine.ts';
import type { Candidate, Finding } from './finding.ts';
import type { Machine } from './machine.ts';
import type { Scanner, Scope } from './scan.ts';
import { readStaleEntries, surveyGone } from './stale-entries.ts';
import type { Surveyed } from './survey.ts';
import {
  findWorktrees,
  type FoundWorktrees,
  namedLeftoverFinder,
  unreadableAt,
  type WorktreePlaces,
} from './sweep/find.ts';
import type { Leftover } from './sweep/leftovers.ts';
import { sharedNestTest } from './sweep/nests.ts';
import type { Coverage } from './sweep/search.ts';
import { walkTree } from './walk.ts';

/** The largest comes first. */
export async function examineWorktreesIn(
  scanner: Scanner,
  scope: Scope,
  places: WorktreePlaces,
): Promise<Coverage & Pick<FoundWorktrees, 'meant'> & { findings: Finding[] }> {
  const { machine } = scanner;
  const { parents, entries, strays, leftovers, ...coverage } = await findWorktrees(scanner, scope, places);
  // The system can list its processes while git is asked.
  if (entries.length > 0) void scanner.findHolders?.();
  const walk = worktreeWalker(scanner);
  const attempt = (hostPath: string, survey: () => Surveyed): Surveyed[] => {
    try {
      return [survey()];
    } catch (error) {
      coverage.unreadable.push(unreadableAt(machine, hostPath, error));
      return [];
    }
  };
  const trees = [
    ...entries.flatMap((entry) => attempt(entry.adminDir, () => surveyEntry(machine, entry, walk))),
    ...strays.flatMap((hostPath) => attempt(hostPath, () => walk(hostPath))),
    ...leftovers.flatMap((leftover) => attempt(leftover.hostPath, () => walk(leftover.hostPath, leftover))),
  ];
  // A repository with an entry that cannot be read would block the worktrees of every other.
  const readable = [...parents].filter((each) => readStaleEntries(machine, [each], []).unreadable.length === 0);
  const wanted = trees.filter(({ candidate }) => scope.letters?.includes(letterOf(candidate.path)) ?? true);
  const findings = await examineTrees(scanner, wanted, new Set(readable));
  findings.sort((left, right) => right.bytes - left.bytes || left.path.localeCompare(right.path, 'en', BY_NUMBER));
  return { ...coverage, findings };
}

const BY_NUMBER = { numeric: true };

type Walk = (hostPath: string, leftover?: Leftover) => Surveyed;

function surveyEntry(machine: Machine, { commonDir, adminDir }: Omit<StaleEntry, 'hostPaths'>, walk: Walk): Surveyed {
  const { files, drives } = machine;
  const unknown = ({ path, hostPath }: Place, reason: string): Surveyed => ({
    ...surveyGone(machine, { adminDir, commonDir, hostPaths: [] }, candidateAt({ path, hostPath })),
    checkouts: [{ path, hostPath, state: 'unknown', reason, commonDir }],
  });

  let spelled = placeOf(drives, adminDir);
  try {
    const registration = readRegistration(machine, adminDir);
    const { spelling, readings } = registration;
    if (spelling) spelled = readings[0] ? placeOf(drives, readings[0]) : { path: spelling, hostPath: spelling };
    const tree = liveTreeOf(files, registration);
    if (tree) {
      const surveyed = walk(entryAt(files, tree)?.isSymbolicLink() ? files.realpathSync.native(tree) : tree);
      const own = surveyed.checkouts.find(({ hostPath }) => hostPath === surveyed.candidate.hostPath);
      if (own?.gitDir === adminDir) return surveyed;
      const reason = (own?.state === 'unknown' && own.reason) || surveyed.tree.unreadable[0]?.reason;
      return {
        ...surveyed,
        checkouts: unknown(surveyed.candidate, reason ?? 'another checkout has taken its place').checkouts,
      };
    }
    const stale = staleEntryOf(machine, commonDir, registration);
    if (stale?.hostPaths[0]) return surveyStale(machine, stale, stale.hostPaths[0], walk);
    return unknown(spelled, stale ? 'its drive or system cannot be seen from here' : 'its back-pointer is missing');
  } catch (error) {
    return unknown(spelled, `it could not be read: ${causeOf(error)}`);
  }
}

function surveyStale(machine: Machine, entry: StaleEntry, hostPath: string, walk: Walk): Surveyed {
  if (exists(machine.files, hostPath)) return walk(hostPath);
  return surveyGone(machine, entry, candidateAt(placeOf(machine.drives, hostPath)));
}

function candidateAt({ path, hostPath }: Place): Candidate {
  return { path, hostPath, kind: 'worktree', confidence: 'high', evidence: [], intendedPath: null };
}

/** Unlike litter, a worktree that the config ignores is still measured. It is only kept from being moved. */
function worktreeWalker({ machine, keepGoing }: Scanner): Walk {
  const { files } = machine;
  const ignored = ignorePolicy(machine);
  const holdingCwd = foldersHolding(files, machine.cwd);
  const isSharedNest = sharedNestTest(machine);
  return (hostPath, leftover) => {
    const candidate = {
      ...candidateAt(placeOf(machine.drives, hostPath)),
      // The folder that an agent made to hold one worktree goes with it, or it would be the next leftover.
      ownsParent: isSharedNest(dirname(dirname(hostPath))),
      ...(leftover && leftoverFacts(machine, leftover)),
    };
    const isIgnored = ignored.covers(hostPath);
    const tree = walkTree(files, candidate, { keepGoing, ...(!isIgnored && { ignored }) });
    if (isIgnored) tree.ignored.push(candidate.path);
    const checkouts = readCheckouts(machine, tree.gitFolders);
    return { candidate, tree, children: [], checkouts, holdsCwd: holdingCwd.has(identityOf(files, hostPath)) };
  };
}

/** With no gitfile to follow, a proof learns of the repository through the intended path. */
function leftoverFacts({ drives }: Machine, { kind, commonDir }: Leftover): Partial<Candidate> {
  const parent = commonDir ? placeOf(drives, parentFolder(commonDir)).path : null;
  return { leftover: { kind, parent }, intendedPath: kind === 'no-gitfile' ? parent : null };
}

async function examineTrees({ machine, git }: Scanner, trees: Surveyed[], parents: Set<string>): Promise<Finding[]> {
  const findings = await examine(machine, git, trees, parents);
  return findings.map((finding) => (exists(machine.files, finding.hostPath) ? finding : { ...finding, gone: true }));
}

/** What a user named: linked worktrees, their leftovers, and stale entries of the known repositories. */
export async function examineNamedWorktrees(
  scanner: Scanner,
  scope: Scope,
  typedPaths: readonly string[],
): Promise<Finding[]> {
  const { machine } = scanner;
  const { files } = machine;
  const walk = worktreeWalker(scanner);
  const findStale = staleFinder(scanner, knownParents(machine, [], [machine.cwd], scope.repos ?? []), walk);
  const leftoverAt = namedLeftoverFinder(scanner, scope);

  async function survey(typed: string): Promise<Surveyed> {
    const stale = findStale(typed);
    if (stale) return stale;
    const found = typed && readingsOf(machine, typed, machine.cwd).find((reading) => exists(files, reading));
    if (!found) throw missingPathError(typed, STALE_HINT);
    if (entryAt(files, found)?.isSymbolicLink())
      throw new UserError(`${typed} is a link, and links are never followed`);
    // Windows finds a name in any case, but an undo must bring it back in its own.
    const hostPath = listedAs(files, dirname(found), basename(found));
    const leftover = await leftoverAt(hostPath);
    if (!leftover) requireLinkedWorktree(machine, typed, found);
    return walk(hostPath, leftover);
  }
  const named = await Promise.all(typedPaths.map(survey));
  const byPath = new Map(named.map((surveyed) => [surveyed.candidate.hostPath, surveyed]));
  const outermost = [...byPath.values()].filter(
    ({ candidate }) =>
      !ancestry(dirname(candidate.hostPath)).some((above) => byPath.has(above) && exists(files, above)),
  );
  return examineTrees(scanner, outermost, knownParents(machine, outermost, [machine.cwd], scope.repos ?? []));
}

/** Whether a folder is the top of a linked worktree, or a leftover of one. */
export async function isWorktreeAt(scanner: Scanner, scope: Scope, hostPath: string): Promise<boolean> {
  const own = orNothing(() => enclosingCheckout(scanner.machine, hostPath));
  if (own?.hostPath === hostPath) return own.state !== 'repository' && own.separateGitDir === undefined;
  return (await namedLeftoverFinder(scanner, scope)(hostPath)) !== undefined;
}

function requireLinkedWorktree(machine: Machine, typed: string, hostPath: string): void {
  const checkout = enclosingCheckout(machine, hostPath);
  if (!checkout) throw new UserError(`${typed} is not a git worktree`, LIST_HINT);
  const { state, separateGitDir } = checkout;
  const isMain = state === 'repository' || separateGitDir !== undefined;
  if (checkout.hostPath !== hostPath) {
    const { path } = placeOf(machine.drives, checkout.hostPath);
    if (isMain) throw new UserError(`${typed} is not a linked worktree`, LIST_HINT);
    throw new UserError(
      `${typed} is part of the worktree ${path}`,
      'A worktree moves whole: name that folder instead.',
    );
  }
  if (isMain) throw new UserError(`${typed} is a main checkout, not a linked worktree`, LIST_HINT);
}

const LIST_HINT = 'drive-litter worktrees lists the linked worktrees of a repository.';
const STALE_HINT = 'If git still lists it as a worktree, run this in its repository, or name that with --repo.';

function staleFinder({ machine }: Scanner, parents: Set<string>, walk: Walk): (typed: string) => Surveyed | undefined {
  const { entries } = readStaleEntries(machine, parents, []);
  const byPath = new Map(
    entries.flatMap((entry) =>
      entry.hostPaths.map((hostPath) => [hostPath.toLowerCase(), { entry, hostPath }] as const),
    ),
  );
  return (typed) => {
    const [found] = readingsOf(machine, typed, machine.cwd).flatMap(
      (reading) => byPath.get(reading.toLowerCase()) ?? [],
    );
    return found && surveyStale(machine, found.entry, found.hostPath, walk);
  };
}

/** The stale entry at a typed path that does not exist, if one of the known repositories lists it. */
export async function findStaleEntry(
  scanner: Scanner,
  { repos = [] }: Scope,
  typed: string,
  parents = knownParents(scanner.machine, [], [scanner.machine.cwd], repos),
): Promise<Finding | undefined> {
  const stale = staleFinder(scanner, parents, worktreeWalker(scanner))(typed);
  return stale && (await examineTrees(scanner, [stale], parents))[0];
}
