// Bash's history file, and the one that PowerShell's PSReadLine keeps.
import { MAX_LINE_BYTES, readLines } from '../../host/lines.ts';
import type { CallOrSkip } from '../../agents/recorded-call.ts';
import type { Shell } from '../../shell/model.ts';
import { SHELL_TOOLS } from '../../agents/claude/tools.ts';

/** One line, and whether it belongs to the command on the line before. */
interface HistoryLine {
  text: string;
  continues: boolean;
  timeMs?: number | undefined;
}

/** Undefined for a line that holds no part of a command. */
type LineReader = (text: string, number: number) => HistoryLine | undefined;

/** With HISTTIMEFORMAT set, `#1700000000` comes before each command. As in Bash, only a file that starts so has multi-line ones. */
function bashLines(): LineReader {
  let isStamped = false;
  let stampMs: number | undefined;
  return (text, number) => {
    if (/^#\d{9,11}\s*$/.test(text)) {
      isStamped ||= number === 1;
      stampMs = Number(text.slice(1)) * 1000;
      return undefined;
    }
    const timeMs = stampMs;
    stampMs = undefined;
    return { text, timeMs, continues: isStamped && timeMs === undefined };
  };
}

/** PSReadLine ends every line of a command but the last with a backtick. */
function powerShellLines(): LineReader {
  let isOpen = false;
  return (text) => {
    const continues = isOpen;
    isOpen = text.endsWith('`');
    return { text: isOpen ? text.slice(0, -1) : text, continues };
  };
}

export function* readHistory(path: string, shell: Shell): Generator<CallOrSkip> {
  const readLine = shell === 'bash' ? bashLines() : powerShellLines();
  let entry: CallOrSkip | undefined;
  for (const { number: line, bytes } of readLines(path)) {
    const piece = readLine(bytes?.toString() ?? '', line);
    if (!piece) continue;
    if (!entry || !piece.continues) {
      yield* unlessBlank(entry);
      entry = { tool: SHELL_TOOLS[shell], shell, text: piece.text, line, timeMs: piece.timeMs };
    } else if ('text' in entry) entry.text += `\n${piece.text}`;

    if (!bytes || ('text' in entry && entry.text.length > MAX_LINE_BYTES))
      entry = { line: entry.line, reason: 'too-long' };
    else if (bytes.includes(0)) entry = { line: entry.line, reason: 'malformed' };
  }
  yield* unlessBlank(entry);
}

function unlessBlank(entry: CallOrSkip | undefined): CallOrSkip[] {
  return !entry || ('text' in entry && !entry.text.trim()) ? [] : [entry];
}
