// Finds the files that record commands, and tells their formats apart.
import { readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseCorpusLine } from './corpus.ts';
import { agentFolder, type Environment, homeFolder } from '../../host/environment.ts';
import { causeOf, isMissing } from '../../host/errors.ts';
import { readLines } from '../../host/lines.ts';
import type { ShellTool, Source } from '../../agents/recorded-call.ts';

export interface Sources {
  /** Oldest first, so that a call which a resumed session repeats is credited to the session that made it. */
  found: Source[];
  unreadable: { path: string; reason: string }[];
}

const JSON_LINES = /\.(jsonl|ndjson)$/i;
const BASH_HISTORY = /bash_history$/i;
const POWERSHELL_HISTORY = /host_history\.txt$/i;
const LINES_SNIFFED = 20;

export function ownTranscriptFolder(environment: Environment): string {
  return join(agentFolder(environment), 'projects');
}

/** Where the user's Bash and PowerShell keep their history, if they have any. */
export function ownHistoryPaths(environment: Environment): string[] {
  const { env } = environment;
  const home = homeFolder(environment);
  return [
    env.HISTFILE !== '/dev/null' && env.HISTFILE,
    // Git Bash follows HOME, which on Windows may differ from the user's profile.
    env.HOME && join(env.HOME, '.bash_history'),
    join(home, '.bash_history'),
    env.APPDATA && join(env.APPDATA, 'Microsoft', 'Windows', 'PowerShell', 'PSReadLine'),
    join(env.XDG_DATA_HOME || join(home, '.local', 'share'), 'powershell', 'PSReadLine'),
  ].flatMap((path) => path || []);
}

/** Each path is a file, or a folder to search. One that does not exist adds nothing. */
export function findSources(paths: readonly string[], shell?: ShellTool): Sources {
  const dated: { source: Source; modifiedMs: number }[] = [];
  const unreadable: Sources['unreadable'] = [];
  const visited = new Set<string>();

  function add(path: string): void {
    try {
      const realPath = realpathSync.native(path);
      if (visited.has(realPath)) return;
      visited.add(realPath);
      const stats = statSync(path);
      if (stats.isFile()) dated.push({ source: identify(path, shell), modifiedMs: stats.mtimeMs });
      else if (stats.isDirectory()) search(path);
      else unreadable.push({ path, reason: 'it is not a regular file' });
    } catch (error) {
      if (!isMissing(error)) unreadable.push({ path, reason: causeOf(error) });
    }
  }

  function search(folder: string): void {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      const isRecord = [JSON_LINES, BASH_HISTORY, POWERSHELL_HISTORY].some((pattern) => pattern.test(entry.name));
      if (entry.isSymbolicLink()) unreadable.push({ path, reason: 'it is a link, which is followed only when named' });
      else if (isRecord || entry.isDirectory()) add(path);
    }
  }

  paths.forEach(add);
  const oldestFirst = dated.toSorted((left, right) => left.modifiedMs - right.modifiedMs);
  return { found: oldestFirst.map(({ source }) => source), unreadable };
}

function identify(path: string, shell: ShellTool | undefined): Source {
  const name = basename(path);
  if (BASH_HISTORY.test(name)) return { path, format: 'history', shell: 'Bash' };
  if (POWERSHELL_HISTORY.test(name)) return { path, format: 'history', shell: 'PowerShell' };
  return { path, format: sniff(path) ?? (JSON_LINES.test(name) ? 'transcript' : 'history'), shell: shell ?? 'Bash' };
}

/** The first line that is a transcript's record or a corpus's entry decides. */
function sniff(path: string): Source['format'] | undefined {
  let damaged = 0;
  for (const { bytes } of readLines(path)) {
    const text = bytes?.toString() ?? '';
    try {
      if (text.trimStart().startsWith('{') && 'type' in JSON.parse(text)) return 'transcript';
      if (parseCorpusLine(text)) return 'corpus';
    } catch {
      // A damaged line is counted when the file is read. Among plain commands, one in quotes must not pass for a corpus.
      if (!JSON_LINES.test(path) && !/^\s*["{]/.test(text)) return 'history';
      if (++damaged === LINES_SNIFFED) break;
    }
  }
  return undefined;
}
