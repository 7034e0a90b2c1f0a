// One look at the disk after an agent's shell call. The guard predicts from a command's text; this sees what it did.
import type { DriveProbe } from '../../host/drive-probe.ts';
import type { Environment } from '../../host/environment.ts';
import { entryAt, exists, type FileReader } from '../../host/file-system.ts';
import { readingsOf } from '../../host/locate.ts';
import { openMachine } from '../../scan/machine.ts';
import type { Shell } from '../../shell/model.ts';
import { compareWith, type RecentChange } from './changes.ts';
import { emptyLook, type Look, lastLook, saveLook } from './looks.ts';

/** A shell call that has ended, well or not. */
export interface FinishedCall {
  agent: string;
  tool: string;
  shell: Shell;
  command: string;
  cwd: string;
  sessionId?: string | undefined;
  callId?: string | undefined;
  durationMs?: number | undefined;
  transcriptPath?: string | undefined;
}

export interface ObserverHost {
  files: FileReader;
  probe: DriveProbe;
}

export interface LookResult {
  changes: RecentChange[];
  sinceMs: number;
  /** The earliest that the call can have begun, if the agent says how long it took. */
  callStartMs: number | undefined;
  /** Set if another call of the session looked while this one ran: when this one began, at the latest. */
  overlapsSinceMs: number | undefined;
  /** The letters of drives that have just stopped answering. */
  newlyLost: string[];
  /** Why the look could not be saved. */
  saveError: unknown;
}

/** Asking a lost network drive holds up the hook, so it is left alone for this long. */
const LOST_DRIVE_PAUSE_MS = 5 * 60_000;

/** Between the end of a command and this look, the agent starts its hooks. */
const HOOK_DELAY_MS = 3000;

export async function lookAfter(call: FinishedCall, environment: Environment, host: ObserverHost): Promise<LookResult> {
  const { files } = host;
  const look = emptyLook();
  const latestStartMs = call.durationMs === undefined ? undefined : look.atMs - call.durationMs;
  const callStartMs = latestStartMs && latestStartMs - HOOK_DELAY_MS;
  const saved = lastLook(environment, call.sessionId);
  const last = saved ?? emptyLook(Math.max(callStartMs ?? 0, transcriptStart(files, call) ?? 0) || look.atMs);

  const isPaused = (letter: string): boolean => look.atMs - (last.lostDrives[letter] ?? 0) < LOST_DRIVE_PAUSE_MS;
  const probe: DriveProbe = async (drives) => {
    const asked = drives.filter(({ letter }) => !isPaused(letter));
    return asked.length > 0 ? host.probe(asked) : [];
  };
  const opened = await openMachine(environment, files, probe);
  const cwd = readingsOf(opened, call.cwd, environment.cwd).find((reading) => exists(files, reading));
  const machine = { ...opened, cwd: cwd ?? environment.cwd };
  const { changes, ...seen } = compareWith(machine, last, call.command);

  const lost = machine.mounted.filter(({ state }) => state === 'timed-out').map(({ letter }) => letter);
  const next: Look = {
    ...look,
    ...seen,
    lostDrives: Object.fromEntries(
      lost.map((letter) => [letter, isPaused(letter) ? last.lostDrives[letter] : look.atMs]),
    ),
  };
  let saveError: unknown;
  try {
    saveLook(environment, call.sessionId, next, !saved);
  } catch (error) {
    saveError = error;
  }
  const newlyLost = lost.filter((letter) => last.lostDrives[letter] === undefined);
  const overlapsSinceMs = saved && latestStartMs && saved.atMs > latestStartMs ? latestStartMs : undefined;
  return { changes, sinceMs: last.atMs, callStartMs, overlapsSinceMs, newlyLost, saveError };
}

function transcriptStart(files: FileReader, { transcriptPath }: FinishedCall): number | undefined {
  try {
    return transcriptPath ? entryAt(files, transcriptPath)?.birthtimeMs : undefined;
  } catch {
    return undefined;
  }
}
