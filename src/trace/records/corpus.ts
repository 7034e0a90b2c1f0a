import { causeOf, UserError } from '../../host/errors.ts';
import type { FileReader } from '../../host/file-system.ts';
import { decodeText } from '../../host/text-file.ts';
import { GUARDED_TOOLS, SHELL_TOOLS, type ToolName } from '../../agents/claude/tools.ts';
import type { CallOrSkip } from '../../agents/recorded-call.ts';
import { readLines } from '../../host/lines.ts';
import type { Shell } from '../../shell/model.ts';

export interface CorpusCall {
  /** Undefined for a bare string, whose shell the caller chooses. */
  tool: ToolName | undefined;
  /** The command, or a file tool's target. */
  text: string;
}

export interface CorpusEntry extends CorpusCall {
  line: number;
}

const MAX_CORPUS_BYTES = 256 * 1024 * 1024;
const FORMAT_HINT = 'Each line is a JSON string, or an object like {"tool": "PowerShell", "command": "git status"}.';

/** Every entry of a corpus file. One unreadable line is a UserError that names it. */
export function readCorpus(path: string, files: FileReader): CorpusEntry[] {
  return linesOf(path, files).flatMap((source, index) => {
    try {
      const call = parseCorpusLine(source);
      return call ? [{ ...call, line: index + 1 }] : [];
    } catch (error) {
      throw new UserError(`${path}:${index + 1}: ${causeOf(error)}`, FORMAT_HINT);
    }
  });
}

/** Unlike `readCorpus`, it counts a bad line and carries on. */
export function* streamCorpus(path: string, defaultShell: Shell): Generator<CallOrSkip> {
  for (const { number: line, bytes } of readLines(path)) {
    try {
      const call = bytes && parseCorpusLine(bytes.toString());
      if (!bytes) yield { line, reason: 'too-long' };
      if (!call) continue;
      const tool = call.tool ?? SHELL_TOOLS[defaultShell];
      const form = GUARDED_TOOLS[tool];
      yield { tool, shell: 'shell' in form ? form.shell : undefined, text: call.text, line };
    } catch (error) {
      yield { line, reason: error instanceof SyntaxError ? 'malformed' : 'unknown-shape' };
    }
  }
}

function linesOf(path: string, files: FileReader): string[] {
  try {
    if (files.statSync(path).size > MAX_CORPUS_BYTES) throw new Error('it is larger than 256 MiB');
    return decodeText(files.readFileSync(path)).split(/\r\n?|\n/);
  } catch (error) {
    throw new UserError(`Cannot read the corpus ${path}: ${causeOf(error)}`);
  }
}

/** Undefined for a blank or `#` line. Throws, with the reason, on a line that holds no call. */
export function parseCorpusLine(line: string): CorpusCall | undefined {
  const source = line.trim();
  if (source === '' || source.startsWith('#')) return undefined;
  const value: unknown = JSON.parse(source);
  return typeof value === 'string' ? { tool: undefined, text: value } : callOf(Object(value));
}

/** Takes a recorded hook payload as well as the short form. */
function callOf(record: Record<string, unknown>): CorpusCall {
  const name = record.tool ?? record.tool_name;
  const tool = name === undefined ? undefined : toolNamed(name);
  const field = tool ? GUARDED_TOOLS[tool].field : 'command';
  const text: unknown = record[field] ?? Object(record.tool_input)[field];
  if (typeof text !== 'string') throw new Error(`it has no "${field}" string`);
  return { tool, text };
}

function toolNamed(name: unknown): ToolName {
  const tools = Object.keys(GUARDED_TOOLS) as ToolName[];
  const tool = tools.find((known) => typeof name === 'string' && known.toLowerCase() === name.toLowerCase());
  if (!tool) throw new Error(`unknown tool ${JSON.stringify(name)}; choose from ${tools.join(', ')}`);
  return tool;
}
