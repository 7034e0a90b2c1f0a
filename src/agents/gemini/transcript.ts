// Gemini CLI's chats. A message is written again whenever one of its calls moves on, and the last copy wins.
import { dirname, join } from 'node:path';
import { decodeText, readTextFile } from '../../host/text-file.ts';
import { diskReader, namesIn } from '../../host/file-system.ts';
import { ancestry } from '../../paths/drive-map.ts';
import { nativeShell, textOf } from '../protocol.ts';
import {
  type CallOrSkip,
  type RecordFields,
  fieldsOf,
  folderFrom,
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
import { TOOLS } from './agent.ts';

const FILTER = recordFilter('"id"', 'Calls"', '"sessionId"');
const REFUSAL =
  /^Tool execution .*(?:blocked|denied)|^params[ /]|^Tool "\w+" not found|^Command (?:rejected|is not allowed)|User (?:denied|did not allow)/;
const MAX_DOCUMENT_BYTES = 128 * 1024 * 1024;

export const transcripts: TranscriptFormat = {
  places: (home) => namesIn(diskReader, join(home, 'tmp')).map((project) => join(home, 'tmp', project, 'chats')),
  fileName: /\.jsonl?$/i,
  recognises: ({ projectHash, type }) => typeof projectHash === 'string' || type === 'gemini',

  read(path, assumesWindows) {
    const root = projectRoot(path);
    const isWindows = root ? isWindowsFolder(root) : assumesWindows;
    const byId = new Map<string, RecordedCall>();
    let sessionId: string | undefined;

    function callOf(call: RecordFields, message: RecordFields, line: number): CallOrSkip[] {
      const tool = textOf(call.name);
      if (tool === undefined) return unknownShape(line);
      const form = Object.hasOwn(TOOLS, tool) ? TOOLS[tool] : undefined;
      if (!form) return [];
      const args = fieldsOf(call.args);
      const text = textOf(args[form.field]);
      if (text === undefined) return unknownShape(line);
      const id = textOf(call.id);
      const shell = form.shell && nativeShell(text, isWindows);
      const cwd = folderFrom(root, args.dir_path ?? args.directory);
      const isShellHidden = isWindows && shell === 'bash';
      const timeMs = timeOf(message.timestamp);
      const latest = { tool, shell, text, line, id, timeMs, sessionId, cwd, isRefused: isRefused(call), isShellHidden };
      const key = `${textOf(message.id)} ${id ?? text}`;
      const earlier = byId.get(key);
      if (earlier) Object.assign(earlier, latest, { typed: earlier.typed ?? earlier.text });
      else byId.set(key, latest);
      return earlier ? [] : [latest];
    }

    function callsIn(record: RecordFields, line: number): CallOrSkip[] {
      if (!['id', 'sessionId'].some((key) => key in record) && !Object.keys(record)[0]?.startsWith('$')) {
        return unknownShape(line);
      }
      sessionId ??= textOf(record.sessionId);
      return [record, ...listOf(record.messages ?? fieldsOf(record.$set).messages)].flatMap((message) =>
        listOf(message.toolCalls).flatMap((call) => callOf(call, message, line)),
      );
    }

    if (!/\.json$/i.test(path)) return readRecords(path, FILTER, callsIn);
    // Older versions keep a whole chat as one document.
    if (diskReader.statSync(path).size > MAX_DOCUMENT_BYTES) throw new Error('it is larger than 128 MiB');
    const chat = parseFields(decodeText(diskReader.readFileSync(path)));
    return chat ? callsIn(chat, 1) : [{ line: 1, reason: 'malformed' }];
  },
};

function isRefused({ result }: RecordFields): boolean {
  const errors = listOf(result).map(({ functionResponse }) => fieldsOf(fieldsOf(functionResponse).response).error);
  return errors.some((error) => REFUSAL.test(textOf(error) ?? ''));
}

/** A chat does not name its folder. A file beside `chats` does, and a subagent's chat lies one folder deeper. */
function projectRoot(path: string): string | undefined {
  return ancestry(dirname(path))
    .slice(1, 3)
    .map((folder) => readTextFile(join(folder, '.project_root')).text.trim())
    .find(Boolean);
}
