// Claude Code's transcripts: a call is a block of the model's message, and a later record holds its result.
import { join } from 'node:path';
import { textOf } from '../protocol.ts';
import {
  type CallOrSkip,
  type RecordFields,
  fieldsOf,
  isWindowsFolder,
  listOf,
  parseFields,
  type RecordedCall,
  readRecords,
  recordFilter,
  type TranscriptFormat,
  timeOf,
  unknownShape,
} from '../recorded-call.ts';
import { GUARDED_TOOLS, isGuardedTool } from './tools.ts';

/** The ends of `"tool_use"`, `"toolDenialKind"`, `"is_error":true` and a hook's `\"updatedInput\"`. */
const FILTER = recordFilter('"type"', '_use"', 'Kind"', '_error":t', 'Input\\"');

/** Versions that write no `toolDenialKind` say only in words that a call never ran. */
const NEVER_RAN = new RegExp(
  [
    // Bad input, or a call that was dropped because another of the same turn failed.
    '<tool_use_error>|Sibling tool call errored|Cancelled: parallel',
    String.raw`(?:Hook )?PreToolUse:|Blocked by hook|Execution stopped by (?:\w+ )?hook`,
    "The user doesn't want to|Permission (?:to use|for this)|Claude requested permissions",
    'This (?:Bash )?command (?:requires approval|contains multiple operations)',
  ]
    .map((start) => `^(?:${start})`)
    .join('|'),
);

/** From this version, the error of a command that did run starts with its exit code. Any other is a refusal's reason. */
const STATES_EXIT_CODE = '2.0.30';
const RAN = /^(?:Error: )?(?:Exit code|Command (?:failed|timed out|was (?:aborted|killed))|\[Request interrupted)/;

/** From this version, the file tools read `/c/x` as `C:\x`. The transcript still keeps what was typed. */
const CONVERTS_PATHS = '1.0.106';

export const transcripts: TranscriptFormat = {
  places: (home) => [join(home, 'projects')],
  fileName: /\.(?:jsonl|ndjson)$/i,
  recognises: ({ type, message, sessionId }) =>
    typeof type === 'string' &&
    (typeof sessionId === 'string' ||
      'content' in fieldsOf(message) ||
      ['summary', 'progress', 'file-history-snapshot'].includes(type)),

  read(path) {
    const byId = new Map<unknown, RecordedCall>();
    return readRecords(path, FILTER, (record, line, text) => {
      if (typeof record.type !== 'string') return unknownShape(line);
      // A progress record wraps a subagent's own record.
      const blocks = listOf(fieldsOf(record.message ?? fieldsOf(fieldsOf(record.data).message).message).content);
      noteRefusals(record, blocks, byId);
      if (record.attachment) noteRewrite(fieldsOf(record.attachment), byId);

      const uses = blocks.filter(({ type }) => type === 'tool_use');
      const hasCallElsewhere = uses.length === 0 && record.type === 'assistant' && /"type":\s*"tool_use"/.test(text);
      const entries = hasCallElsewhere ? unknownShape(line) : uses.flatMap((use) => callOf(use, record, line));
      for (const entry of entries) if ('id' in entry && !byId.has(entry.id)) byId.set(entry.id, entry);
      return entries;
    });
  },
};

function callOf({ id, name: tool, input }: RecordFields, record: RecordFields, line: number): CallOrSkip[] {
  if (typeof tool !== 'string') return unknownShape(line);
  if (!isGuardedTool(tool)) return [];
  const form = GUARDED_TOOLS[tool];
  const typed = textOf(fieldsOf(input)[form.field]);
  // A monitor need not run a command.
  if (typed === undefined) return tool === 'Monitor' ? [] : unknownShape(line);
  const shell = 'shell' in form ? form.shell : undefined;
  const [sessionId, cwd] = [textOf(record.sessionId), textOf(record.cwd)];
  const isConverted = !shell && isWindowsFolder(cwd ?? '') && isAtLeast(record.version, CONVERTS_PATHS);
  const text = isConverted ? asWindowsPath(typed) : typed;
  return [{ tool, shell, text, line, id: textOf(id), timeMs: timeOf(record.timestamp), sessionId, cwd }];
}

function asWindowsPath(path: string): string {
  const [, letter, rest = ''] = /^\/([a-z])(\/.*)/is.exec(path) ?? [];
  return letter ? `${letter.toUpperCase()}:${rest.replaceAll('/', '\\')}` : path;
}

function isAtLeast(version: unknown, least: string): boolean {
  return typeof version === 'string' && version.localeCompare(least, 'en', { numeric: true }) >= 0;
}

/** `is_error` alone proves nothing: a command that failed did run. */
function noteRefusals(
  { toolDenialKind, version }: RecordFields,
  blocks: RecordFields[],
  byId: Map<unknown, RecordedCall>,
): void {
  for (const { tool_use_id: id, is_error: isError, content } of blocks) {
    const call = id === undefined ? undefined : byId.get(id);
    if (!call || !(toolDenialKind || isError)) continue;
    const error = textOf(content) ?? textOf(listOf(content)[0]?.text) ?? '';
    const lacksExitCode = call.shell && error && isAtLeast(version, STATES_EXIT_CODE) && !RAN.test(error);
    if (toolDenialKind || lacksExitCode || NEVER_RAN.test(error)) call.isRefused = true;
  }
}

/** A hook may replace a call's input, and then that is what runs. */
function noteRewrite({ toolUseID, stdout }: RecordFields, byId: Map<unknown, RecordedCall>): void {
  const call = toolUseID === undefined ? undefined : byId.get(toolUseID);
  if (!call || !isGuardedTool(call.tool)) return;
  const { updatedInput } = fieldsOf(parseFields(stdout)?.hookSpecificOutput);
  const text = textOf(fieldsOf(updatedInput)[GUARDED_TOOLS[call.tool].field]);
  if (text !== undefined) Object.assign(call, { text, typed: call.typed ?? call.text });
}
