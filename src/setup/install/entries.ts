// Our entries in a settings file: what one looks like, and how to tell it from anyone else's.
import { sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { GUARDED_TOOLS } from '../../agents/claude/tools.ts';
import { HOOK_EVENTS, type HookName } from '../install/hook-names.ts';
import { isObject, type JsonObject } from '../../host/json.ts';
import type { Settings } from './settings.ts';

/** An item of an event's array. */
export interface HookGroup {
  matcher?: unknown;
  hooks: JsonObject[];
}

/** One of our hooks, as a settings file has it. */
export interface HookEntry {
  /** Its group, with only its own handler. */
  group: HookGroup;
  /** The path to remove it by: that of the largest value that holds nothing else. */
  extent: (string | number)[];
  /** The program and its arguments; undefined when a shell runs it. */
  argv: string[] | undefined;
  /** What follows the hook's name. */
  options: string[];
}

const MATCHERS: Partial<Record<HookName, string>> = { 'pre-tool-use': Object.keys(GUARDED_TOOLS).join('|') };

/** Short for session-start, since the timeout is all that ends a process stuck on a lost network drive. */
const TIMEOUT_SECONDS: Record<HookName, number> = { 'session-start': 5, 'pre-tool-use': 10 };

/** The entry bundle, which lies beside the one that is running. */
export function ownScript(): string {
  return fileURLToPath(new URL('drive-litter.cjs', import.meta.url)).replaceAll(sep, '/');
}

/** Uses `args`, so that no shell can mangle the path. The timeout, options and extra keys of `previous` carry over. */
export function groupFor(hook: HookName, script: string, previous?: HookEntry): HookGroup {
  const launch = { type: 'command', command: 'node', args: [script, 'hook', hook, ...(previous?.options ?? [])] };
  const handler = { ...launch, timeout: TIMEOUT_SECONDS[hook], ...previous?.group.hooks[0], ...launch };
  return { ...(MATCHERS[hook] && { matcher: MATCHERS[hook] }), hooks: [handler] };
}

export function entriesOf({ hooks = {} }: Settings, hook: HookName): HookEntry[] {
  const event = HOOK_EVENTS[hook];
  const groups = hooks[event] ?? [];
  return groups.flatMap((group, groupIndex) => {
    if (!isObject(group) || !Array.isArray(group.hooks)) return [];
    const handlers: unknown[] = group.hooks;
    return handlers.flatMap((handler, index): HookEntry[] => {
      if (!isObject(handler)) return [];
      const call = ownCall(handler, hook);
      if (!call) return [];
      const depth = handlers.length > 1 ? 5 : groups.length > 1 ? 3 : Object.keys(hooks).length > 1 ? 2 : 1;
      const extent = ['hooks', event, groupIndex, 'hooks', index].slice(0, depth);
      return [{ ...call, extent, group: { ...group, hooks: [handler] } }];
    });
  });
}

/** Ours is `[node|npx] drive-litter hook NAME [--option…]` and no more: a longer command is someone's own work. */
function ownCall({ command, args }: JsonObject, hook: HookName): Pick<HookEntry, 'argv' | 'options'> | undefined {
  if (typeof command !== 'string') return undefined;
  const argv = Array.isArray(args) ? [command, ...args.map(String)] : undefined;
  const words = argv ?? simpleWords(command);
  const [program = '', verb, name, ...options] = isLauncher(words[0]) ? words.slice(1) : words;
  const isOurs =
    /(^|[/\\])drive-litter(\.cjs|\.cmd)?$/i.test(program) &&
    verb === 'hook' &&
    name === hook &&
    options.every((option) => /^--[\w-]+$/.test(option));
  return isOurs ? { argv, options } : undefined;
}

function isLauncher(program = ''): boolean {
  return /(^|[/\\])(node|npx)(\.exe)?$/i.test(program);
}

function simpleWords(command: string): string[] {
  return (command.match(/(?:"[^"]*"|'[^']*'|[^\s;&|])+|[;&|]/g) ?? []).map((word) => word.replace(/["']/g, ''));
}
