// How `install` and `doctor` see an agent's settings, whatever their format.
import type { Environment } from '../host/environment.ts';
import type { JsonObject } from '../json/plain.ts';
import type { HookName } from './agent.ts';
import type { HookCommand, Program } from './hook-command.ts';

/** The one that overrides the others comes first. */
export const SETTINGS_SCOPES = ['local', 'project', 'user'] as const;
export type SettingsScope = (typeof SETTINGS_SCOPES)[number];

/** Short for session-start, since the timeout is all that ends a process stuck on a lost network drive. */
export const TIMEOUT_SECONDS: Record<HookName, number> = { 'session-start': 5, 'pre-tool-use': 10, 'post-tool-use': 5 };

export interface AgentSettings {
  /** An agent with no private file for a project gives the shared one for `local` too. */
  pathOf(scope: SettingsScope, environment: Environment): string;
  /** Throws if the text cannot be understood. */
  read(text: string): SettingsContent;
  /** The text with one hook set to start `program`, or removed. Empty when a file of our own has no use left. */
  edit(text: string, hook: HookName, program: Program | undefined): string;
  /** The events that each hook must be set for. */
  triggers: Record<HookName, Trigger[]>;
  /** What it puts up with in a JSON file. We read more, but it then runs none of that file's hooks. */
  accepts?: { byteOrderMark: boolean; comments: boolean };
  /** Every setting that would keep our hooks from running. */
  switches(environment: Environment): HookSwitch[];
  /** Variables that do the same when they are on. */
  offVariables?: string[];
  /** What the user must do before new hooks run. */
  firstUse: string;
  /** What `doctor` cannot see, although a hook depends on it. */
  unseenCondition?: string;
}

export interface HookSwitch {
  /** With a dot for each level. */
  key: string;
  /** JSON or TOML. The first that gives the key decides. */
  files: string[];
  /** `names` are what the agent calls our entries. */
  isOff: (value: unknown, names: string[]) => boolean;
}

export interface Trigger {
  event: string;
  tools?: string[];
}

export interface SettingsContent {
  /** Ours, and no one else's. */
  entries: HookEntry[];
  /** The variables that it sets for the agent's commands. */
  variables?: JsonObject;
  /** Whether it turns this package on or off as a plugin, if it says. */
  enablesPlugin?: boolean | undefined;
}

/** One of our hooks, as a settings file has it. */
export interface HookEntry extends HookCommand {
  event: string;
  /** As it is shown in a plan. */
  shown: JsonObject;
  /** What the agent calls it in a list of hooks to skip. */
  name?: string | undefined;
  matcher?: unknown;
  usesShell?: boolean;
  /** Why the agent will not run it. */
  fault?: string | undefined;
  /** Another agent that reads this file, and what the entry does to that one. */
  otherReader?: { agent: string; effect: 'guards' | 'disables'; scopes: SettingsScope[] } | undefined;
}
