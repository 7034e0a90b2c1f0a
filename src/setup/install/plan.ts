import { isDeepStrictEqual } from 'node:util';
import { appendToArray, removeValue } from '../../host/json-edit.ts';
import { requireReplaceable } from '../../host/text-file.ts';
import type { HookChange } from './text.ts';
import { HOOK_EVENTS, type HookName } from '../install/hook-names.ts';
import { entriesOf, groupFor, ownScript } from './entries.ts';
import { parseSettings, readSettings, type SettingsFile } from './settings.ts';

export type Direction = 'install' | 'uninstall';

export interface SettingsPlan {
  file: SettingsFile;
  changes: HookChange[];
  /** What the file is to hold. */
  text: string;
}

export function planSettings(direction: Direction, path: string, hooks: readonly HookName[]): SettingsPlan {
  const file = readSettings(path);
  let { text } = file;
  const changes = hooks.map((hook): HookChange => {
    const entries = entriesOf(file.settings, hook);
    const removed = entries.map(({ group }) => group);
    const added = direction === 'install' ? [groupFor(hook, ownScript(), entries[0])] : [];
    if (isDeepStrictEqual(removed, added)) return { hook, change: 'none', removed: [], added: [] };
    text = added.reduce((edited, group) => appendToArray(edited, ['hooks', HOOK_EVENTS[hook]], group), text);
    // Removing last keeps an updated event where it was in the file.
    text = removed.reduce((edited) => withoutFirstEntry(edited, hook), text);
    return { hook, change: added.length === 0 ? 'remove' : removed.length === 0 ? 'add' : 'update', removed, added };
  });
  if (text !== file.text) requireReplaceable(file);
  return { file, changes, text };
}

function withoutFirstEntry(text: string, hook: HookName): string {
  const [entry] = entriesOf(parseSettings(text), hook);
  return entry ? removeValue(text, entry.extent) : text;
}
