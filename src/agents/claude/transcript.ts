// Claude Code's transcripts: a call is a block of the model's message, and a later record holds its result.
import { join } from 'node:path';
import { textOf } from '../protocol.ts';
import {
  type CallOrSkip,
  type RecordFields,
  fieldsOf,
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

/** Versions that write no `toolDenialKind` say so only in words. */
const REFUSAL = /^(?:PreToolUse:\w+ hook (?:blocking )?error|The user doesn't want to proceed|Permission to use )/;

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
  const text = textOf(fieldsOf(input)[form.field]);
  // A monitor need not run a command.
  if (text === undefined) return tool === 'Monitor' ? [] : unknownShape(line);
  const shell = 'shell' in form ? form.shell : undefined;
  const [sessionId, cwd] = [textOf(record.sessionId), textOf(record.cwd)];
  return [{ tool, shell, text, line, id: textOf(id), timeMs: timeOf(record.timestamp), sessionId, cwd }];
}

/** `is_error` alone proves nothing: a command that failed did run. */
function noteRefusals(
  { toolDenialKind }: RecordFields,
  blocks: RecordFields[],
  byId: Map<unknown, RecordedCall>,
): void {
  for (const { tool_use_id: id, is_error: isError, content } of blocks) {
    const call = id === undefined ? undefined : byId.get(id);
    if (call && (toolDenialKind || (isError && REFUSAL.test(textOf(content) ?? '')))) call.isRefused = true;
  }
}

/** A hook may replace a call's input, and then that is what runs. */
function noteRewrite({ toolUseID, stdout }: RecordFields, byId: Map<unknown, RecordedCall>): void {
  const call = toolUseID === undefined ? undefined : byId.get(toolUseID);
  if (!call || !isGuardedTool(call.tool)) return;
  const { updatedInput } = fieldsOf(parseFields(stdout)?.hookSpecificOutput);
  call.text = textOf(fieldsOf(updatedInput)[GUARDED_TOOLS[call.tool].field]) ?? call.text;
}
