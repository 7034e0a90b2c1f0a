// What the files alone say of a `.git` entry. Nothing here starts a process, so the hooks can use it.
import { basename, dirname, join } from 'node:path';
import { causeOf, UserError } from '../host/errors.ts';
import { entryAt, exists, type FileReader } from '../host/file-system.ts';
import { type Disks, matchCase, readingsOf } from '../host/locate.ts';
import { ancestry, type Place, placeOf } from '../paths/drive-map.ts';
import {
  gitfileTarget,
  linkReadings,
  liveTreeOf,
  lockReasonOf,
  namesTree,
  OWN_LOCK_PREFIX,
  readLinkFile,
  readRegistration,
} from './link-files.ts';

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
  /** For one whose admin dir is parked: the commit that it had checked out. Its branch may have moved on since. */
  parkedHead?: string | null;
}

type Reading = Omit<Checkout, keyof Place>;

export function readCheckouts(disks: Disks, folders: readonly GitFolder[]): Checkout[] {
  const hostPaths = new Set(folders.map(({ hostPath }) => hostPath));
  return folders.map((folder) => {
    const isNested = ancestry(dirname(folder.hostPath)).some((above) => hostPaths.has(above));
    return readCheckout(disks, folder, isNested);
  });
}

/** Only a checkout that is nested in another can be its submodule. */
export function readCheckout(disks: Disks, { path, hostPath, bare }: GitFolder, isNested: boolean): Checkout {
  return orUnknown({ path, hostPath }, () => {
    const dotGit = bare ? hostPath : matchCase(disks.files, hostPath, ['.git']);
    if (entryAt(disks.files, dotGit)?.isDirectory()) return { state: 'repository', gitDir: dotGit, commonDir: dotGit };
    return { gitfile: dotGit, ...followGitfile(disks, hostPath, targetOf(disks, dotGit), isNested) };
  });
}

/** A checkout in a quarantine, whose gitfile was taken out of it. */
export interface StowedCheckout {
  /** Its folder in the quarantine. A stale entry has none, and gives a path that does not exist. */
  hostPath: string;
  /** A relative pointer starts from here. */
  formerHostPath: string;
  /** Where the gitfile lies now. */
  gitfile?: string;
  /** Its admin dir as it was set aside, and the commit that it had checked out then. */
  parked?: { gitDir: string; commonDir: string; head: string | null };
}

export function readStowedCheckout(disks: Disks, stowed: StowedCheckout, place: Place): Checkout {
  const { formerHostPath, gitfile, parked } = stowed;
  return orUnknown(place, () => {
    // As `moved`, it is weighed without its parent having to list it.
    if (parked) return { state: 'moved', gitDir: parked.gitDir, commonDir: parked.commonDir, parkedHead: parked.head };
    const reading = followGitfile(disks, formerHostPath, targetOf(disks, gitfile), true);
    // Whichever admin dir has that name now belongs to another tree, so only the parent's commits can speak for this one.
    return reading.commonDir ? { state: 'orphaned', commonDir: reading.commonDir } : reading;
  });
}

function orUnknown({ path, hostPath }: Place, read: () => Reading): Checkout {
  try {
    return { path, hostPath, ...read() };
  } catch (error) {
    return { path, hostPath, state: 'unknown', reason: causeOf(error) };
  }
}

function targetOf({ files }: Disks, gitfile: string | undefined): string {
  const text = gitfile && readLinkFile(files, gitfile);
  if (text === undefined) throw new UserError('.git vanished while it was being read');
  return gitfileTarget(text);
}

function followGitfile(disks: Disks, tree: string, spelling: string, isNested: boolean): Reading {
  const { files } = disks;
  const readings = linkReadings(disks, spelling, tree);
  const present = readings.filter((reading) => exists(files, reading));
  const adminDirs = present.filter((reading) => exists(files, join(reading, 'commondir')));
  const adminDir =
    adminDirs.find((reading) => namesTree(files, readRegistration(disks, reading), tree)) ?? adminDirs[0];
  if (adminDir) return readWorktree(disks, tree, files.realpathSync.native(adminDir));

  if (/[/\\]modules[/\\]/i.test(spelling) && isNested) return { state: 'submodule', gitDir: present[0] };
  if (present[0]) {
    return { state: 'unknown', reason: `it uses the separate git dir ${placeOf(disks.drives, present[0]).path}` };
  }
  const commonDir = readings
    .filter((reading) => basename(dirname(reading)).toLowerCase() === 'worktrees')
    .map((reading) => dirname(dirname(reading)))
    .find((folder) => exists(files, join(folder, 'HEAD')));
  if (commonDir) return { state: 'orphaned', commonDir: files.realpathSync.native(commonDir) };
  return { state: 'parent-unreachable', reason: `${spelling} is gone, or on a drive that is not mounted` };
}

function readWorktree(disks: Disks, tree: string, gitDir: string): Reading {
  const { files } = disks;
  const common = readLinkFile(files, join(gitDir, 'commondir'))?.trimEnd() ?? '';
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
  return basename(commonDir).toLowerCase() === '.git' ? dirname(commonDir) : commonDir;
}
