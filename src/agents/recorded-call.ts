// What an agent's transcript reader gives, and the part of reading that they all share.
import { posix, win32 } from 'node:path';
import type { Environment } from '../host/environment.ts';
import { readLines } from '../host/lines.ts';
import type { Shell } from '../shell/model.ts';

/** A command or a file write, with whatever its record says about it. */
export interface RecordedCall {
  /** The agent's own name for the tool. */
  tool: string;
  /** The shell that ran it. Undefined for a file write. */
  shell: Shell | undefined;
  /** The command, or the path of the file. */
  text: string;
  /** What the model wrote, where the record shows that something else may have run, as after a hook's correction. */
  typed?: string | undefined;
  line: number;
  /** The same in every transcript that repeats the call. */
  id?: string | undefined;
  timeMs?: number | undefined;
  sessionId?: string | undefined;
  cwd?: string | undefined;
  /** It never ran: a hook, a policy or the user stopped it, or the agent dropped it. */
  isRefused?: boolean;
  /** A hook is not told the shell, and so would not correct the call. */
  isShellHidden?: boolean;
}

/** An `indirect` line holds a call whose text a script works out, or text that was typed into a running program. */
export type SkipReason = 'too-long' | 'malformed' | 'unknown-shape' | 'indirect';

export interface SkippedLine {
  line: number;
  reason: SkipReason;
}

export type CallOrSkip = RecordedCall | SkippedLine;

/** No agent promises a stable format, so nothing about a record is taken for granted. */
export type RecordFields = Partial<Record<string, unknown>>;

export type TranscriptFormat = ReadableTranscripts | UnreadTranscripts;

export interface ReadableTranscripts {
  /** The folders to search, given the agent's home folder. */
  places(home: string, environment: Environment): string[];
  /** Which files in those folders are transcripts. */
  fileName: RegExp;
  /** Whether one of a file's first records shows it to be this agent's. */
  recognises(record: RecordFields): boolean;
  /** `assumesWindows` decides the shell only where the transcript does not show the OS. */
  read(path: string, assumesWindows: boolean): CallOrSkip[];
}

export interface UnreadTranscripts extends Pick<ReadableTranscripts, 'places'> {
  whyUnread: string;
}

export interface RecordFilter {
  /** Bytes that every record of the format holds. */
  signature: Buffer;
  /** A record with none of these is of no interest. A search is quickest when its first byte is a rare one. */
  marks: Buffer[];
}

const [OPEN_BRACE, CLOSE_BRACE] = Buffer.from('{}');

/**
 * Gathers what `callsIn` makes of each record of a JSON Lines file. It may mark an earlier call as refused, which is
 * why the calls come all at once. Most of a transcript is tool output, which the filter passes over unparsed.
 */
export function readRecords(
  path: string,
  { signature, marks }: RecordFilter,
  callsIn: (record: RecordFields, line: number, text: string) => CallOrSkip[],
): CallOrSkip[] {
  const entries: CallOrSkip[] = [];
  for (const { number: line, bytes } of readLines(path)) {
    if (!bytes) {
      entries.push({ line, reason: 'too-long' });
      continue;
    }
    const looksWhole = bytes[0] === OPEN_BRACE && bytes[bytes.length - 1] === CLOSE_BRACE;
    if (looksWhole && bytes.includes(signature) && !marks.some((mark) => bytes.includes(mark))) continue;
    const text = bytes.toString().trim();
    if (!text) continue;
    const record = parseFields(text);
    if (!record) entries.push({ line, reason: 'malformed' });
    else for (const entry of callsIn(record, line, text)) entries.push(entry);
  }
  return entries;
}

export function recordFilter(signature: string, ...marks: string[]): RecordFilter {
  return { signature: Buffer.from(signature), marks: marks.map((mark) => Buffer.from(mark)) };
}

/** Undefined for anything but JSON. */
export function parseFields(text: unknown): RecordFields | undefined {
  try {
    return typeof text === 'string' ? fieldsOf(JSON.parse(text)) : undefined;
  } catch {
    return undefined;
  }
}

export function fieldsOf(value: unknown): RecordFields {
  return Object(value);
}

export function listOf(value: unknown): RecordFields[] {
  return Array.isArray(value) ? value.map(fieldsOf) : [];
}

export function timeOf(timestamp: unknown): number | undefined {
  return (typeof timestamp === 'string' && Date.parse(timestamp)) || undefined;
}

export function unknownShape(line: number): SkippedLine[] {
  return [{ line, reason: 'unknown-shape' }];
}

export function isWindowsFolder(folder: string): boolean {
  return /^(?:[a-z]:|\\\\)/i.test(folder);
}

/** A folder that a call names, which may be relative to its session's. */
export function folderFrom(cwd: string | undefined, folder: unknown): string | undefined {
  if (typeof folder !== 'string' || !folder) return cwd;
  if (isWindowsFolder(folder) || folder.startsWith('/')) return folder;
  return cwd && (isWindowsFolder(cwd) ? win32 : posix).join(cwd, folder);
}
