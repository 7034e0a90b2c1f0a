import type { IgnorePlan } from '../config/edit-ignore.ts';
import { printable } from '../paths/printable.ts';
import type { Style } from './terminal.ts';

/** `unchanged` completes the line of a pattern that needs no change. */
export function ignoreLines({ file, list, changes }: IgnorePlan, unchanged: string, style: Style): string[] {
  return [
    style.bold(printable(file.path)),
    ...changes.map(({ pattern, change }) => {
      const shown = printable(pattern);
      if (change === 'none') return `  ${shown} ${unchanged}`;
      if (list === 'ignore') return change === 'add' ? `  ignore ${shown}` : `  stop ignoring ${shown}`;
      return change === 'add'
        ? `  ${shown} becomes disposable: purge may delete it without a second copy, unless git tracks it`
        : `  ${shown} is no longer disposable`;
    }),
  ];
}
