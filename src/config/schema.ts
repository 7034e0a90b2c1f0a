import { isUtf8 } from 'node:buffer';
import * as v from 'valibot';
import { isPrintable } from '../paths/printable.ts';
import { faultInPattern } from './disposable.ts';
import { isAbsoluteEntry } from './ignore.ts';
import { ALLOW_TOKENS, type Config, RULE_LEVELS } from './vocabulary.ts';
import { parseJsonc, repeatedKey } from '../json/jsonc.ts';
import { decodeText } from '../host/text-file.ts';

const STRING_OR_COMMENT = /"(?:[^"\\\n]|\\.)*"?|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;

function oneOf<const Names extends readonly string[]>(
  noun: string,
  names: Names,
): v.GenericSchema<string, Names[number]> {
  const known = v.picklist(names, ({ received }) => `unknown ${noun} ${received}; choose from ${names.join(', ')}`);
  return v.pipe(v.string(), v.toLowerCase(), known);
}

export interface ConfigLimits {
  /** Undefined for a caller that applies no rule, and so need not load the rules to learn their names. */
  ruleNames?: readonly string[] | undefined;
  /** Whether an `ignore` entry may be relative to the file's own folder. */
  allowsRelative?: boolean;
}

function schemaFor({ ruleNames, allowsRelative = false }: ConfigLimits): v.GenericSchema<unknown, Config> {
  const ignoredPath = v.pipe(
    v.string(),
    // "C:\tmp" is valid JSON, but its \t is a tab.
    v.check(
      isPrintable,
      ({ input }) => `${JSON.stringify(input)} holds a control character; write a backslash as \\\\`,
    ),
    v.check(
      (path) => isAbsoluteEntry(path) || (allowsRelative && /^(?![a-z]:|\\)./i.test(path)),
      ({ received }) => `${received} is not an absolute path`,
    ),
  );
  const disposableName = v.pipe(
    v.string(),
    v.check(
      (pattern) => !faultInPattern(pattern),
      ({ input }) => `${JSON.stringify(input)} ${faultInPattern(input)}`,
    ),
  );
  const entries = {
    ignore: v.optional(v.array(ignoredPath), []),
    disposable: v.optional(v.array(disposableName), []),
    autoFix: v.optional(v.boolean()),
    rules: v.optional(
      v.record(ruleNames ? oneOf('rule', ruleNames) : v.pipe(v.string(), v.toLowerCase()), oneOf('level', RULE_LEVELS)),
      {},
    ),
    allow: v.optional(v.array(oneOf('token', ALLOW_TOKENS)), []),
    commitSubjectPattern: v.optional(
      v.pipe(
        v.string(),
        v.transform((source) => new RegExp(source)),
      ),
    ),
  };
  return v.pipe(
    v.unknown(),
    v.check((value) => value?.constructor === Object, 'it must hold one JSON object'),
    v.strictObject(entries, `unknown key; choose from ${Object.keys(entries).join(', ')}`),
  );
}

export function parseConfig(bytes: Uint8Array, limits: ConfigLimits = {}): Config {
  const value = valueIn(bytes);
  const result = v.safeParse(schemaFor(limits), value === undefined ? {} : value);
  if (result.success) return result.output;
  const [issue] = result.issues;
  const key = v.getDotPath(issue);
  throw new Error(key ? `${key}: ${issue.message}` : issue.message);
}

/** Refuses a file that could be read only by dropping or garbling an entry, since what it protects would be taken. */
function valueIn(bytes: Uint8Array): unknown {
  const text = decodeText(bytes);
  if (text.includes('\0')) throw new Error('it is not UTF-8, or UTF-16 with a byte order mark; save it as UTF-8');
  const isLegacy = text.includes('\ufffd') && !isUtf8(bytes);
  // In a comment such a letter does no harm.
  const garbled = isLegacy && [...text.matchAll(STRING_OR_COMMENT)].find(([token]) => /^".*\ufffd/s.test(token));
  if (garbled) {
    const line = text.slice(0, garbled.index).split('\n').length;
    throw new Error(`line ${line} is not valid UTF-8, as if it were in a legacy code page; save it as UTF-8`);
  }
  const value = parseJsonc(text);
  // A hook need not load the parser for a file in which no key is written twice. Rules are named in any letter case.
  const keys = text.toLowerCase().match(/"[\w-]+"(?=\s*[:/])/g) ?? [];
  const mayRepeat = new Set(keys).size < keys.length || text.includes('\\u00');
  const repeated = mayRepeat && repeatedKey(text.toLowerCase());
  if (repeated) throw new Error(`"${repeated}" is given twice; join the two`);
  return value;
}
