import type { AgentSettings, SettingsContent } from '../agents/agent-settings.ts';
import { causeOf, UserError } from '../host/errors.ts';
import { readTextFile, type TextFile } from '../host/text-file.ts';

export interface SettingsFile extends TextFile, SettingsContent {}

/** A missing or empty file has no entries. One that cannot be understood is a UserError. */
export function readSettingsFile(settings: AgentSettings, path: string): SettingsFile {
  try {
    const file = readTextFile(path);
    return { ...file, ...settings.read(file.text) };
  } catch (error) {
    throw new UserError(`Cannot use the settings file ${path}: ${causeOf(error)}`, 'The file was left as it was.');
  }
}
