// How the MSYS2 runtime rewrites an argument when Git Bash starts a native program.
import type { Variables } from './model.ts';
import { ARG_CONV_EXCL, NO_PATHCONV } from './variables.ts';

export type Conversion =
  | { kind: 'none' }
  /** The argument from `at` onwards is converted as one path. */
  | { kind: 'path'; at: number }
  /** The argument from `at` onwards is taken for a list like PATH: `a/b:.c` arrives as `a\b;.c`. */
  | { kind: 'list'; at: number };

const NONE: Conversion = { kind: 'none' };

/** The name of the variable that keeps this argument from being converted, if any does. */
export function suppressorOf(argument: string, env: Variables): string | undefined {
  if (env.has(NO_PATHCONV)) return NO_PATHCONV;
  const prefixes = env.get(ARG_CONV_EXCL)?.value.split(';') ?? [];
  return prefixes.some((prefix) => prefix === '*' || (prefix && argument.startsWith(prefix)))
    ? ARG_CONV_EXCL
    : undefined;
}

/** Anywhere in an argument, one of these makes the runtime leave all of it alone. */
const LEFT_ALONE = /['`*?[\]]|@@|\/~|::|:\/\/|^[~:]/;

/** What may stand before a path: `-I`, `@`, `--opt:`, `-Wl,`, or text with no space up to `=` or a double quote. */
const LEAD_IN = /^(?:-[a-zA-Z]|@|-[^/=:]*[:,]|[^/:\s]*[="])?"?(?=\/)/;

/** What happens to an argument when no variable suppresses conversion. */
export function conversionOf(argument: string): Conversion {
  if (!argument.includes('/') || LEFT_ALONE.test(argument)) return NONE;
  const at = LEAD_IN.exec(argument)?.[0].length;
  const rest = argument.slice(at ?? 0);
  if (/^\/[a-zA-Z]:/.test(rest)) return { kind: 'path', at: at ?? 0 };
  if (rest.includes(';') || /^\/(?:\.\.|proc)\/|^\/dev\/nul$|^\/\/[^/]+\//.test(rest)) return NONE;
  if (/^\/\/[^/]/.test(rest)) return { kind: 'path', at: at ?? 0 };
  const colon = rest.indexOf(':');
  if (colon < 0) return at === undefined ? NONE : { kind: 'path', at };
  const head = rest.slice(0, colon);
  const isList =
    (head === '.' || head.includes('/')) && !/\s\//.test(head) && /^(?:\/|\.(?!\.?\/))/.test(rest.slice(colon + 1));
  return isList ? { kind: 'list', at: at ?? 0 } : NONE;
}

/** The argument as a native program gets it, as far as drive paths and doubled switches (`//c`) go. */
export function received(argument: string, env: Variables): string {
  const conversion = conversionOf(argument);
  if (conversion.kind !== 'path' || suppressorOf(argument, env)) return argument;
  const path = argument
    .slice(conversion.at)
    .replace(/^\/([a-z]):?(?:\/|$)/i, (_, letter: string) => `${letter.toUpperCase()}:/`)
    .replace(/^\/(?=[a-z]:)/i, '')
    .replace(/^\/tmp(?=\/|$)/, '%TEMP%')
    .replace(/^\/\//, '/');
  return argument.slice(0, conversion.at) + path;
}
