// The calls after which litter was seen. Lines are only ever appended, so parallel sessions need no lock.
import { join } from 'node:path';
import * as v from 'valibot';
import { disk } from '../../host/disk.ts';
import type { Environment } from '../../host/environment.ts';
import { entryAt, unlessMissing } from '../../host/file-system.ts';
import { SHELLS } from '../../shell/model.ts';
import { stateFolder } from './looks.ts';

const Time = v.pipe(v.number(), v.minValue(0), v.maxValue(8.64e15));

const ObservationSchema = v.object({
  /** Tells apart two records of one moment. */
  pid: v.number(),
  sinceMs: Time,
  atMs: Time,
  agent: v.string(),
  tool: v.string(),
  shell: v.picklist(SHELLS),
  command: v.string(),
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

/** The log is set aside at this size, and replaces the one that was set aside before. */
const MAX_LOG_BYTES = 128 * 1024;
const MAX_COMMAND_LENGTH = 2000;

function logPaths(environment: Environment): [older: string, current: string] {
  const folder = stateFolder(environment);
  return [join(folder, 'observed.old.jsonl'), join(folder, 'observed.jsonl')];
}

/** The oldest first. Nothing in the log can make it throw: what is damaged is left out, and named. */
export function readLog(environment: Environment): { observations: LoggedObservation[]; damaged: string[] } {
  const observations: LoggedObservation[] = [];
  const damaged = new Set<string>();
  for (const file of logPaths(environment)) {
    const lines = linesOf(file);
    if (!lines) damaged.add(file);
    for (const [index, text] of (lines ?? []).entries()) {
      try {
        if (text.trim()) observations.push({ ...v.parse(ObservationSchema, JSON.parse(text)), file, line: index + 1 });
      } catch {
        damaged.add(file);
      }
    }
  }
  return { observations, damaged: [...damaged] };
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

export function appendToLog(environment: Environment, observation: Observation): void {
  const [older, current] = logPaths(environment);
  const stats = entryAt(disk, current);
  if (stats && !stats.isFile()) throw new Error(`${current} is not a file`);
  if (stats && stats.size > MAX_LOG_BYTES) unlessMissing(() => disk.renameSync(current, older));
  const { command } = observation;
  const kept = command.length > MAX_COMMAND_LENGTH ? `${command.slice(0, MAX_COMMAND_LENGTH)}…` : command;
  // The line break comes first, so that a line which was cut short spoils no other. A command may hold a secret.
  disk.appendFileSync(current, `\n${JSON.stringify({ ...observation, command: kept })}`, { mode: 0o600 });
}
