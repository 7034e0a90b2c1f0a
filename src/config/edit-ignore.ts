// Changes to the `ignore` and `disposable` lists of the user's config that keep its comments, layout and encoding.
import { resolve } from 'node:path';
import { remembering } from '../collections/maps.ts';
import type { Environment } from '../host/environment.ts';
import { causeOf, UserError } from '../host/errors.ts';
import { appendToArray, removeValue } from '../json/edit-jsonc.ts';
import { readTextFile, requireReplaceable, type TextFile } from '../host/text-file.ts';
import { type Drive, isOnDrive } from '../paths/drive-map.ts';
import { isPrintable } from '../paths/printable.ts';
import { spell } from '../paths/spellings.ts';
import { sameName } from '../paths/windows-path.ts';
import { asGitPattern, faultInPattern } from './disposable.ts';
import { isAbsoluteEntry, pathOfEntry } from './ignore.ts';
import { configPath } from './load.ts';
import { parseConfig } from './schema.ts';

export interface IgnoreChange {
  /** As the file spells it, or will. */
  pattern: string;
  change: 'add' | 'remove' | 'none';
}

export type ListName = 'ignore' | 'disposable';

export interface IgnorePlan {
  file: TextFile;
  list: ListName;
  changes: IgnoreChange[];
  /** What the file is to hold. */
  text: string;
}

type Settings = Environment & { drives: readonly Drive[] };

export function readLists(environment: Environment): { file: TextFile } & Record<ListName, string[]> {
  const path = configPath(environment);
  try {
    const file = readTextFile(path);
    const { ignore, disposable } = parseConfig(file.bytes ?? new Uint8Array());
    return { file, ignore: [...ignore], disposable: [...disposable] };
  } catch (error) {
    throw new UserError(`Cannot use the config file ${path}: ${causeOf(error)}`, 'The file was left as it was.');
  }
}

/** A pattern may be typed in any spelling, and need not match anything yet. */
export function planIgnore(
  settings: Settings,
  direction: 'add' | 'remove',
  typed: readonly string[],
  list: ListName = 'ignore',
): IgnorePlan {
  const { file, [list]: entries } = readLists(settings);
  const entryFor = remembering((text) => (list === 'ignore' ? pathEntryFor(settings, text) : nameEntryFor(text)));
  let { text } = file;
  const changes = typed.map((argument): IgnoreChange => {
    const pattern = entryFor(argument);
    const isSame = (entry: string): boolean => sameName(entryFor(entry).normalize(), pattern.normalize());
    const listed = entries.find(isSame);
    if (Boolean(listed) === (direction === 'add')) return { pattern: listed ?? pattern, change: 'none' };

    if (direction === 'add') {
      text = appendToArray(text, [list], pattern);
      entries.push(pattern);
    } else {
      for (let index = entries.findIndex(isSame); index >= 0; index = entries.findIndex(isSame)) {
        text = removeValue(text, [list, index]);
        entries.splice(index, 1);
      }
    }
    return { pattern: listed ?? pattern, change: direction };
  });
  if (text !== file.text) requireReplaceable(file);
  return { file, list, changes, text };
}

function nameEntryFor(typed: string): string {
  const fault = faultInPattern(typed);
  if (fault) throw new UserError(`${JSON.stringify(typed)} ${fault}`);
  // Git Bash would take /dist/ for a path, and convert it.
  return asGitPattern(typed).replace(/^(!?)\//, '$1./');
}

/** Forward slashes need no escape in JSON, or in a shell. */
function pathEntryFor({ cwd, drives }: Settings, typed: string): string {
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
