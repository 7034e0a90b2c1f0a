// Settings files of the form `{ "hooks": { EVENT: [entry, …] } }`, which all but one of the agents use.
import { isObject, type JsonObject } from '../json/plain.ts';
import { appendToArray, removeValue } from '../json/edit-jsonc.ts';
import { parseJsonc, repeatedKey } from '../json/jsonc.ts';
import { HOOK_NAMES, type HookName } from './agent.ts';
import type { AgentSettings, HookEntry, SettingsContent, Trigger } from './agent-settings.ts';
import { type HookCommand, readHookCommand, wordsOf } from './hook-command.ts';

export interface JsonLayout {
  triggers: AgentSettings['triggers'];
  /** Whether an event lists groups, each with a `matcher` and `hooks`, or the handlers themselves. */
  isGrouped: boolean;
  /** The keys of a handler that start the command. */
  launch(command: Omit<HookCommand, 'agent'>): JsonObject;
  /** The keys that the user may change, such as the timeout. */
  defaults(hook: HookName): JsonObject;
  /** What else a handler of ours tells. */
  inspectHandler?(handler: JsonObject): Pick<HookEntry, 'otherReader' | 'name'>;
  /** What else the file tells. */
  inspectFile?(settings: JsonObject): Omit<SettingsContent, 'entries'>;
}

interface PlacedEntry extends HookEntry {
  handler: JsonObject;
  /** The path to remove it by: that of the largest value that holds nothing else. */
  extent: (string | number)[];
}

/** Every key with which a handler may start a command. */
const LAUNCH_KEYS = new Set(['type', 'command', 'args', 'exec', 'bash', 'powershell', 'commandWindows']);

export function jsonSettings(layout: JsonLayout): Pick<AgentSettings, 'triggers' | 'read' | 'edit'> {
  return {
    triggers: layout.triggers,

    read(text) {
      const settings = parseSettings(text, layout);
      const entries = HOOK_NAMES.flatMap((hook) => entriesOf(settings, hook, layout));
      return { entries, ...layout.inspectFile?.(settings) };
    },

    edit(original, hook, program) {
      const entriesIn = (text: string): PlacedEntry[] => entriesOf(parseSettings(text, layout), hook, layout);
      const old = entriesIn(original);
      let text = original;
      for (const trigger of program ? layout.triggers[hook] : []) {
        const previous = old.find(({ event }) => event === trigger.event) ?? old[0];
        const launch = program && layout.launch({ program, hook, options: previous?.options ?? [] });
        const kept = Object.entries(previous?.handler ?? {}).filter(
          ([key]) => !LAUNCH_KEYS.has(key) && key !== 'matcher',
        );
        const handler = { type: 'command', ...launch, ...layout.defaults(hook), ...Object.fromEntries(kept) };
        text = appendToArray(text, ['hooks', trigger.event], itemFor(handler, trigger, layout));
      }
      // Removing last keeps an updated event where it was in the file.
      for (const { event } of old) {
        const first = entriesIn(text).find((entry) => entry.event === event);
        if (first) text = removeValue(text, first.extent);
      }
      return text;
    },
  };
}

function itemFor(handler: JsonObject, { tools }: Trigger, { isGrouped }: JsonLayout): JsonObject {
  const matcher = tools && { matcher: tools.join('|') };
  return isGrouped ? { ...matcher, hooks: [handler] } : { ...matcher, ...handler };
}

/** Only the way down to our events is checked. What other people put there is theirs. */
function parseSettings(text: string, { triggers }: JsonLayout): JsonObject {
  const parsed = parseJsonc(text);
  const settings = parsed === undefined ? {} : parsed;
  if (!isObject(settings)) throw new Error('it must hold one JSON object');
  const { hooks = {} } = settings;
  if (!isObject(hooks)) throw new Error('"hooks" must be an object');
  const misshapen = Object.values(triggers)
    .flat()
    .find(({ event }) => event in hooks && !Array.isArray(hooks[event]));
  if (misshapen) throw new Error(`"hooks.${misshapen.event}" must be an array`);
  const repeated = repeatedKey(text, 'hooks');
  if (repeated) throw new Error(`"${repeated}" is given twice`);
  return settings;
}

function entriesOf(settings: JsonObject, hook: HookName, layout: JsonLayout): PlacedEntry[] {
  const events: Record<string, unknown[] | undefined> = Object(settings.hooks);
  return layout.triggers[hook].flatMap(({ event }) =>
    (events[event] ?? []).flatMap((item, itemIndex, items) => {
      if (!isObject(item)) return [];
      const handlers: unknown = layout.isGrouped ? item.hooks : [item];
      return (Array.isArray(handlers) ? handlers : []).flatMap((handler: unknown, index, siblings): PlacedEntry[] => {
        const command = isObject(handler) && commandOf(handler);
        if (!command || command.hook !== hook) return [];
        const depth = siblings.length > 1 ? 5 : items.length > 1 ? 3 : Object.keys(events).length > 1 ? 2 : 1;
        const entry: PlacedEntry = {
          ...command,
          ...layout.inspectHandler?.(handler),
          event,
          shown: layout.isGrouped ? { ...item, hooks: [handler] } : item,
          matcher: item.matcher,
          usesShell: !Array.isArray(handler.args),
          fault: handler.type === 'command' ? undefined : 'its "type" is not "command"',
          handler,
          extent: ['hooks', event, itemIndex, 'hooks', index].slice(0, depth),
        };
        return [entry];
      });
    }),
  );
}

function commandOf({ command, exec = command, bash, powershell, args }: JsonObject): HookCommand | undefined {
  const start = exec ?? bash ?? powershell;
  if (typeof start !== 'string') return undefined;
  return readHookCommand(Array.isArray(args) ? [start, ...args.map(String)] : wordsOf(start));
}
