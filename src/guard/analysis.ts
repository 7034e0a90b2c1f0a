import type { Dialect, Reading } from '../shell/model.ts';
import { emptyReading, type ReadOptions, readCommands } from '../shell/read.ts';
import type { GuardContext, ToolCall } from './context.ts';
import { gitCommand } from './git-command.ts';
import { fileToolUse, pathUses } from './paths/uses.ts';
import type { Analysis } from './rule.ts';

/** Text as Windows editors save it reads the same as clean text. */
export function cleanScript(text: string): string {
  return text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
}

/**
 * What a call would run and which paths it would use. Spans index the command after `cleanScript`.
 * With `onPart`, a long command is handed over a part at a time, and only the last is returned.
 */
export function analyse(
  call: ToolCall | { shell: Dialect; command: string },
  context: GuardContext,
  onPart?: (part: Analysis) => void,
): Analysis {
  const { env, cwd, disk } = context;
  if ('filePath' in call) {
    return { ...emptyReading(), context, shell: undefined, paths: [fileToolUse(call.filePath, cwd)], gitCommands: [] };
  }
  const analysisOf = ({ commands, exports, unread, budgetExhausted }: Reading): Analysis => {
    const gitCommands = commands.flatMap((command) => gitCommand(command) ?? []);
    return {
      commands,
      exports,
      unread,
      budgetExhausted,
      context,
      shell: call.shell,
      paths: pathUses(commands),
      gitCommands,
    };
  };
  const options: ReadOptions = {
    env,
    cwd,
    readScript(path, from) {
      const text = disk.readScript(path, from);
      return text && cleanScript(text);
    },
    onPart: onPart && ((part) => onPart(analysisOf(part))),
  };
  return analysisOf(readCommands(call.shell, cleanScript(call.command), options));
}
