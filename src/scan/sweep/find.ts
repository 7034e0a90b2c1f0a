// Which worktrees a command means, going by files alone: those of some repositories, of some folders or of the machine.
import { dirname, join } from 'node:path';
import { listVolumes } from '../../host/drive-details.ts';
import { orNothing, UserError } from '../../host/errors.ts';
import { exists, namesIn } from '../../host/file-system.ts';
import { findTypedPath } from '../../host/locate.ts';
import { hostPathHolds, type Place, placeOf } from '../../paths/drive-map.ts';
import { PathSet } from '../../paths/path-set.ts';
import { type Checkout, parentFolder, readCheckout, realGitDir } from '../../worktree/checkout.ts';
import { readRegistration } from '../../worktree/pointer-files.ts';
import { adminDirsOf } from '../../worktree/registrations.ts';
import { knownParents } from '../examine.ts';
import { QUARANTINE_FOLDER, type Unreadable } from '../finding.ts';
import type { Machine } from '../machine.ts';
import { drivesIn, type Scanner, type Scope } from '../scan.ts';
import { whyUnreadable } from '../search-roots.ts';
import { checkoutAt, type Leftover, leftoverFinder } from './leftovers.ts';
import { nestsOf, sharedNests } from './nests.ts';
import { type Coverage, machineRoots, searchForCheckouts } from './search.ts';

/** With neither, those of the current repository, and outside one those of the machine. */
export interface WorktreePlaces {
  /** As the user typed them. */
  folders?: readonly string[] | undefined;
  all?: boolean | undefined;
}

export interface FoundWorktrees extends Coverage {
  /** What the places came to: the folders that were named, and whether the machine was searched. */
  meant: { folders: Place[]; all: boolean };
  /** The common dirs of every repository that was met. */
  parents: Set<string>;
  entries: { commonDir: string; adminDir: string }[];
  /** Host paths of the trees that no entry leads to: moved without git, or with their repository out of reach. */
  strays: string[];
  leftovers: Leftover[];
}

export async function findWorktrees(
  scanner: Scanner,
  { letters, repos = [] }: Scope,
  { folders = [], all = false }: WorktreePlaces,
): Promise<FoundWorktrees> {
  const { machine } = scanner;
  if (letters) drivesIn(machine, { letters });
  const asked = knownParents(machine, [], all || folders.length + repos.length > 0 ? [] : [machine.cwd], repos);
  const isEverywhere = all || folders.length + asked.size === 0;
  const tops = folders.map((typed) => findFolder(machine, typed));
  const { checkouts, ...coverage } = await searchPlaces(scanner, tops, isEverywhere, letters);
  const isInside = (hostPath: string): boolean => isEverywhere || tops.some((top) => hostPathHolds(top, hostPath));
  const met = [...new Set(checkouts.flatMap(commonDirOf))];
  const real = (commonDir: string): string => orNothing(() => realGitDir(machine, commonDir)) ?? commonDir;
  const meant = new Set([...asked, ...met.filter(isInside).map(real)]);
  const isMeant = (commonDir: string | undefined): boolean =>
    commonDir !== undefined && (meant.has(commonDir) || isInside(commonDir));
  const attempt = <Result>(hostPath: string, read: () => Result[]): Result[] => {
    try {
      return read();
    } catch (error) {
      coverage.unreadable.push(unreadableAt(machine, hostPath, error));
      return [];
    }
  };

  const parents = new Set([...asked, ...met.map(real)]);
  const strays = checkouts.filter(({ state }) => state === 'moved' || state === 'parent-unreachable');
  const ofStrays = new Set(strays.map(({ gitDir }) => gitDir));
  const ofTrees = new Set(checkouts.flatMap(({ state, gitDir }) => (state === 'copy' ? [] : (gitDir ?? []))));
  const listed = [...parents].flatMap((commonDir) =>
    attempt(join(commonDir, 'worktrees'), () => adminDirsOf(machine, commonDir)).flatMap((adminDir) => {
      const trees = orNothing(() => readRegistration(machine, adminDir).readings) ?? [];
      const isWanted = isMeant(commonDir) || ofTrees.has(adminDir) || trees.some(isInside);
      return isWanted && !ofStrays.has(adminDir) ? { commonDir, adminDir, trees } : [];
    }),
  );
  const entries = listed.filter(
    ({ adminDir, trees }) => ofTrees.has(adminDir) || !belongsToOriginal(machine, adminDir, trees, parents),
  );

  const forgotten = checkouts.filter(({ state }) => state === 'orphaned').map(({ hostPath }) => hostPath);
  const subfoldersOf = (folder: string): string[] =>
    attempt(folder, () => namesIn(machine.files, folder))
      .filter((name) => name !== QUARANTINE_FOLDER)
      .map((name) => join(folder, name));
  // A nest that is out of the search's way is still looked in, but one that cannot be read is no gap in it.
  const groups = sharedNests(machine).flatMap((nest) => {
    const real = orNothing(() => machine.files.realpathSync.native(nest));
    return real && orNothing(() => machine.files.readdirSync(real)) ? subfoldersOf(real) : [];
  });
  const holders = new Set([
    ...[...parents].flatMap((commonDir) => nestsOf(parentFolder(commonDir))),
    ...[...entries.flatMap(({ trees }) => trees), ...forgotten].map((tree) => dirname(tree)),
    ...groups,
  ]);
  const isPlainFolder = (folder: string): boolean =>
    orNothing(() => machine.files.lstatSync(folder).isDirectory()) ?? false;
  const suspects = new Set([...forgotten, ...groups, ...[...holders].filter(isPlainFolder).flatMap(subfoldersOf)]);
  const leftoverAt = leftoverFinder(scanner, { named: [], known: () => Promise.resolve([...parents]) });
  const leftovers = new Map<string, Leftover>();
  const live = new PathSet(checkouts.flatMap(({ state, hostPath }) => (state === 'orphaned' ? [] : hostPath)));
  for (const hostPath of suspects) {
    if (live.hasAtOrBelow(hostPath)) continue;
    // The search has said what it could not read. A neighbour that it never meant to enter is no worktree of ours.
    const leftover = await leftoverAt(hostPath).catch(() => undefined);
    const isWanted = leftover && (isInside(hostPath) || isMeant(leftover.commonDir));
    if (isWanted && !leftovers.has(dirname(hostPath))) leftovers.set(hostPath, leftover);
  }
  return {
    ...coverage,
    meant: { folders: tops.map((top) => placeOf(machine.drives, top)), all: isEverywhere },
    parents,
    entries,
    strays: strays.map(({ hostPath }) => hostPath),
    leftovers: [...leftovers.values()],
  };
}

/** For paths that a user named. The machine is searched only to learn whose a folder in a shared nest is. */
export function namedLeftoverFinder(
  scanner: Scanner,
  { repos = [] }: Scope,
): (hostPath: string) => Promise<Leftover | undefined> {
  let known: Promise<string[]> | undefined;
  return leftoverFinder(scanner, {
    named: [...knownParents(scanner.machine, [], [], repos)],
    known: () => (known ??= searchPlaces(scanner, [], true).then(({ checkouts }) => checkouts.flatMap(commonDirOf))),
  });
}

async function searchPlaces(
  scanner: Scanner,
  folders: readonly string[],
  isEverywhere: boolean,
  letters?: readonly string[],
): Promise<Coverage & { checkouts: Checkout[] }> {
  const { machine } = scanner;
  const volumes = isEverywhere && machine.mounted.length > 0 ? await listVolumes() : [];
  const more = isEverywhere ? machineRoots(machine, volumes, letters) : { roots: [], notSearched: [], unreadable: [] };
  const search = searchForCheckouts(scanner, [...folders, ...more.roots]);
  const checkouts = search.folders.flatMap((hostPath) => readIfOfInterest(machine, hostPath) ?? []);
  const unknown = checkouts.flatMap(({ path, state, reason = '', separateGitDir }) =>
    state === 'unknown' && !separateGitDir ? { path, reason } : [],
  );
  return {
    checkouts,
    searched: search.searched,
    notSearched: [...more.notSearched, ...search.notSearched],
    unreadable: [...more.unreadable, ...search.unreadable, ...unknown],
  };
}

/** A repository that lists no worktree is known by its place alone, so nothing in it is opened or downloaded. */
function readIfOfInterest(machine: Machine, hostPath: string): Checkout | undefined {
  const { files, drives } = machine;
  const place = placeOf(drives, hostPath);
  const dotGit = join(hostPath, '.git');
  const stats = orNothing(() => files.lstatSync(dotGit));
  if (!stats) return readCheckout(machine, { ...place, bare: exists(files, join(hostPath, 'HEAD')) }, false);
  if (stats.isDirectory() && orNothing(() => exists(files, join(dotGit, 'worktrees'))) === false)
    return { ...place, state: 'repository', gitDir: dotGit, commonDir: dotGit };
  // A submodule is no worktree, but may have some. Tools such as uv plant an empty `.git` to stop git's search.
  return stats.size > 0 || !stats.isFile() ? readCheckout(machine, { ...place, bare: false }, true) : undefined;
}

function commonDirOf({ state, gitDir, commonDir, separateGitDir }: Checkout): string[] {
  const found = state === 'submodule' ? gitDir : (commonDir ?? separateGitDir);
  return found ? [found] : [];
}

/** A backup of a repository lists the worktrees of its original. */
function belongsToOriginal(machine: Machine, adminDir: string, trees: string[], parents: Set<string>): boolean {
  return trees.some((tree) => {
    const { state, gitDir, commonDir = '' } = checkoutAt(machine, tree) ?? {};
    return (state === 'registered' || state === 'locked') && gitDir !== adminDir && parents.has(commonDir);
  });
}

function findFolder(machine: Machine, typed: string): string {
  const hostPath = findTypedPath(machine, typed, machine.cwd);
  if (!machine.files.statSync(hostPath).isDirectory()) throw new UserError(`${typed} is not a folder`);
  return machine.files.realpathSync.native(hostPath);
}

export function unreadableAt({ drives }: Machine, hostPath: string, error: unknown): Unreadable {
  return { path: placeOf(drives, hostPath).path, reason: whyUnreadable(error) };
}
