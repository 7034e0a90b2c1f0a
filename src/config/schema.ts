import * as v from 'valibot';
import { isPrintable } from '../paths/printable.ts';
import { isAbsoluteEntry } from './ignore.ts';
import { ALLOW_TOKENS, type Config, RULE_LEVELS } from './vocabulary.ts';
import { parseJsonc } from '../json/jsonc.ts';
import { decodeText } from '../host/text-file.ts';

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
  const entries = {
    ignore: v.optional(v.array(ignoredPath), []),
    disposable: v.optional(v.array(v.string()), []),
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
  const value = parseJsonc(decodeText(bytes));
  const result = v.safeParse(schemaFor(limits), value === undefined ? {} : value);
  if (result.success) return result.output;
  const [issue] = result.issues;
  const key = v.getDotPath(issue);
  throw new Error(key ? `${key}: ${issue.message}` : issue.message);
}
