// Finds the files that record commands, and tells their formats apart.
import { basename, join } from 'node:path';
import { loadAgents } from '../../agents/index.ts';
import { type RecordFields, parseFields, type ReadableTranscripts } from '../../agents/recorded-call.ts';
import { type Environment, homeFolder } from '../../host/environment.ts';
import { causeOf, isMissing } from '../../host/errors.ts';
import { diskReader, exists } from '../../host/file-system.ts';
import { readLines } from '../../host/lines.ts';
import type { Unreadable } from '../../scan/finding.ts';
import type { Shell } from '../../shell/model.ts';
import { parseCorpusLine } from './corpus.ts';

export interface AgentLabel {
  name: string;
  title: string;
}

interface AgentFormat extends AgentLabel, ReadableTranscripts {}

export type RecordFile = { path: string } & (
  | { format: 'transcript'; agent: AgentFormat; assumesWindows: boolean }
  /** `shell` is that of the commands which do not name their own. */
  | { format: 'history' | 'corpus'; shell: Shell }
  | { format: 'unknown' }
);

export interface RecordFiles {
  /** Oldest first, so that a call which a resumed session repeats is credited to the session that made it. */
  found: RecordFile[];
  searched: string[];
  unreadable: Unreadable[];
  /** The transcripts of an agent whose format is not read. */
  unsupported: (Unreadable & { agent: string })[];
}

export interface RecordSearch {
  /** Files and folders to read instead of each agent's own. One that does not exist adds nothing. */
  named?: readonly string[] | undefined;
  withHistory?: boolean;
  /** Only say where the search would look. */
  isListOnly?: boolean;
  shell?: Shell | undefined;
  /** Told of each file as it is opened. */
  onFile?: (path: string) => void;
}

const NOT_PLAIN_COMMANDS = /\.(jsonl?|ndjson|zst|db|sqlite3?)$/i;
const BASH_HISTORY = /bash_history$/i;
const POWERSHELL_HISTORY = /host_history\.txt$/i;
const ANY_RECORD = /\.(jsonl|ndjson)(\.zst)?$|^session-.*\.json$|bash_history$|host_history\.txt$/i;
const LINES_SNIFFED = 20;

export async function findRecordFiles(environment: Environment, search: RecordSearch = {}): Promise<RecordFiles> {
  const { named, withHistory, isListOnly, shell, onFile } = search;
  const assumesWindows = shell ? shell === 'powershell' : environment.platform === 'win32';
  const files: RecordFiles = { found: [], searched: [], unreadable: [], unsupported: [] };
  const formats: AgentFormat[] = [];
  const dated = new Map<string, number>();
  const visited = new Set<string>();

  function add(path: string, fileName: RegExp): void {
    try {
      const realPath = diskReader.realpathSync.native(path);
      if (visited.has(realPath)) return;
      visited.add(realPath);
      const stats = diskReader.statSync(path);
      if (stats.isFile()) dated.set(path, stats.mtimeMs);
      else if (stats.isDirectory()) addFolder(path, fileName);
      else files.unreadable.push({ path, reason: 'it is not a regular file' });
    } catch (error) {
      if (!isMissing(error)) files.unreadable.push({ path, reason: causeOf(error) });
    }
  }

  function addFolder(folder: string, fileName: RegExp): void {
    for (const entry of diskReader.readdirSync(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      if (entry.isSymbolicLink())
        files.unreadable.push({ path, reason: 'it is a link, which is followed only when named' });
      else if (entry.isDirectory() || fileName.test(entry.name)) add(path, fileName);
    }
  }

  function searchIn(places: readonly string[], fileName: RegExp): void {
    for (const place of places) {
      if (!files.searched.includes(place)) files.searched.push(place);
      if (!isListOnly) add(place, fileName);
    }
  }

  for (const agent of await loadAgents()) {
    const { name, title } = agent;
    const format = await agent.loadTranscripts();
    if ('read' in format) formats.push({ ...format, name, title });
    const home = agent.homeFolder(environment);
    try {
      const places = named ? [] : format.places(home, environment);
      if ('read' in format) searchIn(places, format.fileName);
      else {
        const present = places.filter((path) => exists(diskReader, path));
        files.unsupported.push(...present.map((path) => ({ agent: title, path, reason: format.whyUnread })));
      }
    } catch (error) {
      files.unreadable.push({ path: home, reason: causeOf(error) });
    }
  }
  searchIn([...(named ?? []), ...(withHistory ? ownHistoryPaths(environment) : [])], ANY_RECORD);

  for (const [path] of [...dated].toSorted(([, left], [, right]) => left - right)) {
    onFile?.(path);
    try {
      const format = formatOf(path, formats);
      if (typeof format === 'object') files.found.push({ path, format: 'transcript', agent: format, assumesWindows });
      else files.found.push({ path, format, shell: shellOfHistory(path) ?? shell ?? 'bash' });
    } catch (error) {
      files.unreadable.push({ path, reason: causeOf(error) });
    }
  }
  return files;
}

/** Where the user's Bash and PowerShell keep their history, if they have any. */
function ownHistoryPaths(environment: Environment): string[] {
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

function shellOfHistory(path: string): Shell | undefined {
  const name = basename(path);
  return BASH_HISTORY.test(name) ? 'bash' : POWERSHELL_HISTORY.test(name) ? 'powershell' : undefined;
}

/** The first line that is an agent's record or a corpus's entry decides. */
function formatOf(path: string, agents: AgentFormat[]): AgentFormat | 'history' | 'corpus' | 'unknown' {
  if (shellOfHistory(path)) return 'history';
  const lines = firstLines(path);
  const agentOf = (record: RecordFields | undefined): AgentFormat | undefined =>
    record && agents.find((agent) => agent.recognises(record));
  let mayBeCommands = !NOT_PLAIN_COMMANDS.test(path);
  if (!mayBeCommands && /^[[{]$/.test(lines[0] ?? '')) {
    // An indented document, which has one field on each line.
    const fields = /\.json$/i.test(path) ? lines.map((text) => parseFields(`{${text.replace(/,$/, '')}}`)) : [];
    return fields.map(agentOf).find(Boolean) ?? 'unknown';
  }
  for (const text of lines) {
    const record = parseFields(text);
    const agent = agentOf(record);
    if (agent) return agent;
    if (!(record && 'type' in record) && isCorpusLine(text)) return 'corpus';
    mayBeCommands &&= record === undefined && !text.includes('\0');
    // Among plain commands, one in quotes must not pass for a corpus.
    if (mayBeCommands && !/^["{]/.test(text)) break;
  }
  if (mayBeCommands) return 'history';
  return lines.length > 0 ? 'unknown' : 'corpus';
}

/** Without blank lines and comments. */
function firstLines(path: string): string[] {
  const lines: string[] = [];
  for (const { bytes } of readLines(path)) {
    const text = bytes?.toString().trim() ?? '{…';
    if (text && !text.startsWith('#')) lines.push(text);
    if (lines.length === LINES_SNIFFED) break;
  }
  return lines;
}

function isCorpusLine(text: string): boolean {
  try {
    return parseCorpusLine(text) !== undefined;
  } catch {
    return false;
  }
}
