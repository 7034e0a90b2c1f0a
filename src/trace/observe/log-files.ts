// Where the hook's log lies. Apart from log.ts, which a hook loads only when it has seen something.
import { join } from 'node:path';
import type { Environment } from '../../host/environment.ts';
import { stateFolder } from './looks.ts';

export function logPaths(environment: Environment): [older: string, current: string] {
  const folder = stateFolder(environment);
  return [join(folder, 'calls.old.jsonl'), join(folder, 'calls.jsonl')];
}

/** An earlier release kept whole commands in these. */
export function wholeCommandLogs(environment: Environment): string[] {
  return ['observed.old.jsonl', 'observed.jsonl'].map((name) => join(stateFolder(environment), name));
}

/** Every file that may hold a part of the log, the oldest first. */
export function logFiles(environment: Environment): string[] {
  return [...wholeCommandLogs(environment), ...logPaths(environment)];
}
