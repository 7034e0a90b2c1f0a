import * as v from 'valibot';
import { isPrintable } from '../paths/printable.ts';
import { readDrivePath } from '../paths/spellings.ts';
import { ALLOW_TOKENS, type Config, RULE_LEVELS, RULE_NAMES } from './vocabulary.ts';
import { parseJsonc } from '../host/jsonc.ts';
import { decodeText } from '../host/text.ts';

function oneOf<const Names extends readonly string[]>(
  noun: string,
  names: Names,
): v.GenericSchema<string, Names[number]> {
  const known = v.picklist(names, ({ received }) => `unknown ${noun} ${received}; choose from ${names.join(', ')}`);
  return v.pipe(v.string(), v.toLowerCase(), known);
}

const ignoredPath = v.pipe(
  v.string(),
  // "C:\tmp" is valid JSON, but its \t is a tab.
  v.check(isPrintable, ({ input }) => `${JSON.stringify(input)} holds a control character; write a backslash as \\\\`),
  v.check(
    (path) => path.startsWith('/') || readDrivePath(path) !== undefined,
    ({ received }) => `${received} is not an absolute path`,
  ),
);

const entries = {
  ignore: v.optional(v.array(ignoredPath), []),
  rules: v.optional(v.record(oneOf('rule', RULE_NAMES), oneOf('level', RULE_LEVELS)), {}),
  allow: v.optional(v.array(oneOf('token', ALLOW_TOKENS)), []),
  commitSubjectPattern: v.optional(
    v.pipe(
      v.string(),
      v.transform((source) => new RegExp(source)),
    ),
  ),
};

const schema = v.pipe(
  v.unknown(),
  v.check((value) => value?.constructor === Object, 'it must hold one JSON object'),
  v.strictObject(entries, `unknown key; choose from ${Object.keys(entries).join(', ')}`),
);

export function parseConfig(bytes: Uint8Array): Config {
  const value = parseJsonc(decodeText(bytes));
  const result = v.safeParse(schema, value === undefined ? {} : value);
  if (result.success) return result.output;
  const [issue] = result.issues;
  const key = v.getDotPath(issue);
  throw new Error(key ? `${key}: ${issue.message}` : issue.message);
}
