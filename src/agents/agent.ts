// What the rest of the program knows of a coding agent. Each folder beside this file holds one.
import type { ToolCall } from '../guard/context.ts';
import type { Environment } from '../host/environment.ts';
import type { JsonObject } from '../json/plain.ts';

export const HOOK_NAMES = ['session-start', 'pre-tool-use', 'post-tool-use'] as const;
export type HookName = (typeof HOOK_NAMES)[number];

export function isHookName(name: string | undefined): name is HookName {
  return HOOK_NAMES.includes(name as HookName);
}

export interface Agent {
  /** The product's name, for messages. */
  title: string;
  /** Where it keeps the user's settings. */
  homeFolder(environment: Environment): string;
  /** A variable that it sets only for its hooks. It is needed where the entries have no `--agent`. */
  hookVariable?: string;
  /** `environment.platform` is the OS that the call is taken to run on. */
  readCall(payload: JsonObject, environment: Environment): HookCall;
  /** Never approves a call, which would skip the user's own permission prompt. */
  writeReply(reply: Reply, hook: HookName, payload: JsonObject): Output;
  /** What it sends before it runs a command, for probes and benchmarks. */
  samplePayload(command: string): JsonObject;
  /** The files that it sources before each Bash call, in order. */
  sourcedFiles?(environment: Environment, sessionId?: string): SourcedFile[];
}

export interface SourcedFile {
  path: string;
  /** The variable that names it, if one does. */
  namedBy?: string;
}

/** A hook's payload, in no agent's terms. */
export interface HookCall {
  /** As the agent spells it. */
  cwd: string;
  /** The agent's own name for the tool. */
  tool?: string | undefined;
  /** One command, or one entry for each file that is written. Empty for a tool that the guard does not read. */
  toolCalls: ToolCall[];
  /** What its client was shown to do without overriding the user's permissions. */
  abilities: Abilities;
  /** Set where the hook is run on both sides of a call, since the model hears from it only afterwards. */
  phase?: 'before' | 'after';
  sessionId?: string | undefined;
  callId?: string | undefined;
  durationMs?: number | undefined;
  transcriptPath?: string | undefined;
}

export interface Abilities {
  /** Run another command in place of the call's. */
  corrects: boolean;
  /** Still match a forbidden command when `NAME=value` stands before it. */
  seesPastPrefix: boolean;
  /** Put a question to the person. */
  asks: boolean;
}

export interface Reply {
  /** For the model. */
  context?: string | undefined;
  /** For the person. */
  message?: string | undefined;
  /** Why the tool call must not run. */
  refusal?: string | undefined;
  /** The command to run in place of the call's own. */
  correction?: string | undefined;
  /** Why the person must agree to the call first. */
  question?: string | undefined;
}

export interface Output {
  /** Printed as JSON, unless every field is undefined. */
  json: JsonObject;
  stderr?: string | undefined;
  exitCode?: number | undefined;
}
