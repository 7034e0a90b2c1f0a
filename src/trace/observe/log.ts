// The calls after which litter was seen. Lines are only ever appended, so parallel sessions need no lock.
import * as v from 'valibot';
import { disk } from '../../host/disk.ts';
import type { Environment } from '../../host/environment.ts';
import { entryAt, unlessMissing } from '../../host/file-system.ts';
import { type Shell, SHELLS } from '../../shell/model.ts';
import { outlineOf } from '../outline.ts';
import { logFiles, logPaths, wholeCommandLogs } from './log-files.ts';

const Time = v.pipe(v.number(), v.minValue(0), v.maxValue(8.64e15));

const ObservationSchema = v.object({
  /** Tells apart two records of one moment. */
  pid: v.number(),
  sinceMs: Time,
  atMs: Time,
  agent: v.string(),
  tool: v.string(),
  shell: v.picklist(SHELLS),
  /** See `loggedOutline`. Never the command itself. */
  outline: v.string(),
  cwd: v.string(),
  sessionId: v.optional(v.string()),
  callId: v.optional(v.string()),
  /** The other sessions that were at work meanwhile. */
  otherSessions: v.number(),
  changes: v.array(
    v.object({
      path: v.string(),
      topic: v.string(),
      createdMs: v.number(),
      isNew: v.boolean(),
      isBeforeCall: v.boolean(),
      writes: v.array(v.string()),
    }),
  ),
});
export type Observation = v.InferOutput<typeof ObservationSchema>;

export interface LoggedObservation extends Observation {
  file: string;
  line: number;
}

/** At this size the log replaces the older one, and a new one is begun. */
const MAX_LOG_BYTES = 128 * 1024;
const MAX_OUTLINE_LENGTH = 300;

/** The paths that matter are those of the litter, which the log has already. */
export function loggedOutline(shell: Shell, command: string): string {
  const { text } = outlineOf(shell, { text: command, offset: 0 });
  return text.length > MAX_OUTLINE_LENGTH ? `${text.slice(0, MAX_OUTLINE_LENGTH)}…` : text;
}

/** The oldest first. Nothing in the log can make it throw: what is damaged is left out, and named. */
export function readLog(environment: Environment): { observations: LoggedObservation[]; damaged: string[] } {
  // Two processes may have upgraded the same old log at once.
  const distinct = new Map<string, LoggedObservation>();
  const damaged = new Set<string>();
  for (const file of logFiles(environment)) {
    const lines = linesOf(file);
    if (!lines) damaged.add(file);
    for (const [index, text] of (lines ?? []).entries()) {
      const observation = observationIn(text);
      if (observation) distinct.set(JSON.stringify(observation), { ...observation, file, line: index + 1 });
      else if (text.trim()) damaged.add(file);
    }
  }
  return { observations: [...distinct.values()], damaged: [...damaged] };
}

/** Moves the records of a log of whole commands into today's, as outlines. Returns the files that it could not remove. */
export function upgradeLog(environment: Environment): string[] {
  return wholeCommandLogs(environment).filter((file) => {
    try {
      const lines = linesOf(file);
      if (!lines) return true;
      // A damaged line may hold a command too, so only the fact of it is kept.
      const records = lines.filter((text) => text.trim()).map((text) => observationIn(text) ?? 'damaged');
      if (records.length > 0) append(environment, records);
      unlessMissing(() => disk.unlinkSync(file));
      return false;
    } catch {
      return true;
    }
  });
}

export function appendToLog(environment: Environment, observation: Observation): void {
  const [older, current] = logPaths(environment);
  const stats = entryAt(disk, current);
  if (stats?.isFile() && stats.size > MAX_LOG_BYTES) unlessMissing(() => disk.renameSync(current, older));
  append(environment, [observation]);
}

function append(environment: Environment, records: unknown[]): void {
  const [, current] = logPaths(environment);
  if (entryAt(disk, current)?.isFile() === false) throw new Error(`${current} is not a file`);
  // The line break comes first, so that a line which was cut short spoils no other.
  disk.appendFileSync(current, records.map((record) => `\n${JSON.stringify(record)}`).join(''), { mode: 0o600 });
}

function observationIn(line: string): Observation | undefined {
  try {
    const record = JSON.parse(line);
    if ('command' in record) record.outline = loggedOutline(record.shell, record.command);
    return v.parse(ObservationSchema, record);
  } catch {
    return undefined;
  }
}

function linesOf(file: string): string[] | undefined {
  try {
    const stats = entryAt(disk, file);
    if (!stats) return [];
    const isReadable = stats.isFile() && stats.size <= 8 * MAX_LOG_BYTES;
    return isReadable ? disk.readFileSync(file, 'utf8').split('\n') : undefined;
  } catch {
    return undefined;
  }
}
