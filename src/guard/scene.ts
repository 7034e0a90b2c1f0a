import type { Reading } from '../shell/model.ts';
import { readCommands } from '../shell/read.ts';
import type { GuardContext, ToolCall } from './context.ts';
import { gitCall } from './git-call.ts';
import { fileToolUse, pathUses } from './paths/uses.ts';
import type { Scene } from './rule.ts';

const NOTHING_RUN: Reading = { commands: [], exports: [], unread: [], budgetExhausted: false };

/** Text as Windows editors save it reads the same as clean text. */
export function cleanScript(text: string): string {
  return text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
}

/** What a call would run and which paths it would use. Spans index the command after `cleanScript`. */
export function analyse(call: ToolCall, context: GuardContext): Scene {
  const { env, cwd, disk } = context;
  if ('filePath' in call) {
    return { ...NOTHING_RUN, context, shell: undefined, paths: [fileToolUse(call.filePath, cwd)], gitCalls: [] };
  }
  const readScript = (path: string, from: string | undefined): string | undefined => {
    const text = disk.readScript(path, from);
    return text && cleanScript(text);
  };
  const reading = readCommands(call.shell, cleanScript(call.command), { env, cwd, readScript });
  const gitCalls = reading.commands.flatMap((command) => gitCall(command) ?? []);
  return { ...reading, context, shell: call.shell, paths: pathUses(reading.commands), gitCalls };
}
