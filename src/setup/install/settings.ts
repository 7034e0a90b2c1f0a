// Claude Code's settings files.
import { causeOf, UserError } from '../../host/errors.ts';
import { repeatedKey } from '../../host/json-edit.ts';
import { parseJsonc } from '../../host/jsonc.ts';
import { readTextFile, type TextFile } from '../../host/text-file.ts';
import { HOOK_EVENTS } from '../install/hook-names.ts';
import { isObject, type JsonObject } from '../../host/json.ts';

/** Only the way down to our two events is checked. What other people put there is theirs. */
export interface Settings extends JsonObject {
  hooks?: Record<string, unknown[] | undefined>;
}

export interface SettingsFile extends TextFile {
  settings: Settings;
}

/** A missing or empty file has no settings. One that cannot be understood is a UserError. */
export function readSettings(path: string): SettingsFile {
  try {
    const file = readTextFile(path);
    return { ...file, settings: parseSettings(file.text) };
  } catch (error) {
    throw new UserError(`Cannot use the settings file ${path}: ${causeOf(error)}`, 'The file was left as it was.');
  }
}

export function parseSettings(text: string): Settings {
  const parsed = parseJsonc(text);
  const settings = parsed === undefined ? {} : parsed;
  if (!isObject(settings)) throw new Error('it must hold one JSON object');
  const { hooks = {} } = settings;
  if (!isObject(hooks)) throw new Error('"hooks" must be an object');
  const misshapen = Object.values(HOOK_EVENTS).find((event) => event in hooks && !Array.isArray(hooks[event]));
  if (misshapen) throw new Error(`"hooks.${misshapen}" must be an array`);
  const repeated = repeatedKey(text, 'hooks');
  if (repeated) throw new Error(`"${repeated}" is given twice`);
  return settings;
}
