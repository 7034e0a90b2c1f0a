import { printable } from '../../paths/printable.ts';
import type { Style } from '../../report/terminal.ts';

/** What `install` or `uninstall` does to one hook, with the settings entries that go and come. */
export interface HookChange {
  hook: string;
  change: 'add' | 'update' | 'remove' | 'none';
  removed: object[];
  added: object[];
}

/** `unchanged` says how a hook that needs no change stands. */
export function changeLines(path: string, changes: HookChange[], unchanged: string, style: Style): string[] {
  const listing = (sign: string, entries: object[]): string[] =>
    entries
      .flatMap((entry) => JSON.stringify(entry, null, 2).split('\n'))
      .map((line) => `    ${sign} ${printable(line)}`);
  return [
    style.bold(printable(path)),
    ...changes.flatMap(({ hook, change, removed, added }) => [
      change === 'none' ? `  ${hook} ${unchanged}` : `  ${change} ${hook}`,
      ...listing('-', removed).map((line) => style.red(line)),
      ...listing('+', added).map((line) => style.green(line)),
    ]),
    '',
  ];
}
