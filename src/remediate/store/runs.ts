import { isDeepStrictEqual } from 'node:util';
import { addTo } from '../../collections/maps.ts';
import { causeOf, UserError } from '../../host/errors.ts';
import type { FileReader } from '../../host/file-system.ts';
import { childOf, type Place, rootOf } from '../../paths/drive-map.ts';
import { QUARANTINE_FOLDER, type Unreadable } from '../../scan/finding.ts';
import { ignorePolicy } from '../../config/ignore.ts';
import type { Machine } from '../../scan/machine.ts';
import { type Journal, type JournalItem, readJournal } from './journal.ts';
import type { Outcome } from '../plan.ts';
import { allStores, isEmptyShell, runIdsIn } from './store.ts';
import { locationOf } from '../run-host.ts';

/** A run keeps one journal on each drive that it changed. */
export interface RunPart {
  folder: Place;
  journal: Journal;
}

export interface Run {
  runId: string;
  state: 'complete' | 'interrupted' | 'partly-purged' | 'unreadable';
  createdAt: string;
  parts: RunPart[];
  /** The folders whose journal cannot be used, and why. */
  problems: Unreadable[];
}

export interface History {
  /** Newest first. */
  runs: Run[];
  /** Drives and stores that may hold more runs. */
  unreadable: Unreadable[];
}

/** With a project, only the runs that were made in it. */
export function readHistory(machine: Machine, project?: Place): History {
  const { files, mounted } = machine;
  const ignored = ignorePolicy(machine);
  const unreadable = mounted.flatMap((drive) =>
    drive.reason && !ignored.covers(drive.hostRoot) ? [{ path: rootOf(drive).path, reason: drive.reason }] : [],
  );
  const folders = new Map<string, Place[]>();
  const noteFailure = ({ path }: Place, error: unknown): void => {
    if (!unreadable.some((known) => known.path === path)) unreadable.push({ path, reason: causeOf(error) });
  };
  for (const store of allStores(machine, project, noteFailure)) {
    try {
      for (const runId of runIdsIn(files, store)) {
        const folder = childOf(store, runId);
        if (!isEmptyShell(files, folder.hostPath)) addTo(folders, runId, folder);
      }
    } catch (error) {
      noteFailure(store, error);
    }
  }

  const isInProject = ({ parts }: Run): boolean =>
    !project ||
    parts.every(
      ({ folder, journal }) =>
        folder.hostPath.startsWith(project.hostPath) ||
        journal.project?.toLowerCase() === locationOf(machine, project.hostPath).toLowerCase(),
    );
  const runs = [...folders].map(([runId, places]) => readRun(files, runId, places)).filter(isInProject);
  return { runs: runs.toSorted((left, right) => (left.createdAt < right.createdAt ? 1 : -1)), unreadable };
}

function readRun(files: FileReader, runId: string, folders: Place[]): Run {
  const parts: RunPart[] = [];
  const problems: Unreadable[] = [];
  for (const folder of folders) {
    try {
      parts.push({ folder, journal: readJournal(files, folder.hostPath) });
    } catch (error) {
      problems.push({ path: folder.path, reason: causeOf(error) });
    }
  }
  const idTime = runId.replace(/^(....)(..)(..)-(..)(..)(..).*/, '$1-$2-$3T$4:$5:$6.999Z');
  return { runId, state: stateOf(parts, problems), createdAt: parts[0]?.journal.createdAt ?? idTime, parts, problems };
}

function stateOf(parts: RunPart[], problems: Unreadable[]): Run['state'] {
  const states = parts.map(({ journal }) => journal.state);
  if (problems.length > 0) return 'unreadable';
  if (states.includes('purging')) return 'partly-purged';
  const isUndoing = parts.some(({ journal }) => journal.items.some(({ state }) => state === 'undoing'));
  return states.every((state) => state === 'complete') && !isUndoing ? 'complete' : 'interrupted';
}

export function runsEndingIn({ runs }: History, typed: string): Run[] {
  const ending = typed.trim().toLowerCase();
  return runs.filter(({ runId }) => ending !== '' && runId.endsWith(ending));
}

/** A run is named by its id, or by any ending that no other id has. */
export function findRun(history: History, typed: string): Run {
  const matches = runsEndingIn(history, typed);
  if (matches.length > 1) {
    const ids = matches.map(({ runId }) => runId).join(', ');
    throw new UserError(`More than one run ends in ${typed}`, `Give more of the id: ${ids}.`);
  }
  if (matches[0]) return matches[0];
  throw notInHistory(history, `There is no run ${typed}`);
}

export function notInHistory({ unreadable }: History, message: string): UserError {
  const unread = unreadable.map(({ path, reason }) => ` ${path} could not be read: ${reason}.`).join('');
  return new UserError(message, `drive-litter history lists the runs.${unread}`);
}

/** For a command that was to act on runs that it cannot see. */
export function unseenRuns({ unreadable }: History): Outcome[] {
  return unreadable.map(({ path, reason }) => ({
    path,
    outcome: 'refused',
    reason: `any runs kept there cannot be seen: ${reason}`,
  }));
}

export function requireReadable({ runId, problems: [problem] }: Run): void {
  if (!problem) return;
  throw new UserError(
    `Run ${runId} cannot be used: ${problem.reason}`,
    `Nothing was changed. Its files are still in ${problem.path}.`,
  );
}

/** A plan is made without the lock, so another process may have changed its runs since. */
export function requireUnchanged({ files }: Machine, runs: readonly Run[]): void {
  for (const { runId, parts } of runs) {
    const folders = parts.map(({ folder }) => folder);
    if (!isDeepStrictEqual(readRun(files, runId, folders).parts, parts))
      throw new UserError(
        `Run ${runId} has changed since the plan was made`,
        'Nothing was done. Run the command again.',
      );
  }
}

export interface Size {
  files: number;
  bytes: number;
}

export function totalSize(all: readonly Size[]): Size {
  return {
    files: all.reduce((sum, { files }) => sum + files, 0),
    bytes: all.reduce((sum, { bytes }) => sum + bytes, 0),
  };
}

export function itemsOf({ parts }: Run): JournalItem[] {
  return parts.flatMap(({ journal }) => journal.items);
}

export interface QuarantineSummary extends Size {
  /** Those that hold a file. */
  runs: number;
  /** The quarantine folders and runs that the sizes leave out. */
  unreadable: Unreadable[];
}

/** What the quarantine holds by the journals' account, so no tree is read. */
export function summariseQuarantine({ runs, unreadable }: History): QuarantineSummary {
  const sizes = runs.map((run) => totalSize(itemsOf(run))).filter(({ files }) => files > 0);
  // A drive that cannot be read is news of its own.
  const stores = unreadable.filter(({ path }) => path.endsWith(QUARANTINE_FOLDER));
  return {
    runs: sizes.length,
    ...totalSize(sizes),
    unreadable: [...stores, ...runs.flatMap(({ problems }) => problems)],
  };
}
