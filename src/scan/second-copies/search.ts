// The walk of a proof. It passes over every file that has a second copy on disk, or needs none.
import type { Dirent, Stats } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { isDotGit } from '../../host/dot-git.ts';
import { orNothing } from '../../host/errors.ts';
import { entryAt, requireSameVolume } from '../../host/file-system.ts';
import { locateReported } from '../../host/locate.ts';
import { isPlaceholder } from '../../host/reparse-points.ts';
import { childOf, hostSegmentsBelow, type Place } from '../../paths/drive-map.ts';
import { type Checkout, readCheckout } from '../../worktree/checkout.ts';
import { type Exemptions, isLfsHook, type Position, TOP, type Tracked } from '../../worktree/exemptions.ts';
import { afterMove } from '../../worktree/quarantined.ts';
import { isBareRepository } from '../../worktree/registrations.ts';
import type { Machine } from '../machine.ts';
import { whyUnreadable } from '../search-roots.ts';
import { garbledNameSpotter, INVALID_NAME } from '../walk.ts';
import { type Focus, focusOn } from './focus.ts';
import type { IntendedFolder, Outside } from './outside.ts';
import { atTopOfLitter, isAtRoot, type Surroundings, surroundingsFinder } from './surroundings.ts';
import { type Entry, isCopy, leadsTo } from './twins.ts';

/** What the files of one folder have in common. */
export interface Setting {
  /** The common dirs whose commits may hold them. */
  repositories: readonly string[];
  /** The innermost checkout that they lie in. */
  checkout?: Checkout | undefined;
  /** The git dir that they lie in. */
  gitDir?: string | undefined;
}

interface Folder extends Setting, Surroundings {
  /** The folder that it was meant to be. */
  intended: IntendedFolder;
  tracked?: Tracked | undefined;
  /** In a submodule: the git dir of the main checkout's copy of it. */
  mainGitDir?: string | undefined;
  /** Set while only some of its entries are to be read. */
  focus?: Focus | undefined;
}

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
  /** It is output that was meant to be thrown away. */
  isThrowaway?: boolean;
  /** In a quarantine: the host path that it came from. */
  formerHostPath?: string;
  /** Files that the caller knows to be spare. They are not read. */
  disregard?: (hostPath: string) => boolean;
  /** For a worktree in which git saw no edit: the routes of all that is not as its commit has it. Only those are read. */
  suspects?: readonly string[] | undefined;
  /** Hears of each file outside a checkout that needs no second copy, and has no twin either. */
  onExempt?: (hostPath: string) => void;
  /** Hears of each file that equals the one at its intended path. */
  onTwin?: (file: Stats, twin: Stats) => void;
}

export interface SearchListener {
  unproven(file: Unproven): void;
  checkout(checkout: Checkout): void;
  unread(hostPath: string, cause: string): void;
  /** A part of the walk cannot go on until it is told what this git dir tracks. */
  waiting(gitDir: string, resume: (tracked: Tracked) => void): void;
  /** Called for each file that is looked at. */
  progress(): void;
}

const THROWN_AWAY = /(^|[/\\])(nul|dev[/\\]null)$/i;
const MAY_NEED_NO_COPY = /^(null?|p(ost|re)-\w+)$/i;

export class TreeSearch {
  readonly #machine: Machine;
  readonly #outside: Outside;
  readonly #exemptions: Exemptions;
  readonly #inside: (folder: string) => Surroundings | undefined;

  constructor(machine: Machine, outside: Outside, exemptions: Exemptions) {
    this.#machine = machine;
    this.#outside = outside;
    this.#exemptions = exemptions;
    this.#inside = surroundingsFinder(machine, outside, exemptions);
  }

  /** `hidden` are the checkouts that the walk cannot see, by the host path of their folder. */
  run(tree: SearchedTree, hidden: ReadonlyMap<string, Checkout>, listener: SearchListener): void {
    const [machine, outside, exemptions] = [this.#machine, this.#outside, this.#exemptions];
    const { files } = machine;
    const isGarbled = garbledNameSpotter();
    const placeAt = (hostPath: string): Place => childOf(tree, ...(hostSegmentsBelow(tree.hostPath, hostPath) ?? []));
    const formerly = (hostPath: string): string =>
      (tree.formerHostPath ?? tree.hostPath) + hostPath.slice(tree.hostPath.length);
    const topName = lastNameOf(tree.path);
    const original =
      basename(tree.hostPath) === topName ? tree.hostPath : orNothing(() => locateReported(machine, tree.path));
    const surroundings = original ? orNothing(() => this.#inside(dirname(original))) : undefined;

    function reading(hostPath: string, read: () => void): void {
      try {
        read();
      } catch (error) {
        listener.unread(hostPath, whyUnreadable(error));
      }
    }

    // Folders wait here, since a tree may be deeper than the call stack.
    const pending: [hostPath: string, read: () => void][] = [];
    function walk(hostPath: string, read: () => void): void {
      reading(hostPath, read);
      for (let next = pending.pop(); next; next = pending.pop()) reading(...next);
    }

    /** `intendedName` differs from `name` only for the tree itself. */
    function visit(hostPath: string, name: string, stats: Stats, folder: Folder, intendedName = name): void {
      const index = !folder.tracked && !folder.gitDir && indexFor(folder);
      if (index && exemptions.mayCover(folder.position, stats.isDirectory() ? `${name}/` : name)) {
        const resume = (tracked: Tracked): void => visit(hostPath, name, stats, { ...folder, tracked }, intendedName);
        listener.waiting(index, (tracked) => walk(hostPath, () => resume(tracked)));
      } else if (stats.isDirectory())
        pending.push([hostPath, () => visitFolder(hostPath, name, stats.dev, folder, intendedName)]);
      else visitFile({ hostPath, stats }, name, folder, intendedName);
    }

    function needsNoCopy({ hostPath, stats }: Entry, name: string, setting: Folder): boolean {
      const isLink = stats.isSymbolicLink();
      if (!isLink && (stats.size === 0 || !stats.isFile())) return true;
      if (!isLink && MAY_NEED_NO_COPY.test(name)) {
        const { path } = placeAt(hostPath);
        if (THROWN_AWAY.test(path) || isLfsHook(path)) return true;
      }
      return !setting.gitDir && exemptions.covers(setting.position, name, hostPath, stats, setting.tracked);
    }

    function visitFile(file: Entry, name: string, setting: Folder, intendedName: string): void {
      const { hostPath, stats } = file;
      listener.progress();
      if (tree.disregard?.(hostPath)) return;
      const isLink = stats.isSymbolicLink();
      const isExempt = needsNoCopy(file, name, setting);
      if (isExempt && (!tree.onExempt || setting.checkout)) return;
      const isUnread = isPlaceholder(hostPath, stats);
      const twinIn = (folder: IntendedFolder, twinName: string): Entry | undefined =>
        orNothing(() => {
          const twin = isUnread || !(isLink || stats.isFile()) ? undefined : outside.twinIn(folder, twinName);
          if (!twin || isCopy(machine, file, twin)) return twin;
          return isLink && leadsTo(machine, hostPath, formerly(hostPath), twin) ? twin : undefined;
        });
      const twin = twinIn(setting.intended, intendedName);
      if (isExempt) {
        if (!twin) tree.onExempt?.(hostPath);
      } else if (twin) tree.onTwin?.(stats, twin.stats);
      else if (!twinIn(setting.inMain, name)) {
        const type = isUnread ? 'unread' : isLink ? 'link' : 'file';
        listener.unproven({ hostPath, bytes: isLink ? 0 : stats.size, type, setting });
      }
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

    function positionIn(above: Folder, hostPath: string, name: string, entries: Dirent[]): Position {
      const hasFile = (file: string): boolean => entries.some((entry) => entry.name === file && entry.isFile());
      if (hostPath !== tree.hostPath) return exemptions.enter(above.position, hostPath, { name, hasFile });
      const known = { name, hasFile, above: dirname(original ?? hostPath), isShared: isAtRoot(machine, tree) };
      const position = exemptions.enter(above.position, hostPath, known);
      return surroundings ? position : atTopOfLitter(position);
    }

    function visitFolder(hostPath: string, name: string, dev: number, above: Folder, intendedName: string): void {
      const entries = files.readdirSync(hostPath, { withFileTypes: true });
      const checkout = checkoutAt(hostPath, entries, above);
      const intended = outside.folderIn(above.intended, intendedName);
      let folder: Folder;
      if (checkout) {
        listener.checkout(checkout);
        const gitDir = checkout.gitDir === hostPath ? hostPath : undefined;
        const counterparts =
          checkout.state === 'submodule'
            ? { inMain: outside.folderIn(above.inMain, name), mainGitDir: mainGitDirOf(checkout, above) }
            : { inMain: outside.mainCheckoutOf(checkout) };
        folder = completed(outside, { checkout, gitDir, position: TOP, intended, ...counterparts });
        // A commit vouches for nothing while its repository lies in litter.
        if (hostPath === tree.hostPath && tree.suspects && outside.repositoryAt(checkout.commonDir))
          folder.focus = focusOn(hostPath, tree.suspects);
      } else {
        const position = above.gitDir ? TOP : positionIn(above, hostPath, name, entries);
        folder = completed(outside, { ...above, position, intended, inMain: outside.folderIn(above.inMain, name) });
        if (folder.tracked && indexFor(folder) !== indexFor(above)) folder.tracked = undefined;
      }

      for (const entry of entries) {
        const inner = hostPath + sep + entry.name;
        reading(inner, () => {
          if (isGarbled(entry.name, inner)) throw new Error(INVALID_NAME);
          if (inner === checkout?.gitfile) return;
          const within = folder.focus ? narrowed(folder, folder.focus(inner)) : folder;
          if (!within) return;
          const stats = files.lstatSync(inner);
          requireSameVolume(files, inner, stats, dev);
          const isGitDir = checkout && stats.isDirectory() && isDotGit(entry.name);
          visit(inner, entry.name, stats, isGitDir ? { ...folder, gitDir: inner } : within);
        });
      }
    }

    walk(tree.hostPath, () => {
      const stats = entryAt(files, tree.hostPath);
      if (!stats || (tree.isThrowaway && !stats.isDirectory())) return;
      const { folder, name } = tree.intendedPath ? outside.locate(tree.intendedPath) : { folder: {}, name: '' };
      const above = completed(outside, { position: TOP, inMain: {}, ...surroundings, intended: folder });
      visit(tree.hostPath, topName, stats, above, name);
    });
  }
}

const NOTHING_TRACKED: Tracked = new Set();

function narrowed(folder: Folder, extent: ReturnType<Focus>): Folder | undefined {
  if (extent === 'none') return undefined;
  if (extent === 'some') return folder;
  return {
    ...folder,
    focus: undefined,
    tracked: folder.tracked ?? (extent === 'untracked-folder' ? NOTHING_TRACKED : undefined),
  };
}

/** It stays when the main checkout moves, drops or deinitialises the submodule. */
function mainGitDirOf({ gitDir }: Checkout, { checkout: owner, mainGitDir }: Folder): string | undefined {
  const route = gitDir && owner?.gitDir && hostSegmentsBelow(owner.gitDir, gitDir);
  const ownersCopy = mainGitDir ?? owner?.commonDir;
  return route && ownersCopy ? join(ownersCopy, ...route) : undefined;
}

/** Plain files that were meant for a checkout are judged as if they lay in it. */
function completed(outside: Outside, folder: Omit<Folder, 'repositories'>): Folder {
  const { checkout, gitDir, position } = folder;
  const meantFor = folder.intended.checkout;
  // A submodule's own commits go with its worktree, so only those of the main checkout's copy count.
  const commonDir =
    checkout?.state === 'submodule'
      ? (outside.repositoryAt(folder.mainGitDir) ?? folder.inMain.checkout?.commonDir)
      : checkout?.commonDir;
  const parent = checkout?.state === 'repository' ? undefined : outside.repositoryAt(commonDir);
  const repositories = gitDir ? [] : [...new Set([parent, meantFor?.commonDir])].filter((each) => each !== undefined);
  if (checkout || !meantFor) return { ...folder, repositories };
  const within = meantFor.route ? position.within : undefined;
  return { ...folder, repositories, position: { route: meantFor.route, within } };
}

/** The git dir that knows which of a folder's files are tracked. An orphaned worktree has only its parent's. */
function indexFor({ checkout, intended }: Folder): string | undefined {
  return checkout ? (checkout.gitDir ?? checkout.commonDir) : intended.checkout?.gitDir;
}

function lastNameOf(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('\\'), path.lastIndexOf('/')) + 1);
}
