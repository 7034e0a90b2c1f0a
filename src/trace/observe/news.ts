// Which changes a session has not been told of. The log is the record of what was said, so parallel calls agree on it.
import type { Environment } from '../../host/environment.ts';
import type { RecentChange } from './changes.ts';
import { appendToLog, loggedOutline, type Observation, readLog } from './log.ts';
import { sessionsActiveSince } from './looks.ts';
import type { FinishedCall, LookResult } from './observe.ts';

export interface NewsItem extends RecentChange {
  /** It was over before the call began. */
  isBeforeCall: boolean;
  /** The session will hear of no more on its topic. */
  isLastMention: boolean;
}

export interface News {
  items: NewsItem[];
  otherSessions: number;
  /** Why it could not be recorded. */
  logError: unknown;
}

/** A server that keeps writing new files to `C:\tmp` must not fill the model's context. */
const MAX_MENTIONS = 5;
const MAX_CHANGES_LOGGED = 20;
const MAX_WRITES_LOGGED = 60;

export function recordNews(call: FinishedCall, look: LookResult, environment: Environment): News {
  const { agent, tool, shell, command, cwd, sessionId, callId } = call;
  const { sinceMs, callStartMs = 0, overlapsSinceMs = Number.POSITIVE_INFINITY } = look;
  const outline = loggedOutline(shell, command);
  const record = { agent, tool, shell, outline, cwd, sessionId, callId, pid: process.pid, atMs: Date.now() };
  const ofSession = (): Observation[] =>
    readLog(environment).observations.filter((observation) => observation.sessionId === sessionId);
  const untoldAfter = (earlier: Observation[]): NewsItem[] =>
    look.changes.flatMap((change) => untoldPart(change, earlier, callStartMs));

  const earlier = ofSession();
  const items = untoldAfter(earlier);
  try {
    // A shorter call may have ended first and been told what this one did, so both become suspects.
    const seenMeanwhile = new Map(
      earlier.filter(({ atMs }) => atMs > overlapsSinceMs).map((one) => [one.sinceMs, one]),
    );
    for (const { sinceMs: from, otherSessions, changes } of [...seenMeanwhile.values()].slice(0, MAX_MENTIONS)) {
      const shared = changes.map((change) => ({ ...change, isBeforeCall: false }));
      appendToLog(environment, { ...record, sinceMs: from, otherSessions, changes: shared });
    }
    if (items.length === 0) return { items, otherSessions: 0, logError: undefined };

    const otherSessions = sessionsActiveSince(environment, sessionId, sinceMs);
    appendToLog(environment, { ...record, sinceMs, otherSessions, changes: asLogged(items) });
    // Of two calls of one session that end together, the one whose record came first speaks.
    const all = ofSession();
    const own = all.findLastIndex(({ pid, atMs }) => pid === record.pid && atMs === record.atMs);
    return { items: own < 0 ? items : untoldAfter(all.slice(0, own)), otherSessions, logError: undefined };
  } catch (logError) {
    return { items, otherSessions: 0, logError };
  }
}

function asLogged(items: NewsItem[]): Observation['changes'] {
  return items
    .slice(0, MAX_CHANGES_LOGGED)
    .map(({ path, topic, createdMs, isNew, isBeforeCall, writes }, _, { length }) => {
      const paths = writes.slice(0, MAX_WRITES_LOGGED / length).map((write) => write.path);
      return { path, topic, createdMs, isNew, isBeforeCall, writes: paths };
    });
}

function untoldPart(change: RecentChange, earlier: Observation[], callStartMs: number): NewsItem[] {
  const onTopic = earlier
    .flatMap(({ changes, sinceMs }) => changes.map((logged) => ({ ...logged, sinceMs })))
    .filter(({ topic }) => topic === change.topic);
  // Litter that was cleaned away and made again is news.
  const current = onTopic.filter(({ path, createdMs }) => path !== change.path || createdMs === change.createdMs);
  const told = new Set(current.flatMap(({ path, writes }) => [path, ...writes]));
  const writes = change.writes.filter(({ path }) => !told.has(path));
  const isNew = change.isNew && !told.has(change.path);
  const timesTold = new Set(current.map(({ sinceMs }) => sinceMs)).size;
  if ((!isNew && writes.length === 0) || timesTold >= MAX_MENTIONS) return [];
  const isLastMention = timesTold === MAX_MENTIONS - 1;
  return [{ ...change, isNew, writes, isBeforeCall: change.latestMs < callStartMs, isLastMention }];
}
