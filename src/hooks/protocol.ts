// What Claude Code sends a hook, and what it makes of the answer.
import type { ToolCall } from '../guard/context.ts';
import type { Environment } from '../host/environment.ts';
import { GUARDED_TOOLS, isGuardedTool, toolCallOf } from '../agents/claude/tools.ts';
import { HOOK_EVENTS, type HookName } from '../agents/hook-names.ts';
import { isObject, type JsonObject } from './json-object.ts';

export interface Invocation {
  hook: HookName;
  /** What follows the hook's name on the command line. */
  options: readonly string[];
  environment: Environment;
  /** The payload of pre-tool-use; undefined when it is over the limit. */
  input: string | undefined;
}

export interface Reply {
  /** For the model. */
  context?: string | undefined;
  /** For the person. */
  message?: string | undefined;
  /** Why the tool call must not run. */
  refusal?: string | undefined;
}

export interface Output {
  stdout: string;
  stderr: string;
  exitCode: 0 | 2;
}

/** Far above the guard's own limit on a command, since the payload of a Write also carries the file. */
export const MAX_PAYLOAD_BYTES = 16 * 1024 * 1024;

/** Claude Code diverts a string of more than 10,000 characters to a file. */
const MAX_STRING_LENGTH = 9000;

/** Empty input is an empty payload. Undefined if it is anything but a JSON object. */
export function parsePayload(text: string): JsonObject | undefined {
  try {
    // trim() also drops the byte order mark that PowerShell puts on a pipe.
    const payload: unknown = JSON.parse(text.trim() || '{}');
    return isObject(payload) ? payload : undefined;
  } catch {
    return undefined;
  }
}

/** Undefined for a tool that the guard does not read, and for a call with nothing to read. */
export function toolCallIn({ tool_name: tool, tool_input: input }: JsonObject): ToolCall | undefined {
  if (!isGuardedTool(tool) || !isObject(input)) return undefined;
  const text = input[GUARDED_TOOLS[tool].field];
  return typeof text === 'string' ? toolCallOf({ tool, text }) : undefined;
}

/** Never says "allow", which would skip the user's own permission prompt. */
export function outputOf(hook: HookName, reply: Reply): Output {
  const [context, message, refusal] = [reply.context, reply.message, reply.refusal].map(clipped);
  // A refusal is given twice over: a `pwsh -Command` wrapper turns exit 2 into 1, and then the JSON decides.
  const verdict = refusal
    ? { permissionDecision: 'deny', permissionDecisionReason: refusal }
    : context && { additionalContext: context };
  const hookSpecificOutput = verdict ? { hookEventName: HOOK_EVENTS[hook], ...verdict } : undefined;
  return {
    stdout: verdict || message ? `${JSON.stringify({ systemMessage: message, hookSpecificOutput })}\n` : '',
    // After exit 2 only stderr is read.
    stderr: refusal ? `${refusal}\n${message ? `${message}\n` : ''}` : '',
    exitCode: refusal ? 2 : 0,
  };
}

function clipped(text: string | undefined): string | undefined {
  if (!text) return undefined;
  return text.length > MAX_STRING_LENGTH
    ? `${text.slice(0, MAX_STRING_LENGTH).replace(/[\ud800-\udbff]$/, '')}…`
    : text;
}
