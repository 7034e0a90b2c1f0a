// The part of a proof that needs no git: one walk that sets aside every file with a second copy on disk, or no need of one.
import type { Dirent, Stats } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { entryAt, exists, identityOf, linkTargetOf, requireSameVolume } from '../../host/file-system.ts';
import { locateReported } from '../../host/locate.ts';
import { isPlaceholder } from '../../host/reparse-points.ts';
import { childOf, hostSegmentsBelow, type Place, placeOf } from '../../paths/drive-map.ts';
import { type Checkout, readCheckout } from '../../worktree/checkout.ts';
import { afterMove } from '../../worktree/quarantined.ts';
import {
  filesOf,
  type FolderDescriber,
  hasRebuildableMarker,
  hasRebuildableName,
  isLfsHook,
  isRebuildableFolder,
} from '../../worktree/rebuildable.ts';
import { isBareRepository } from '../../worktree/registrations.ts';
import type { Machine } from '../machine.ts';
import { whyUnreadable } from '../search-roots.ts';
import { INVALID_NAME, twinSpotter } from '../walk.ts';
import { compareFiles } from './contents.ts';
import { type IntendedFolder, type Outside, orNothing, type Twin } from './outside.ts';

/** What the files of one folder have in common. */
export interface Setting {
  /** The common dirs whose commits may hold them. */
  repositories: readonly string[];
  /** The innermost checkout that they lie in. */
  checkout?: Checkout;
  /** The git dir that they lie in. */
  gitDir?: string;
  isRebuildable?: boolean;
}

type Surroundings = Pick<Setting, 'checkout' | 'isRebuildable'>;

/** A file or link for which no second copy has been found yet. */
export interface Unproven {
  hostPath: string;
  bytes: number;
  /** An `unread` one must not be opened. */
  type: 'file' | 'link' | 'unread';
  setting: Setting;
}

export interface SearchedTree extends Place {
  intendedPath: string | null;
  disregard?: (hostPath: string) => boolean;
  isThrowaway?: boolean;
  formerHostPath?: string;
}

export interface SearchListener {
  unproven(file: Unproven): void;
  checkout(checkout: Checkout): void;
  unread(hostPath: string, cause: string): void;
  /** Called for each file that is looked at. */
  progress(): void;
}

const THROWN_AWAY = /(^|[/\\])(nul|dev[/\\]null)$/i;
const MAY_NEED_NO_COPY = /^(null?|p(ost|re)-\w+)$/i;

export class TreeSearch {
  readonly #machine: Machine;
  readonly #outside: Outside;
  readonly #surroundings = new Map<string, Surroundings>();

  constructor(machine: Machine, outside: Outside) {
    this.#machine = machine;
    this.#outside = outside;
  }

  /** `hidden` are the checkouts that the walk cannot see, by the host path of their folder. */
  run(tree: SearchedTree, hidden: ReadonlyMap<string, Checkout>, listener: SearchListener): void {
    const machine = this.#machine;
    const outside = this.#outside;
    const { files } = machine;
    const isGarbledTwin = twinSpotter();
    const placeAt = (hostPath: string): Place => childOf(tree, ...(hostSegmentsBelow(tree.hostPath, hostPath) ?? []));

    function visitFile(
      hostPath: string,
      name: string,
      stats: Stats,
      twin: () => Twin | undefined,
      setting: Setting,
    ): void {
      listener.progress();
      if (tree.disregard?.(hostPath)) return;
      const isLink = stats.isSymbolicLink();
      if (!isLink && (stats.size === 0 || !stats.isFile())) return;
      if (!isLink && MAY_NEED_NO_COPY.test(name)) {
        const { path } = placeAt(hostPath);
        if (THROWN_AWAY.test(path) || isLfsHook(path)) return;
      }
      const bytes = isLink ? 0 : stats.size;
      if (isPlaceholder(hostPath, stats)) listener.unproven({ hostPath, bytes, type: 'unread', setting });
      else if (!orNothing(() => isCopy(machine, { hostPath, stats }, twin())))
        listener.unproven({ hostPath, bytes, type: isLink ? 'link' : 'file', setting });
    }

    function repositoriesFor(checkout: Checkout | undefined, intended: IntendedFolder): string[] {
      const parent = checkout?.state === 'repository' ? undefined : outside.repositoryAt(checkout?.commonDir);
      return [...new Set([parent, intended.repository])].filter((commonDir) => commonDir !== undefined);
    }

    function checkoutAt(folder: string, entries: Dirent[], above: Setting): Checkout | undefined {
      if (above.gitDir) return undefined;
      const hasDotGit = entries.some(({ name }) => isDotGit(name));
      const bare = !hasDotGit && entries.some(({ name }) => name === 'objects') && isBareRepository(machine, folder);
      if (!hasDotGit && !bare) return hidden.get(folder);
      const checkout = readCheckout(machine, { ...placeAt(folder), bare }, above.checkout !== undefined);
      return checkout && tree.formerHostPath
        ? afterMove(machine, checkout, tree.formerHostPath, tree.hostPath)
        : checkout;
    }

    function visitFolder(folder: string, dev: number, intended: IntendedFolder, above: Setting): void {
      const entries = files.readdirSync(folder, { withFileTypes: true });
      const hasFile = (name: string): boolean => entries.some((entry) => entry.name === name && entry.isFile());
      const describe: FolderDescriber = () => ({
        name: lastNameOf(placeAt(folder).path),
        names: entries.map(({ name }) => name),
      });
      const checkout = checkoutAt(folder, entries, above);
      if (checkout) listener.checkout(checkout);
      const owner = checkout ?? above.checkout;
      const gitDir = above.gitDir ?? (checkout?.gitDir === folder ? folder : undefined);
      const setting: Setting = {
        repositories: gitDir ? [] : repositoriesFor(owner, intended),
        checkout: owner,
        gitDir,
        isRebuildable: !checkout && !gitDir && (above.isRebuildable || hasRebuildableMarker(hasFile, describe)),
      };

      for (const entry of entries) {
        const { name } = entry;
        const hostPath = folder + sep + name;
        try {
          if (isGarbledTwin(name, hostPath)) throw new Error(INVALID_NAME);
          if (setting.isRebuildable && !entry.isDirectory()) continue;
          if (entry.isSymbolicLink() && hasRebuildableName(name, hasFile)) continue;
          const stats = files.lstatSync(hostPath);
          if (stats.isDirectory()) {
            requireSameVolume(files, hostPath, stats, dev);
            const inner =
              checkout && isDotGit(name)
                ? { ...setting, gitDir: hostPath }
                : { ...setting, isRebuildable: setting.isRebuildable || hasRebuildableName(name, hasFile) };
            visitFolder(hostPath, stats.dev, outside.folderIn(intended, name), inner);
          } else if (hostPath !== checkout?.gitfile) {
            visitFile(hostPath, name, stats, () => outside.twinIn(intended, name), setting);
          }
        } catch (error) {
          listener.unread(hostPath, whyUnreadable(error));
        }
      }
    }

    try {
      const stats = entryAt(files, tree.hostPath);
      if (!stats) return;
      const { folder, name } = tree.intendedPath ? outside.locate(tree.intendedPath) : { folder: {}, name: '' };
      const { checkout, isRebuildable } = this.#surroundingsOf(tree, stats);
      const setting = { repositories: repositoriesFor(checkout, folder), checkout, isRebuildable };
      if (stats.isDirectory()) visitFolder(tree.hostPath, stats.dev, outside.folderIn(folder, name), setting);
      else if (!isRebuildable && !tree.isThrowaway)
        visitFile(tree.hostPath, lastNameOf(tree.path), stats, () => outside.twinIn(folder, name), setting);
    } catch (error) {
      listener.unread(tree.hostPath, whyUnreadable(error));
    }
  }

  /** What follows for a tree from its name and the folders above it. In a quarantine it has another name, and others. */
  #surroundingsOf({ path, hostPath }: Place, stats: Stats): Surroundings {
    const name = lastNameOf(path);
    const original = basename(hostPath) === name ? hostPath : orNothing(() => locateReported(this.#machine, path));
    if (!original) return {};
    const above = dirname(original);
    const isRebuildable = stats.isDirectory() && hasRebuildableName(name, filesOf(this.#machine.files, above));
    return isRebuildable ? { isRebuildable } : this.#inside(above);
  }

  /** Looks only as far up as the litter or the checkout goes: a marker in a home folder says nothing of a project. */
  #inside(folder: string): Surroundings {
    let answer = this.#surroundings.get(folder);
    if (!answer) {
      const { files, drives } = this.#machine;
      if (folder === dirname(folder) || !this.#outside.isLitter(folder)) answer = {};
      else if (exists(files, join(folder, '.git')))
        answer = { checkout: readCheckout(this.#machine, { ...placeOf(drives, folder), bare: false }, false) };
      else answer = isRebuildableFolder(files, folder) ? { isRebuildable: true } : this.#inside(dirname(folder));
      this.#surroundings.set(folder, answer);
    }
    return answer;
  }
}

function lastNameOf(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('\\'), path.lastIndexOf('/')) + 1);
}

function isDotGit(name: string): boolean {
  return name.length === 4 && name.toLowerCase() === '.git';
}

export function isCopy({ files }: Machine, file: Twin, twin: Twin | undefined): boolean {
  if (!twin) return false;
  if (file.stats.ino === twin.stats.ino && identityOf(files, file.hostPath) === identityOf(files, twin.hostPath))
    return false;
  if (file.stats.isSymbolicLink())
    return twin.stats.isSymbolicLink() && linkTargetOf(files, file.hostPath).equals(linkTargetOf(files, twin.hostPath));
  if (!twin.stats.isFile() || isPlaceholder(twin.hostPath, twin.stats)) return false;
  return compareFiles(files, file.hostPath, twin.hostPath, file.stats.size, twin.stats.size) !== 'different';
}
