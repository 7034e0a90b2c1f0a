// Which changes a session has not been told of. The log is the record of what was said, so parallel calls agree on it.
import type { Environment } from '../../host/environment.ts';
import type { RecentChange } from './changes.ts';
import { appendToLog, type Observation, readLog } from './log.ts';
import { sessionsActiveSince } from './looks.ts';
import type { FinishedCall, LookResult } from './observe.ts';

export interface NewsItem extends RecentChange {
  /** It was over before the call began. */
  isBeforeCall: boolean;
  /** The session will hear of no more writes to it. */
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
  const { changes, sinceMs, callStartMs = 0 } = look;
  const ofSession = (): Observation[] =>
    readLog(environment).observations.filter((observation) => observation.sessionId === sessionId);
  const untoldAfter = (earlier: Observation[]): NewsItem[] =>
    changes.flatMap((change) => untoldPart(change, earlier, callStartMs));

  const items = untoldAfter(ofSession());
  if (items.length === 0) return { items, otherSessions: 0, logError: undefined };
  try {
    const otherSessions = sessionsActiveSince(environment, sessionId, sinceMs);
    const stamp = { pid: process.pid, sinceMs, atMs: Date.now() };
    const logged = items.slice(0, MAX_CHANGES_LOGGED);
    appendToLog(environment, {
      ...stamp,
      agent,
      tool,
      shell,
      command,
      cwd,
      sessionId,
      callId,
      otherSessions,
      changes: logged.map(({ path, createdMs, isNew, isBeforeCall, writes }) => {
        const paths = writes.slice(0, MAX_WRITES_LOGGED / logged.length).map((write) => write.path);
        return { path, createdMs, isNew, isBeforeCall, writes: paths };
      }),
    });
    // Of two calls of one session that end together, the one whose record came first speaks.
    const all = ofSession();
    const own = all.findLastIndex(({ pid, atMs }) => pid === stamp.pid && atMs === stamp.atMs);
    return { items: own < 0 ? items : untoldAfter(all.slice(0, own)), otherSessions, logError: undefined };
  } catch (logError) {
    return { items, otherSessions: 0, logError };
  }
}

function untoldPart(change: RecentChange, earlier: Observation[], callStartMs: number): NewsItem[] {
  // Litter that was cleaned away and made again is news.
  const mentions = earlier
    .flatMap(({ changes }) => changes)
    .filter(({ path, createdMs }) => path === change.path && createdMs === change.createdMs);
  const told = new Set(mentions.flatMap(({ writes }) => writes));
  const writes = change.writes.filter(({ path }) => !told.has(path));
  const isNew = change.isNew && mentions.length === 0;
  if ((!isNew && writes.length === 0) || mentions.length >= MAX_MENTIONS) return [];
  const isLastMention = mentions.length === MAX_MENTIONS - 1;
  return [{ ...change, isNew, writes, isBeforeCall: change.latestMs < callStartMs, isLastMention }];
}
