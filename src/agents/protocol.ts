// The parts of a payload and of a reply that several agents have in common.
import { posix, win32 } from 'node:path';
import type { ToolCall } from '../guard/context.ts';
import type { Environment } from '../host/environment.ts';
import { isObject, type JsonObject } from '../json/plain.ts';
import type { Shell } from '../shell/model.ts';
import type { Abilities, HookCall, Reply } from './agent.ts';

/** How to read one tool's input. With neither `shell` nor `isPatch`, `field` is the path of a file that it writes. */
export interface ToolForm {
  field: string;
  /** `native` is the shell that the agent picks for the OS. With `any` it may run another, and does not say so. */
  shell?: Shell | 'native' | 'any';
  isPatch?: boolean;
  /** The field that may name another folder to run in. */
  folder?: string;
}

export type ToolForms = Readonly<Record<string, ToolForm>>;

/** No PowerShell statement starts so. */
const STARTS_AS_BASH = /^\s*(?:export +)?\w+=/;

export function shellToolsOf(tools: ToolForms): string[] {
  return Object.keys(tools).filter((name) => tools[name]?.shell);
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** Reads a payload with the snake_case names that most agents use. The others rename their fields to these. */
export function readHookCall(
  payload: JsonObject,
  tools: ToolForms,
  { cwd, platform }: Environment,
  abilities: Abilities,
): HookCall {
  const { tool_input: input, duration_ms: durationMs } = payload;
  const tool = textOf(payload.tool_name);
  const form = tool !== undefined && Object.hasOwn(tools, tool) ? tools[tool] : undefined;
  const fields = isObject(input) ? input : {};
  return {
    cwd: folderOf(textOf(payload.cwd) || cwd, textOf(form?.folder && fields[form.folder]), platform),
    tool,
    toolCalls: form ? toolCallsIn(input, form, platform) : [],
    abilities,
    sessionId: textOf(payload.session_id),
    callId: textOf(payload.tool_use_id),
    durationMs: typeof durationMs === 'number' ? durationMs : undefined,
    transcriptPath: textOf(payload.transcript_path),
  };
}

function toolCallsIn(input: unknown, { field, shell, isPatch }: ToolForm, platform: NodeJS.Platform): ToolCall[] {
  const text = isObject(input) ? textOf(input[field]) : undefined;
  // A patch may be the whole input.
  if (isPatch) return pathsInPatch(text ?? textOf(input) ?? '').map((filePath) => ({ filePath }));
  if (text === undefined) return [];
  if (!shell) return [{ filePath: text }];
  if (shell !== 'native' && shell !== 'any') return [{ shell, command: text }];
  const isWindows = platform === 'win32';
  const likely = nativeShell(text, isWindows);
  const isShellGuessed = isWindows && (shell === 'any' || likely === 'bash');
  return [{ shell: likely, command: text, ...(isShellGuessed && { isShellGuessed }) }];
}

/** Notes on its command that a call may have asked for `folder` to start in. */
export function startingIn(folder: string | undefined, call: HookCall): HookCall {
  const toolCalls = call.toolCalls.map((each) => (folder && 'shell' in each ? { ...each, startsIn: folder } : each));
  return { ...call, toolCalls };
}

/** A tool's input with the corrected command in it, and every other field as it was. */
export function correctedInput(input: unknown, { correction }: Reply): JsonObject | undefined {
  return correction === undefined ? undefined : { ...Object(input), command: correction };
}

/** PowerShell on Windows, unless the command shows that the user or the model chose Git Bash. */
export function nativeShell(command: string, isWindows: boolean): 'bash' | 'powershell' {
  return isWindows && !STARTS_AS_BASH.test(command) ? 'powershell' : 'bash';
}

function folderOf(cwd: string, folder: string | undefined, platform: NodeJS.Platform): string {
  if (!folder) return cwd;
  return (platform === 'win32' && !cwd.startsWith('/') ? win32 : posix).resolve(cwd, folder);
}

/** The files that an `apply_patch` patch writes. A line of a file's own text starts with a sign or a space. */
export function pathsInPatch(patch: string): string[] {
  const headers = patch.matchAll(/^\*\*\* (?:Add File|Update File|Move to): (.+)/gm);
  return [...new Set(Array.from(headers, ([, path = '']) => path.trim()))];
}

/** The `hookSpecificOutput` of a reply. */
export function eventOutput(reply: Reply, hookEventName: string, input?: unknown): JsonObject | undefined {
  const fields = { ...decisionOf(reply), updatedInput: correctedInput(input, reply), additionalContext: reply.context };
  return Object.values(fields).some(Boolean) ? { hookEventName, ...fields } : undefined;
}

export function decisionOf({ refusal, question }: Reply): JsonObject {
  const reason = refusal ?? question;
  return reason ? { permissionDecision: refusal ? 'deny' : 'ask', permissionDecisionReason: reason } : {};
}

/** Refuses in both of the ways that JSON can. An exit code would not survive the shell that runs the hook. */
export function jsonReply(reply: Reply, hookEventName: string, input?: unknown): JsonObject {
  return {
    decision: reply.refusal && 'block',
    reason: reply.refusal,
    systemMessage: reply.message,
    hookSpecificOutput: eventOutput(reply, hookEventName, input),
  };
}

/** Claude Code's names for the events, which Codex and Copilot CLI have adopted. */
export const COMMON_EVENTS = {
  'session-start': 'SessionStart',
  'pre-tool-use': 'PreToolUse',
  'post-tool-use': 'PostToolUse',
} as const;
