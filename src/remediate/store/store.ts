// A store is a quarantine folder. It holds one folder per run, and exists only while it holds any.
import { randomBytes } from 'node:crypto';
import { dirname, join } from 'node:path';
import { errorCode, UserError } from '../../host/errors.ts';
import { entryAt, type FileReader, namesIn } from '../../host/file-system.ts';
import { childOf, hostPathHolds, isDriveRoot, type Place, rootOf } from '../../paths/drive-map.ts';
import { QUARANTINE_FOLDER } from '../../scan/finding.ts';
import type { Machine } from '../../scan/machine.ts';
import { JOURNAL_FILE } from './journal.ts';
import { DRAFT_SUFFIX, discardDraft, flushFolder, removeFile, removeIfEmpty } from '../safe-files.ts';
import type { RunHost } from '../run-host.ts';

const RUN_ID = /^\d{8}-\d{6}-[0-9a-f]{4}$/;
const GITIGNORE = '.gitignore';

/** The UTC date and time, so that ids sort by age. */
export function newRunId(now: Date): string {
  const time = now.toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
  return `${time}-${randomBytes(2).toString('hex')}`;
}

/** A drive's root is out of reach of `git clean`, so a project keeps its own store only when it has no drive. */
export function storeFor({ drives, files }: Machine, hostPath: string, project: Place | undefined): Place {
  const drive = drives.find(({ hostRoot }) => hostPathHolds(hostRoot, hostPath));
  const isRenameAway = drive && files.statSync(drive.hostRoot).dev === files.lstatSync(hostPath).dev;
  const holder = isRenameAway ? rootOf(drive) : project;
  if (!holder) throw new UserError(`${hostPath} is on a volume that has no drive letter`);
  return childOf(holder, QUARANTINE_FOLDER);
}

export function allStores({ mounted }: Machine, project: Place | undefined): Place[] {
  const roots = mounted.filter(({ state }) => state === 'scanned').map(rootOf);
  const own = project && !roots.some(({ hostPath }) => hostPath === project.hostPath) ? [project] : [];
  return [...roots, ...own].map((holder) => childOf(holder, QUARANTINE_FOLDER));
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
  return namesIn(files, runFolder).filter((name) => name !== JOURNAL_FILE && name !== JOURNAL_FILE + DRAFT_SUFFIX);
}

export function createRunFolder(host: RunHost, store: Place, runId: string): string {
  const { disk, machine } = host;
  if (entryAt(disk, store.hostPath)?.isDirectory() === false)
    throw new UserError(`${store.path} is a link or a file, so it cannot be the quarantine`);
  disk.ensureDirSync(store.hostPath);
  const isAtDriveRoot = isDriveRoot(machine.drives, dirname(store.hostPath));
  if (!isAtDriveRoot && !entryAt(disk, join(store.hostPath, GITIGNORE)))
    disk.writeFileSync(join(store.hostPath, GITIGNORE), '*\n', { flag: 'wx' });
  const runFolder = join(store.hostPath, runId);
  disk.mkdirSync(runFolder);
  for (const folder of [store.hostPath, dirname(store.hostPath)]) flushFolder(host, folder);
  return runFolder;
}

/** For a run's folder that holds only its journal. */
export function removeRunFolder(host: RunHost, runFolder: string): void {
  discardDraft(host, join(runFolder, JOURNAL_FILE));
  removeFile(host, join(runFolder, JOURNAL_FILE));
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

export function sweepEmptyShells(host: RunHost, store: Place): void {
  try {
    const runFolders = runIdsIn(host.disk, store).map((runId) => join(store.hostPath, runId));
    for (const runFolder of runFolders) if (isEmptyShell(host.disk, runFolder)) removeRunFolder(host, runFolder);
    removeStoreIfEmpty(host, store.hostPath);
  } catch (error) {
    // Another user's store, or one on a read-only drive, must not stop a run elsewhere.
    if (!errorCode(error)) throw error;
  }
}
