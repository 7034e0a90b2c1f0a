// What the files alone say of a `.git` entry. Nothing here starts a process, so the hooks can use it.
import { basename, dirname, join } from 'node:path';
import { isDotGit } from '../host/dot-git.ts';
import { causeOf, UserError } from '../host/errors.ts';
import { entryAt, exists, type FileReader, namesIn } from '../host/file-system.ts';
import { type Disks, listedAs, matchCase, readingsOf } from '../host/locate.ts';
import { isPlaceholder } from '../host/reparse-points.ts';
import { decodeText } from '../host/text-file.ts';
import { ancestry, type Place, placeOf } from '../paths/drive-map.ts';
import {
  gitfileTarget,
  pointerReadings,
  liveTreeOf,
  lockReasonOf,
  namesTree,
  OWN_LOCK_PREFIX,
  readPointerFile,
  readRegistration,
} from './pointer-files.ts';

export type State =
  | 'registered'
  | 'locked'
  | 'copy'
  | 'orphaned'
  | 'moved'
  | 'parent-unreachable'
  | 'repository'
  | 'submodule'
  | 'stale'
  | 'unknown';

/** Whether its parent has an entry for it that a clean-up must deal with. A locked one is never touched. */
export function needsDeregistering(state: State): boolean {
  return state === 'registered' || state === 'stale';
}

/** A folder that holds a `.git` entry, or that is a bare repository. */
export interface GitFolder extends Place {
  bare: boolean;
  /** What the folder holds, if a walk has measured it. */
  size?: CheckoutSize;
}

export interface CheckoutSize {
  files: number;
  bytes: number;
  modifiedMs: number;
}

export interface Checkout extends Place {
  state: State;
  /** What a person needs to know about the state: the lock's reason, the original of a copy, what went wrong. */
  reason?: string;
  /** Host path of the `.git` file. */
  gitfile?: string;
  /** Host path of this checkout's own git dir: for a linked worktree, the admin dir. */
  gitDir?: string;
  /** Host path of the git dir that it shares with its parent. */
  commonDir?: string;
  /** For an `unknown` one whose git dir and working tree lie apart: the host path of that git dir. */
  separateGitDir?: string;
  size?: CheckoutSize;
  /** For one whose admin dir is parked: the commit that it had checked out. Its branch may have moved on since. */
  parkedHead?: string | null;
  /** For such a one: its branch has been deleted or has moved, and that commit is merged. */
  isFinished?: boolean;
}

type Reading = Omit<Checkout, keyof Place>;

export function readCheckouts(disks: Disks, folders: readonly GitFolder[]): Checkout[] {
  const hostPaths = new Set(folders.map(({ hostPath }) => hostPath));
  return folders.flatMap((folder) => {
    const isNested = ancestry(dirname(folder.hostPath)).some((above) => hostPaths.has(above));
    return readCheckout(disks, folder, isNested) ?? [];
  });
}

/** Undefined if it is no checkout after all. Only one that is nested in another can be its submodule. */
export function readCheckout(disks: Disks, folder: GitFolder, isNested: boolean): Checkout | undefined {
  const { files } = disks;
  const { hostPath, bare, size } = folder;
  let isPlainFiles = false;
  const checkout = orUnknown(folder, () => {
    const dotGit = bare ? hostPath : matchCase(files, hostPath, ['.git']);
    const isFolder = entryAt(files, dotGit)?.isDirectory();
    isPlainFiles = Boolean(isFolder) && holdsOnlyStrayWrites(files, dotGit);
    const reading = isFolder
      ? readGitFolder(disks, hostPath, dotGit)
      : { gitfile: dotGit, ...followGitfile(disks, hostPath, targetOf(disks, dotGit), isNested) };
    if (reading.gitDir) requireOnDisk(files, reading.gitDir);
    return reading;
  });
  return isPlainFiles ? undefined : Object.assign(checkout, size && { size });
}

/** A hook or an exclude file that was written to a phantom path makes a `.git` folder with no repository in it. */
function holdsOnlyStrayWrites(files: FileReader, dotGit: string): boolean {
  const names = namesIn(files, dotGit);
  return names.length > 0 && names.every((name) => /^(hooks|info|config|\w+_EDITMSG)$/i.test(name));
}

/** Git would download a file that a cloud drive holds only online. */
function requireOnDisk(files: FileReader, gitDir: string): void {
  for (const file of ['HEAD', 'index'].map((name) => join(gitDir, name))) {
    const stats = entryAt(files, file);
    if (stats && isPlaceholder(file, stats)) throw new UserError(`its ${basename(file)} is kept only in the cloud`);
  }
}

/** A git dir whose files are checked out somewhere else keeps no record of where, unless `core.worktree` is set. */
function readGitFolder(disks: Disks, tree: string, gitDir: string): Reading {
  const { files } = disks;
  const core = coreSettingsOf(files, gitDir);
  const workTree = /^\s*worktree\s*=\s*"?(.*?)"?\s*$/im.exec(core)?.[1]?.replace(/\\(.)/g, '$1');
  const isSeparate = workTree
    ? !namesTree(files, { readings: pointerReadings(disks, workTree, gitDir) }, tree)
    : parentFolder(gitDir) === gitDir && /^\s*bare\s*=\s*(false|no|off|0)\s*$/im.test(core);
  if (!isSeparate) return { state: 'repository', gitDir, commonDir: gitDir };
  const reason = `it is the separate git dir of ${workTree ?? 'a checkout somewhere else'}`;
  return { state: 'unknown', reason, separateGitDir: gitDir };
}

function coreSettingsOf(files: FileReader, gitDir: string): string {
  const file = join(gitDir, 'config');
  const stats = entryAt(files, file);
  if (!stats?.isFile()) return '';
  if (isPlaceholder(file, stats)) throw new UserError('its config is kept only in the cloud');
  const sections = decodeText(files.readFileSync(file)).split(/^[ \t]*(?=\[)/m);
  return sections.filter((section) => /^\[core\]/i.test(section)).join('\n');
}

export function orUnknown({ path, hostPath }: Place, read: () => Reading): Checkout {
  try {
    return { path, hostPath, ...read() };
  } catch (error) {
    return { path, hostPath, state: 'unknown', reason: causeOf(error) };
  }
}

export function targetOf({ files }: Disks, gitfile: string | undefined): string {
  const text = gitfile && readPointerFile(files, gitfile);
  if (text === undefined) throw new UserError('.git vanished while it was being read');
  return gitfileTarget(text);
}

export function followGitfile(disks: Disks, tree: string, spelling: string, isNested: boolean): Reading {
  const { files } = disks;
  const readings = pointerReadings(disks, spelling, tree);
  const present = readings.filter((reading) => exists(files, reading));
  const adminDirs = present.filter((reading) => exists(files, join(reading, 'commondir')));
  const adminDir =
    adminDirs.find((reading) => namesTree(files, readRegistration(disks, reading), tree)) ?? adminDirs[0];
  if (adminDir) return readWorktree(disks, tree, realGitDir(disks, adminDir));

  if (/[/\\]modules[/\\]/i.test(spelling) && isNested) return { state: 'submodule', gitDir: present[0] };
  if (present[0]) {
    const reason = `it uses the separate git dir ${placeOf(disks.drives, present[0]).path}`;
    return { state: 'unknown', reason, separateGitDir: present[0] };
  }
  const commonDir = readings
    .filter((reading) => basename(dirname(reading)).toLowerCase() === 'worktrees')
    .map((reading) => dirname(dirname(reading)))
    .find((folder) => exists(files, join(folder, 'HEAD')));
  if (commonDir) return { state: 'orphaned', commonDir: realGitDir(disks, commonDir) };
  return { state: 'parent-unreachable', reason: `${spelling} is gone, or on a drive that is not mounted` };
}

/** One spelling for each git dir. On a drive that ignores letter case, Linux's real path keeps the case that it was given. */
export function realGitDir({ files, platform }: Disks, gitDir: string): string {
  const real = files.realpathSync.native(gitDir);
  if (platform !== 'linux' || !exists(files, join(real, 'head'))) return real;
  return real
    .split('/')
    .filter(Boolean)
    .reduce((folder, name) => {
      try {
        return listedAs(files, folder, name);
      } catch {
        // A folder on the way may be one that can be entered but not listed.
        return join(folder, name);
      }
    }, '/');
}

function readWorktree(disks: Disks, tree: string, gitDir: string): Reading {
  const { files } = disks;
  const common = readPointerFile(files, join(gitDir, 'commondir'))?.trimEnd() ?? '';
  const commonDir = readingsOf(disks, common, gitDir).find((reading) => exists(files, reading));
  if (!commonDir)
    return { state: 'parent-unreachable', reason: `${common} is gone, or on a drive that is not mounted` };

  const registration = readRegistration(disks, gitDir);
  if (namesTree(files, registration, tree)) return { gitDir, commonDir, ...unlessLocked(files, gitDir, 'registered') };
  const original = liveTreeOf(files, registration);
  if (original) {
    return { state: 'copy', gitDir, commonDir, reason: `the original is ${placeOf(disks.drives, original).path}` };
  }
  const reason = registration.spelling
    ? `its parent expects it at ${registration.spelling}`
    : 'its back-pointer is missing';
  return { state: 'moved', gitDir, commonDir, reason };
}

export function unlessLocked(files: FileReader, adminDir: string, state: State): Pick<Checkout, 'state' | 'reason'> {
  const reason = lockReasonOf(files, adminDir);
  if (reason === undefined || reason.startsWith(OWN_LOCK_PREFIX)) return { state };
  return { state: 'locked', reason: reason || 'no reason was given' };
}

/** The folder that people call the repository: the main checkout, or the bare repository itself. */
export function parentFolder(commonDir: string): string {
  return isDotGit(basename(commonDir)) ? dirname(commonDir) : commonDir;
}
