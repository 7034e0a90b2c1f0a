import type { AgentSettings, SettingsContent } from '../agents/agent-settings.ts';
import { causeOf, UserError } from '../host/errors.ts';
import { readTextFile, type TextFile } from '../host/text-file.ts';
import { firstLooseLine } from '../json/jsonc.ts';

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

/** Why the agent would not read a file that we can, and what to do about it. */
export function whyIgnored({ accepts }: AgentSettings, { bytes, text }: TextFile): string | undefined {
  if (!accepts) return undefined;
  // Only a byte order mark starts a JSON file with such a byte.
  if (!accepts.byteOrderMark && (bytes?.[0] ?? 0) > 0x7f)
    return 'it starts with a byte order mark. Save it as UTF-8 without one';
  const line = firstLooseLine(text, accepts.comments);
  const what = accepts.comments ? 'a trailing comma' : 'a comment or a trailing comma';
  return line === undefined ? undefined : `it has ${what} near line ${line}. Remove that`;
}
