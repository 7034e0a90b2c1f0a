// Claude Code's transcripts. The format is not a stable one, so nothing about a record is taken for granted.

import { readLines } from '../../host/lines.ts';
import { GUARDED_TOOLS, isGuardedTool } from './tools.ts';
import type { RecordedCall, SkippedLine, Source } from '../recorded-call.ts';

type Fields = Partial<Record<string, unknown>>;

const [OPEN_BRACE, CLOSE_BRACE] = Buffer.from('{}');
const TYPE_KEY = Buffer.from('"type"');
/** The end of `"tool_use"`. A search is quickest when its first byte is a rare one. */
const CALL_MARK = Buffer.from('_use"');

export function* readTranscript({ path }: Source): Generator<RecordedCall | SkippedLine> {
  for (const { number: line, bytes } of readLines(path)) {
    if (!bytes) yield { line, reason: 'too-long' };
    else if (!isRecordWithoutCalls(bytes)) yield* callsOn(bytes.toString().trim(), line);
  }
}

/** Most of a transcript is tool output, which this passes over many times faster than it could be parsed. */
function isRecordWithoutCalls(bytes: Buffer): boolean {
  const looksWhole = bytes[0] === OPEN_BRACE && bytes[bytes.length - 1] === CLOSE_BRACE;
  return looksWhole && bytes.includes(TYPE_KEY) && !bytes.includes(CALL_MARK);
}

function callsOn(text: string, line: number): (RecordedCall | SkippedLine)[] {
  if (!text) return [];
  let record: Fields;
  try {
    record = Object(JSON.parse(text));
  } catch {
    return [{ line, reason: 'malformed' }];
  }
  const unknownShape: SkippedLine = { line, reason: 'unknown-shape' };
  // A progress record wraps a subagent's own record.
  const { content }: Fields = Object(record.message ?? Object(Object(record.data).message).message);
  const blocks = Array.isArray(content) ? content.map((block): Fields => Object(block)) : [];
  const uses = blocks.filter(({ type }) => type === 'tool_use');
  if (uses.length === 0) {
    const hasCallElsewhere = record.type === 'assistant' && /"type":\s*"tool_use"/.test(text);
    return typeof record.type !== 'string' || hasCallElsewhere ? [unknownShape] : [];
  }

  const timeMs = Date.parse(textOf(record.timestamp) ?? '') || undefined;
  const [sessionId, cwd] = [textOf(record.sessionId), textOf(record.cwd)];
  return uses.flatMap<RecordedCall | SkippedLine>(({ id, name: tool, input }) => {
    if (typeof tool !== 'string') return unknownShape;
    if (!isGuardedTool(tool)) return [];
    const target = textOf(Object(input)[GUARDED_TOOLS[tool].field]);
    // A monitor need not run a command.
    if (target === undefined) return tool === 'Monitor' ? [] : unknownShape;
    return { tool, text: target, line, id: textOf(id), timeMs, sessionId, cwd };
  });
}

function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}
