// The names that the user has declared to need no second copy.
import { isPrintable } from '../paths/printable.ts';

/** Is given a route from the top of a checkout, with forward slashes. A folder's ends in one. */
export type DisposableTest = (route: string) => boolean;

/** The package remembers every path that it is asked about, so a long walk takes a new matcher now and then. */
const ROUTES_PER_MATCHER = 10_000;

export async function disposableTest(patterns: readonly string[]): Promise<DisposableTest> {
  if (patterns.length === 0) return () => false;
  const { default: ignore } = await import('ignore');
  const options = { allowRelativePaths: true };
  const rules = ignore(options).add(patterns.map(asGitPattern));
  let [matcher, asked] = [rules, 0];
  return (route) => {
    if (asked++ % ROUTES_PER_MATCHER === 0) matcher = ignore(options).add(rules);
    return matcher.ignores(route.normalize());
  };
}

/** `.\dist\` means `/dist/`. A backslash stays an escape only where it cannot be a separator. */
export function asGitPattern(typed: string): string {
  return typed
    .normalize()
    .replace(/^\\[#!]|\\[[\] ?]|\\/g, (found) => (found === '\\' ? '/' : found))
    .replace(/^(!?)\.\//, '$1/');
}

/** The pattern that matches a file's or a folder's own name, at any depth, and no other name. */
export function patternForName(route: string): string {
  const name = /[^/]+\/?$/.exec(route)?.[0] ?? route;
  return name.replace(/^[#!]|[[\]?]| $/g, '\\$&').replaceAll('*', '[*]');
}

/** What is wrong with a pattern that could never match, if anything. */
export function faultInPattern(pattern: string): string | undefined {
  if (!isPrintable(pattern)) return 'holds a control character; write / between names';
  if (!/[^\s!./\\]/.test(pattern)) return 'names nothing';
  if (pattern.startsWith('#')) return 'would be a comment; write \\# for a name that starts with #';
  if (!/^!?([a-z]:|\.\.[/\\]|~[/\\])/i.test(pattern)) return undefined;
  return 'is a path, and not a name such as dist/, or ./dist/ for the one at the top of a checkout';
}
