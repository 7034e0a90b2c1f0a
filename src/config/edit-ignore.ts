// Changes to the `ignore` list of the user's config that keep its comments, layout and encoding.
import { resolve } from 'node:path';
import type { Environment } from '../host/environment.ts';
import { causeOf, UserError } from '../host/errors.ts';
import { appendToArray, removeValue, repeatedKey } from '../json/edit-jsonc.ts';
import { readTextFile, requireReplaceable, type TextFile } from '../host/text-file.ts';
import { type Drive, isOnDrive } from '../paths/drive-map.ts';
import { isPrintable } from '../paths/printable.ts';
import { spell } from '../paths/spellings.ts';
import { sameName } from '../paths/windows-path.ts';
import { isAbsoluteEntry, pathOfEntry } from './ignore.ts';
import { configPath } from './load.ts';
import { parseConfig } from './schema.ts';

export interface IgnoreChange {
  /** As the file spells it, or will. */
  pattern: string;
  change: 'add' | 'remove' | 'none';
}

export interface IgnorePlan {
  file: TextFile;
  changes: IgnoreChange[];
  /** What the file is to hold. */
  text: string;
}

type Settings = Environment & { drives: readonly Drive[] };

export function readIgnoreList(environment: Environment): { file: TextFile; entries: string[] } {
  const path = configPath(environment);
  try {
    const file = readTextFile(path);
    if (repeatedKey(file.text, 'ignore')) throw new Error('"ignore" is given twice');
    return { file, entries: file.bytes ? parseConfig(file.bytes).ignore : [] };
  } catch (error) {
    throw new UserError(`Cannot use the config file ${path}: ${causeOf(error)}`, 'The file was left as it was.');
  }
}

/** A pattern may be typed in any spelling, and need not match anything yet. */
export function planIgnore(settings: Settings, direction: 'add' | 'remove', typed: readonly string[]): IgnorePlan {
  const { file, entries } = readIgnoreList(settings);
  let { text } = file;
  const changes = typed.map((argument): IgnoreChange => {
    const pattern = entryFor(settings, argument);
    const isSame = (entry: string): boolean => sameName(entryFor(settings, entry), pattern);
    const listed = entries.find(isSame);
    if (Boolean(listed) === (direction === 'add')) return { pattern: listed ?? pattern, change: 'none' };

    if (direction === 'add') {
      text = appendToArray(text, ['ignore'], pattern);
      entries.push(pattern);
    } else {
      for (let index = entries.findIndex(isSame); index >= 0; index = entries.findIndex(isSame)) {
        text = removeValue(text, ['ignore', index]);
        entries.splice(index, 1);
      }
    }
    return { pattern: listed ?? pattern, change: direction };
  });
  if (text !== file.text) requireReplaceable(file);
  return { file, changes, text };
}

/** Forward slashes need no escape in JSON, or in a shell. */
function entryFor({ cwd, drives }: Settings, typed: string): string {
  if (!typed) throw new UserError('A pattern cannot be empty');
  if (!isPrintable(typed)) throw new UserError(`${typed} holds a control character`, 'Write * in its place.');
  if (!isAbsoluteEntry(typed) && /^[a-z]:/i.test(typed)) {
    throw new UserError(
      `${typed} has no slash after its drive`,
      'Bash drops unquoted backslashes: write the path with forward slashes.',
    );
  }
  const path = pathOfEntry(drives, isAbsoluteEntry(typed) ? typed : resolve(cwd, typed.replaceAll('\\', '/')));
  return isOnDrive({ path }) ? spell(path, 'slash') : path.replaceAll('\\', '/');
}
