// What each agent session knew at its last look at the drives. A session has a file to itself, so none waits for another.
import { join } from 'node:path';
import { disk } from '../../host/disk.ts';
import { type Environment, homeFolder } from '../../host/environment.ts';
import { entryAt, namesIn, unlessMissing } from '../../host/file-system.ts';

export interface Look {
  atMs: number;
  /** The names at each drive's root, by its letter. The start of a session records none. */
  rootEntries: Partial<Record<string, string[]>>;
  /** When each drive that did not answer was last tried, by its letter. */
  lostDrives: Partial<Record<string, number>>;
  /** The call's folder, if there was no litter at its top. */
  cleanFolder?: string | undefined;
}

/** File times come from a clock that can lag the system's by one tick. */
const CLOCK_TICK_MS = 20;
const MAX_SESSIONS = 100;
const MAX_LOOK_BYTES = 1024 * 1024;

export function stateFolder(environment: Environment): string {
  const { env, platform } = environment;
  const base = platform === 'win32' ? env.LOCALAPPDATA : env.XDG_STATE_HOME;
  return join(base || join(homeFolder(environment), '.local', 'state'), 'drive-litter');
}

export function emptyLook(atMs = Date.now() - CLOCK_TICK_MS): Look {
  return { atMs, rootEntries: {}, lostDrives: {} };
}

/** Gives the session's first look a time to compare with. What was there before is the start note's to report. */
export function markSessionStart(environment: Environment, sessionId: string | undefined): void {
  try {
    saveLook(environment, sessionId, emptyLook(), true);
  } catch {
    // The first look then compares with the start of its own call.
  }
}

/** Undefined when there is none, or it is damaged, or another call of the session is writing it. */
export function lastLook(environment: Environment, sessionId: string | undefined): Look | undefined {
  try {
    const path = lookPath(environment, sessionId);
    const stats = entryAt(disk, path);
    if (!stats?.isFile() || stats.size > MAX_LOOK_BYTES) return undefined;
    const look = JSON.parse(disk.readFileSync(path, 'utf8')) as Look;
    const isWhole = Object.values(look.rootEntries).every(Array.isArray) && look.lostDrives;
    return isWhole && typeof look.atMs === 'number' && look.atMs <= Date.now() ? look : undefined;
  } catch {
    return undefined;
  }
}

export function saveLook(environment: Environment, sessionId: string | undefined, look: Look, isFirst: boolean): void {
  const path = lookPath(environment, sessionId);
  if (isFirst) {
    disk.mkdirSync(looksFolder(environment), { recursive: true, mode: 0o700 });
    const oldest = savedLooks(environment).slice(MAX_SESSIONS - 1);
    for (const stale of [path, ...oldest.map((saved) => saved.path)]) {
      // Not rmSync, which loads a module of its own. Another session may get there first.
      if (entryAt(disk, stale)) unlessMissing(() => disk.unlinkSync(stale));
    }
  }
  disk.writeFileSync(path, JSON.stringify(look));
}

/** How many other sessions started, or ended a shell call, since that time. */
export function sessionsActiveSince(environment: Environment, sessionId: string | undefined, sinceMs: number): number {
  const own = lookPath(environment, sessionId);
  return savedLooks(environment).filter(({ path, savedMs }) => path !== own && savedMs >= sinceMs).length;
}

/** The latest first. */
function savedLooks(environment: Environment): { path: string; savedMs: number }[] {
  const folder = looksFolder(environment);
  return namesIn(disk, folder)
    .filter((name) => /^session-.*\.json$/.test(name))
    .map((name) => join(folder, name))
    .map((path) => ({ path, savedMs: entryAt(disk, path)?.mtimeMs ?? 0 }))
    .toSorted((left, right) => right.savedMs - left.savedMs);
}

export function looksFolder(environment: Environment): string {
  return join(stateFolder(environment), 'sessions');
}

function lookPath(environment: Environment, sessionId = ''): string {
  return join(looksFolder(environment), `session-${sessionId.replace(/[^\w-]/g, '_').slice(-100)}.json`);
}
