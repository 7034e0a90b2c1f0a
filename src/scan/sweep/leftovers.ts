// What a failed `git worktree remove` leaves. Git drops the entry even when it could not delete the tree, and the
// gitfile is among the first things to go, so such a folder has to be told from a person's own by what it holds.
import { basename, dirname, join } from 'node:path';
import { remembering } from '../../collections/maps.ts';
import { compareFiles } from '../../git/file-contents.ts';
import { listRefs } from '../../git/refs.ts';
import { orNothing } from '../../host/errors.ts';
import {
  entryAt,
  exists,
  type FileReader,
  localFileAt,
  leadsElsewhere,
  namesIn,
  unlessMissing,
} from '../../host/file-system.ts';
import { placeOf } from '../../paths/drive-map.ts';
import { sameName } from '../../paths/windows-path.ts';
import { type Checkout, parentFolder, readCheckout } from '../../worktree/checkout.ts';
import { namesTree } from '../../worktree/pointer-files.ts';
import { registrationsOf } from '../../worktree/registrations.ts';
import type { LeftoverKind } from '../finding.ts';
import type { Machine } from '../machine.ts';
import type { Scanner } from '../scan.ts';
import { holdsNoFile } from '../walk.ts';
import { ownerOfNest, sharedNestTest } from './nests.ts';
import { searchForCheckouts } from './search.ts';

export interface Leftover {
  hostPath: string;
  kind: LeftoverKind;
  /** Of the repository that it was a worktree of. An empty folder may not show that. */
  commonDir: string | undefined;
}

export interface Repositories {
  /** The common dirs that the user named. */
  named: readonly string[];
  /** Those that a folder in a shared nest may belong to. Asked for only when there is such a folder. */
  known: () => Promise<readonly string[]>;
}

const PACKAGES = 'node_modules';
const MOST_ENTRIES_COMPARED = 200;
const MOST_NEIGHBOURS = 3;
const LARGEST_COMPARED = 1024 * 1024;

export function checkoutAt(machine: Machine, hostPath: string): Checkout | undefined {
  if (!orNothing(() => exists(machine.files, join(hostPath, '.git')))) return undefined;
  return readCheckout(machine, { ...placeOf(machine.drives, hostPath), bare: false }, false);
}

/** The function throws if the folder cannot be read. */
export function leftoverFinder(
  scanner: Scanner,
  repositories: Repositories,
): (hostPath: string) => Promise<Leftover | undefined> {
  const { machine, git } = scanner;
  const { files } = machine;
  const isSharedNest = sharedNestTest(machine);
  const checkoutsIn = remembering((folder) =>
    namesIn(files, folder).flatMap((name) => checkoutAt(machine, join(folder, name)) ?? []),
  );
  const namesFor = remembering(async (commonDir) => {
    const refs = await listRefs(git, commonDir, ['refs/heads']).catch(() => []);
    return folderNamesFor(
      nameOf(commonDir),
      refs.map(({ name }) => name.slice('refs/heads/'.length)),
    );
  });

  async function nestOwners(hostPath: string): Promise<string[] | undefined> {
    const folder = dirname(hostPath);
    const owner = ownerOfNest(folder);
    const commonDir = owner && checkoutAt(machine, owner)?.commonDir;
    if (commonDir) return [commonDir];
    if (!isSharedNest(folder) && !isSharedNest(dirname(folder))) return undefined;
    const names = [basename(hostPath), basename(folder)];
    return (await repositories.known()).filter((each) => names.some((name) => sameName(name, nameOf(each))));
  }

  return async (hostPath) => {
    const stats = entryAt(files, hostPath);
    if (!stats?.isDirectory() || leadsElsewhere(files, hostPath, stats)) return undefined;
    if (exists(files, join(hostPath, '.git'))) {
      const own = checkoutAt(machine, hostPath);
      return own?.state === 'orphaned' ? { hostPath, kind: 'forgotten', commonDir: own.commonDir } : undefined;
    }
    const folder = dirname(hostPath);
    if (exists(files, join(folder, '.git'))) return undefined;

    const owners = await nestOwners(hostPath);
    const beside = checkoutsIn(folder);
    const neighbours = beside.filter(({ state }) => state !== 'repository');
    const suspects = new Set([
      ...(owners ?? []),
      ...neighbours.flatMap(({ commonDir }) => commonDir ?? []),
      ...repositories.named,
    ]);
    if (!owners && suspects.size === 0) return undefined;
    // While its repository lists it, it is that entry's folder.
    const isListed = (commonDir: string): boolean =>
      registrationsOf(machine, commonDir).some((entry) => namesTree(files, entry, hostPath));
    const isEmpty = holdsNoFile(files, { path: hostPath, hostPath });
    const confirmed = (commonDir: string | undefined): Leftover | undefined =>
      [...suspects].some(isListed) || searchForCheckouts(scanner, [hostPath]).folders.length > 0
        ? undefined
        : { hostPath, kind: isEmpty ? 'empty' : 'no-gitfile', commonDir };
    if (owners && isEmpty) return confirmed(owners[0]);

    for (const commonDir of suspects) {
      const family = neighbours.filter((each) => each.commonDir === commonDir).slice(0, MOST_NEIGHBOURS);
      const models = [parentFolder(commonDir), ...family.map((each) => each.hostPath)];
      const isPlaced = owners !== undefined || (await namesFor(commonDir)).has(basename(hostPath).toLowerCase());
      // With no branch of its name, the same files are more likely a copy that someone made, above all among projects.
      const isAmongWorktrees = beside.length === neighbours.length;
      const mayBeOne =
        isPlaced ||
        (!isEmpty && isAmongWorktrees && stoppedAtPackages(files, hostPath) && fits(files, hostPath, models));
      if (mayBeOne && (isEmpty || resembles(files, hostPath, models))) return confirmed(commonDir);
    }
    return undefined;
  };
}

function nameOf(commonDir: string): string {
  return basename(parentFolder(commonDir)).replace(/\.git$/i, '');
}

/** What people and tools call the worktree of a branch, in lower case: `fix/login` gives `login` and `app-fix-login`. */
function folderNamesFor(repository: string, branches: readonly string[]): Set<string> {
  const stems = branches
    .filter((branch) => !/^(main|master)$/.test(branch))
    .flatMap((branch) => [branch.replaceAll('/', '-'), branch.slice(branch.lastIndexOf('/') + 1)]);
  const prefixes = ['', `${repository}-`, `${repository}.`, `${repository}_`];
  return new Set(stems.flatMap((stem) => prefixes.map((prefix) => (prefix + stem).toLowerCase())));
}

/** Git deletes in the listed order, dot files first on Windows, until it meets a file in use: most often a package's. */
function stoppedAtPackages(files: FileReader, tree: string): boolean {
  const names = namesIn(files, tree);
  return names.includes(PACKAGES) && !names.some((name) => name.startsWith('.'));
}

/** Whether it has no name at its top that the repository's checkouts lack. */
function fits(files: FileReader, tree: string, models: readonly string[]): boolean {
  return namesIn(files, tree).every(
    (name) => name === PACKAGES || models.some((model) => exists(files, join(model, name))),
  );
}

/** Whether one of its first files is the same as in a checkout. Packages, which hold the files that lock, count too. */
function resembles(files: FileReader, tree: string, models: readonly string[]): boolean {
  const routes = namesIn(files, tree);
  if (routes.includes(PACKAGES) && fits(files, tree, models)) return true;
  const isComparable = (hostPath: string): boolean => {
    const size = orNothing(() => localFileAt(files, hostPath))?.size ?? 0;
    return size > 0 && size <= LARGEST_COMPARED;
  };
  for (const [index, route] of routes.entries()) {
    if (index === MOST_ENTRIES_COMPARED) break;
    const own = join(tree, route);
    const isSame = (twin: string): boolean => isComparable(twin) && compareFiles(files, own, twin) !== 'different';
    if (isComparable(own) && models.some((model) => isSame(join(model, route)))) return true;
    if (route === PACKAGES || !unlessMissing(() => files.lstatSync(own))?.isDirectory()) continue;
    routes.push(
      ...namesIn(files, own)
        .slice(0, MOST_ENTRIES_COMPARED)
        .map((name) => join(route, name)),
    );
  }
  return false;
}
