// The world outside the litter: the only place where a second copy counts.
import type { Stats } from 'node:fs';
import { basename, dirname, join, parse, sep } from 'node:path';
import { isDotGit } from '../../host/dot-git.ts';
import { orNothing } from '../../host/errors.ts';
import { entryAt, identityOf } from '../../host/file-system.ts';
import { Listing } from '../../host/listing.ts';
import { hostSegmentsBelow, isOnDrive, placeOf } from '../../paths/drive-map.ts';
import { letterOf, segmentsOf } from '../../paths/windows-path.ts';
import { objectFoldersOf } from '../../worktree/alternates.ts';
import { type Checkout, parentFolder, readCheckouts } from '../../worktree/checkout.ts';
import { isBareRepository } from '../../worktree/registrations.ts';
import { QUARANTINE_FOLDER } from '../finding.ts';
import type { ProjectJudge } from '../kinds/detector.ts';
import { projectJudge } from '../kinds/index.ts';
import type { Machine } from '../machine.ts';
import { searchRoots } from '../search-roots.ts';
import type { Entry } from './twins.ts';

/** The folder that another was meant to be. */
export interface IntendedFolder {
  /** Undefined where it is missing, is a link, lies beyond one or lies in litter. */
  hostPath?: string;
  /** The checkout that holds it, or would hold it, with the route from its top. */
  checkout?: { gitDir: string; commonDir: string; route: string } | undefined;
  /** Read when a name is first not found as it is spelled. */
  listing?: Listing;
}

export class Outside {
  readonly #machine: Machine;
  readonly #projectLitter: ProjectJudge;
  readonly #litter = new Set<string | undefined>();
  /** Spares most twins the second call that an exact identity takes. */
  readonly #litterInodes = new Set<number>();
  readonly #foldersInLitter = new Map<string, boolean>();
  readonly #intendedFolders = new Map<string, IntendedFolder>();
  readonly #repositories = new Map<string, string | undefined>();

  /** `leaving` are host paths that count as litter, wherever they are. */
  constructor(machine: Machine, leaving: readonly string[]) {
    this.#machine = machine;
    this.#projectLitter = projectJudge(machine, placeOf(machine.drives, machine.cwd));
    for (const { hostPath } of searchRoots(machine, machine.mounted).candidates) this.#addLitter(hostPath);
    for (const hostPath of leaving) if (!this.isLitter(dirname(hostPath))) this.#addLitter(hostPath);
    this.#foldersInLitter.clear();
  }

  #addLitter(hostPath: string): void {
    const stats = orNothing(() => entryAt(this.#machine.files, hostPath));
    if (!stats) return;
    this.#litterInodes.add(stats.ino);
    this.#litter.add(identityOf(this.#machine.files, hostPath));
  }

  #isTopOfLitter(hostPath: string, name: string, stats: Stats): boolean {
    if (stats.isDirectory() && name.toLowerCase() === QUARANTINE_FOLDER) return true;
    return this.#litterInodes.has(stats.ino) && this.#litter.has(identityOf(this.#machine.files, hostPath));
  }

  /** Whether a folder really lies in litter or a quarantine. So does one of which that cannot be told. */
  isLitter(folder: string): boolean {
    let answer = this.#foldersInLitter.get(folder);
    if (answer === undefined) {
      answer = orNothing(() => {
        const { files } = this.#machine;
        const real = files.realpathSync.native(folder);
        const above = dirname(real);
        return (
          this.#isTopOfLitter(real, basename(real), files.lstatSync(real)) || (above !== real && this.isLitter(above))
        );
      });
      answer ??= true;
      this.#foldersInLitter.set(folder, answer);
    }
    return answer;
  }

  /** The real path of a common dir, unless it or a repository that it borrows from is in litter. */
  repositoryAt(commonDir: string | undefined): string | undefined {
    if (commonDir === undefined) return undefined;
    if (!this.#repositories.has(commonDir)) {
      const usable = orNothing(() => {
        const folders = [commonDir, ...objectFoldersOf(this.#machine, commonDir)];
        if (folders.some((folder) => this.isLitter(folder))) return undefined;
        return this.#machine.files.realpathSync.native(commonDir);
      });
      this.#repositories.set(commonDir, usable);
    }
    return this.#repositories.get(commonDir);
  }

  /** For an intended path as reports spell it: the folder above it, and its name there. */
  locate(intendedPath: string): { folder: IntendedFolder; name: string } {
    const isWindowsPath = isOnDrive({ path: intendedPath });
    const root = isWindowsPath
      ? this.#machine.drives.find(({ letter }) => letter === letterOf(intendedPath))?.hostRoot
      : parse(intendedPath).root;
    if (!root) return { folder: {}, name: '' };
    const names = isWindowsPath ? segmentsOf(intendedPath) : (hostSegmentsBelow(root, intendedPath) ?? []);
    const name = names.pop();
    // A drive's root is its own `.`.
    return { folder: this.#folderBelow(root, names), name: name ?? '.' };
  }

  #folderBelow(root: string, names: readonly string[]): IntendedFolder {
    const key = [root, ...names].join('\0');
    let folder = this.#intendedFolders.get(key);
    if (!folder) {
      const name = names.at(-1);
      if (name !== undefined) folder = this.folderIn(this.#folderBelow(root, names.slice(0, -1)), name);
      else folder = this.isLitter(root) ? {} : this.#enter(root, undefined);
      this.#intendedFolders.set(key, folder);
    }
    return folder;
  }

  folderIn(parent: IntendedFolder, name: string): IntendedFolder {
    if (name === '.') return parent;
    const twin = this.twinIn(parent, name);
    const checkout = parent.checkout && { ...parent.checkout, route: `${parent.checkout.route}${name}/` };
    return twin?.stats.isDirectory() ? this.#enter(twin.hostPath, checkout) : { checkout };
  }

  /** A linked worktree's files may have twins in the main checkout, as a copied `.env` has. */
  mainCheckoutOf({ state, commonDir }: Checkout): IntendedFolder {
    if (state === 'repository' || !commonDir || parentFolder(commonDir) === commonDir) return {};
    const { folder, name } = this.locate(placeOf(this.#machine.drives, parentFolder(commonDir)).path);
    return this.folderIn(folder, name);
  }

  #enter(hostPath: string, above: IntendedFolder['checkout']): IntendedFolder {
    const hasDotGit = orNothing(() => entryAt(this.#machine.files, join(hostPath, '.git')));
    // It is where a bare repository's leftover belongs. A checkout's own `.git` would pass for one.
    const bare =
      !hasDotGit &&
      !isDotGit(basename(hostPath)) &&
      orNothing(() => isBareRepository(this.#machine, hostPath)) === true;
    if (!hasDotGit && !bare) return { hostPath, checkout: above };
    const [checkout] = readCheckouts(this.#machine, [{ path: hostPath, hostPath, bare }]);
    const commonDir = this.repositoryAt(checkout?.commonDir ?? checkout?.separateGitDir);
    if (!commonDir) return { hostPath };
    return { hostPath, checkout: { gitDir: checkout?.gitDir ?? commonDir, commonDir, route: '' } };
  }

  /** It exists outside the litter, and was reached through no link. */
  twinIn(folder: IntendedFolder, name: string): Entry | undefined {
    const { hostPath: above } = folder;
    if (above === undefined) return undefined;
    const { files, drives } = this.#machine;
    const at = (listed: string | undefined): Entry | undefined => {
      if (listed === undefined) return undefined;
      const hostPath = above.endsWith(sep) ? above + listed : above + sep + listed;
      const stats = entryAt(files, hostPath);
      if (!stats || this.#isTopOfLitter(hostPath, listed, stats)) return undefined;
      const entry = { name: listed, isDirectory: () => stats.isDirectory() };
      return this.#projectLitter(entry, () => placeOf(drives, above))?.confidence === 'high'
        ? undefined
        : { hostPath, stats };
    };
    return orNothing(() => {
      // No listing shows Windows' short names, such as RUNNER~1.
      if (folder.listing?.spellingsOf(name).length === 0 && !name.includes('~')) return undefined;
      return at(name) ?? at((folder.listing ??= new Listing(files, above)).spellingsOf(name)[0]);
    });
  }
}
