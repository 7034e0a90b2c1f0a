// A store is a quarantine folder. It holds one folder per run, and exists only while it holds any.
import { createHash, randomBytes } from 'node:crypto';
import { basename, dirname, join } from 'node:path';
import { restrictToOwner, systemPrograms } from '../../host/disk.ts';
import { homeFolder } from '../../host/environment.ts';
import { causeOf, errorCode, UserError } from '../../host/errors.ts';
import { entryAt, exists, type FileReader, namesIn, unlessMissing, volumeOf } from '../../host/file-system.ts';
import { decodeText } from '../../host/text-file.ts';
import { ancestry, childOf, driveHolding, isDriveRoot, type Place, placeOf, rootOf } from '../../paths/drive-map.ts';
import { QUARANTINE_FOLDER } from '../../scan/finding.ts';
import type { Machine } from '../../scan/machine.ts';
import { JOURNAL_FILE, PURGING_FILE, PURGING_SPARE_FILE } from './journal.ts';
import { DRAFT_SUFFIX, flushFolder, removeFile, removeIfEmpty, replaceFile } from '../safe-files.ts';
import type { RunHost } from '../run-host.ts';

const RUN_ID = /^\d{8}-\d{6}-[0-9a-f]{4}$/;
/** The name that a tree has while it is deleted to make room for a journal. No step's slot can have it. */
export const DISCARDED_SLOT = '~';
const JOURNAL_NAMES = [JOURNAL_FILE + DRAFT_SUFFIX, JOURNAL_FILE, PURGING_FILE, PURGING_SPARE_FILE];
const GITIGNORE = '.gitignore';
const RECORD_SUFFIX = '.store';

/** The UTC date and time, so that ids sort by age. */
export function newRunId(now: Date): string {
  const time = now.toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
  return `${time}-${randomBytes(2).toString('hex')}`;
}

/**
 * The store that a path, which need not exist, can be renamed into. It is never among a checkout's files, where
 * `git clean` would delete it: it is at a drive's root, in a `.git` folder, in the home folder or beside the checkout.
 */
export function storeFor(machine: Machine, hostPath: string, project: Place | undefined): Place {
  const { drives, files } = machine;
  const existing = ancestry(hostPath).filter((path) => exists(files, path));
  const volumeBehind = (folder: string): bigint => volumeOf(files, files.realpathSync.native(folder));
  const volume = volumeBehind(existing.find((path) => path !== hostPath) ?? hostPath);
  const isRenameAway = (folder: string): boolean => unlessMissing(() => volumeBehind(folder)) === volume;
  const drive = driveHolding(drives, hostPath);
  if (drive && isRenameAway(drive.hostRoot)) return childOf(rootOf(drive), QUARANTINE_FOLDER);
  const isGitDir = (folder: string): boolean => Boolean(entryAt(files, folder)?.isDirectory()) && isRenameAway(folder);
  const gitDir = project && gitDirsAround(project.hostPath).find(isGitDir);
  if (gitDir) return storeIn(machine, gitDir);
  if (existing[0] !== hostPath || isRenameAway(homeFolder(machine))) return homeStore(machine);

  const above = existing.slice(1).filter(isRenameAway);
  const outermostCheckout = above.findLastIndex((folder) => exists(files, join(folder, '.git')));
  if (outermostCheckout < 0 && project && isRenameAway(project.hostPath)) return childOf(project, QUARANTINE_FOLDER);
  const holder = above[outermostCheckout + 1] ?? gitDirsAround(dirname(hostPath)).find(isGitDir);
  if (holder) return storeIn(machine, holder);
  const volumeTop = above.at(-1);
  if (!volumeTop) throw new UserError(`${hostPath} is a volume of its own, so it cannot be moved`);
  throw new UserError(
    `${volumeTop} is a worktree that fills its volume, so git clean would delete any quarantine there`,
    'Run this where the folder above it is mounted too.',
  );
}

function gitDirsAround(hostPath: string): string[] {
  return ancestry(hostPath).map((folder) => join(folder, '.git'));
}

function storeIn({ drives }: Machine, folder: string): Place {
  return placeOf(drives, join(folder, QUARANTINE_FOLDER));
}

function homeStore(machine: Machine): Place {
  return storeIn(machine, homeFolder(machine));
}

/** The stores that are found without being recorded anywhere. */
function fixedStores(machine: Machine, project: Place | undefined): Place[] {
  const roots = machine.mounted.filter(({ state }) => state === 'scanned').map(rootOf);
  // Formats 1 and 2 kept a run at the top of its project even where that is a checkout.
  const holders = project ? [project.hostPath, ...gitDirsAround(project.hostPath)] : [];
  return [
    ...roots.map((root) => childOf(root, QUARANTINE_FOLDER)),
    ...holders.map((holder) => storeIn(machine, holder)),
    homeStore(machine),
  ];
}

/** The home store keeps one small file for each store elsewhere, which holds that store's path. */
function recordedStores(machine: Machine): { record: string; store: Place }[] {
  const { files, drives } = machine;
  const home = homeStore(machine).hostPath;
  return namesIn(files, home)
    .filter((name) => name.endsWith(RECORD_SUFFIX))
    .map((name) => join(home, name))
    .map((record) => ({ record, store: placeOf(drives, decodeText(files.readFileSync(record)).trim()) }))
    .filter(({ store }) => basename(store.hostPath) === QUARANTINE_FOLDER);
}

/** `onFailure` hears why the record of stores elsewhere could not be read. */
export function allStores(
  machine: Machine,
  project: Place | undefined,
  onFailure?: (home: Place, error: unknown) => void,
): Place[] {
  const stores = fixedStores(machine, project);
  try {
    stores.push(...recordedStores(machine).map(({ store }) => store));
  } catch (error) {
    onFailure?.(homeStore(machine), error);
  }
  return [...new Map(stores.map((store) => [store.hostPath, store])).values()];
}

/** The folder that takes a store along when it is moved or copied. Undefined for a store that stays put. */
export function carrierOf(machine: Machine, store: string): string | undefined {
  if (allStores(machine, undefined).some(({ hostPath }) => hostPath === store)) return undefined;
  const holder = dirname(store);
  return basename(holder) === '.git' ? dirname(holder) : holder;
}

/** A link is never taken for a store or a run: purge would delete what it leads to. */
export function runIdsIn(files: FileReader, store: Place): string[] {
  if (!entryAt(files, store.hostPath)?.isDirectory()) return [];
  return namesIn(files, store.hostPath).filter(
    (name) => RUN_ID.test(name) && entryAt(files, join(store.hostPath, name))?.isDirectory(),
  );
}

/** What a run's folder holds besides its journal. */
export function slotsIn(files: FileReader, runFolder: string): string[] {
  return namesIn(files, runFolder).filter((name) => !JOURNAL_NAMES.includes(name));
}

export function createRunFolder(host: RunHost, store: Place, runId: string, project: Place | undefined): string {
  const { machine } = host;
  if (!fixedStores(machine, project).some(({ hostPath }) => hostPath === store.hostPath)) {
    const home = homeStore(machine);
    const name = createHash('sha256').update(store.hostPath).digest('hex').slice(0, 16) + RECORD_SUFFIX;
    createStore(host, home);
    replaceFile(host, join(home.hostPath, name), `${store.hostPath}\n`);
  }
  createStore(host, store);
  const runFolder = join(store.hostPath, runId);
  try {
    createPrivateFolder(host, runFolder);
  } catch (error) {
    if (errorCode(error) !== 'EACCES' && errorCode(error) !== 'EPERM') throw error;
    throw new UserError(
      `${store.path} is closed to this account: ${causeOf(error)}. If it holds another account's runs, those must be undone or purged first`,
    );
  }
  for (const folder of [store.hostPath, dirname(store.hostPath)]) flushFolder(host, folder);
  return runFolder;
}

function createPrivateFolder({ disk, machine }: RunHost, hostPath: string): void {
  disk.mkdirSync(hostPath, { mode: 0o700 });
  if (machine.platform === 'win32') restrictToOwner(disk, hostPath, systemPrograms(machine));
}

function createStore(host: RunHost, { path, hostPath }: Place): void {
  const { disk, machine } = host;
  const existing = entryAt(disk, hostPath);
  if (!existing) createPrivateFolder(host, hostPath);
  else if (!existing.isDirectory()) throw new UserError(`${path} is a link or a file, so it cannot be the quarantine`);
  if (!isDriveRoot(machine.drives, dirname(hostPath)) && !exists(disk, join(hostPath, GITIGNORE)))
    disk.writeFileSync(join(hostPath, GITIGNORE), '*\n', { flag: 'wx' });
}

/** For a run's folder that holds only its journal. */
export function removeRunFolder(host: RunHost, runFolder: string): void {
  for (const name of JOURNAL_NAMES) removeFile(host, join(runFolder, name));
  removeIfEmpty(host, runFolder);
  removeStoreIfEmpty(host, dirname(runFolder));
}

function removeStoreIfEmpty(host: RunHost, store: string): void {
  if (!entryAt(host.disk, store)?.isDirectory() || namesIn(host.disk, store).some((name) => name !== GITIGNORE)) return;
  removeFile(host, join(store, GITIGNORE));
  removeIfEmpty(host, store);
}

/** What a process leaves if it dies just before its journal is written, or just after it is removed. */
export function isEmptyShell(files: FileReader, runFolder: string): boolean {
  try {
    return namesIn(files, runFolder).every((name) => name === JOURNAL_FILE + DRAFT_SUFFIX);
  } catch {
    // Reading its journal meets the same failure, and reports it for this run alone.
    return false;
  }
}

/** Removes the empty folders and records that runs have left. */
export function sweepStores(host: RunHost, project: Place | undefined): void {
  const { machine, disk } = host;
  for (const store of allStores(machine, project)) {
    unlessDenied(() => {
      const runFolders = runIdsIn(disk, store).map((runId) => join(store.hostPath, runId));
      for (const runFolder of runFolders) if (isEmptyShell(disk, runFolder)) removeRunFolder(host, runFolder);
      removeStoreIfEmpty(host, store.hostPath);
    });
  }
}

export function forgetRemovedStores(host: RunHost): void {
  const { machine, disk } = host;
  unlessDenied(() => {
    for (const { record, store } of recordedStores(machine)) {
      // A store whose folder is missing too may be on a volume that is not mounted.
      const isRemoved = !exists(disk, store.hostPath) && exists(disk, dirname(store.hostPath));
      if (isRemoved) removeFile(host, record);
    }
    removeStoreIfEmpty(host, homeStore(machine).hostPath);
  });
}

/** Another user's store, or one on a read-only drive, must not stop a run elsewhere. */
function unlessDenied(tidy: () => void): void {
  try {
    tidy();
  } catch (error) {
    if (!errorCode(error)) throw error;
  }
}
