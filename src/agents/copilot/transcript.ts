// Copilot CLI's event logs: one event starts a tool, and another says how it ended.
import { join } from 'node:path';
import { pathsInPatch, textOf } from '../protocol.ts';
import {
  type RecordFields,
  fieldsOf,
  type RecordedCall,
  readRecords,
  recordFilter,
  type TranscriptFormat,
  timeOf,
  unknownShape,
} from '../recorded-call.ts';

const FILTER = recordFilter('"type"', '"session.', '.execution_start"', '"denied"', '"rejected"');

export const transcripts: TranscriptFormat = {
  places: (home) => [join(home, 'session-state')],
  // Older versions name the file for its session.
  fileName: /^(?:events|[\da-f-]{36})\.jsonl$/i,
  recognises: ({ type, data }) => data !== undefined && /^(?:session|user|assistant|tool)\.\w/.test(String(type)),

  read(path) {
    let sessionId: string | undefined;
    let cwd: string | undefined;
    const started = new Map<unknown, RecordedCall[]>();
    return readRecords(path, FILTER, ({ type, timestamp, ...record }, line) => {
      if (typeof type !== 'string') return unknownShape(line);
      const data = fieldsOf(record.data);
      if (type.startsWith('session.')) {
        sessionId ??= textOf(data.sessionId);
        cwd = textOf(fieldsOf(data.context).cwd ?? data.cwd) ?? cwd;
      }
      const { code } = fieldsOf(data.error);
      if (code === 'denied' || code === 'rejected') {
        for (const call of started.get(data.toolCallId) ?? []) call.isRefused = true;
      }
      if (type !== 'tool.execution_start') return [];

      const tool = textOf(data.toolName);
      const texts = tool === undefined ? undefined : textsOf(tool, data.arguments);
      if (tool === undefined || !texts) return unknownShape(line);
      const shell = tool === 'bash' || tool === 'powershell' ? tool : undefined;
      const common = { line, id: textOf(data.toolCallId), timeMs: timeOf(timestamp), sessionId, cwd };
      const calls = texts.map((text): RecordedCall => ({ tool, shell, text, ...common }));
      started.set(data.toolCallId, calls);
      return calls;
    });
  },
};

/** The command, or the paths written. Undefined for a call that cannot be read. */
function textsOf(tool: string, input: unknown): string[] | undefined {
  const { command, path, input: patch }: RecordFields = fieldsOf(input);
  const only = (value: unknown): string[] | undefined => (typeof value === 'string' ? [value] : undefined);
  if (tool === 'bash' || tool === 'powershell') return only(command);
  if (tool === 'apply_patch') return only(patch ?? input)?.flatMap(pathsInPatch);
  const writes = tool === 'create' || tool === 'edit' || (tool === 'str_replace_editor' && command !== 'view');
  return writes ? only(path) : [];
}
