import type { IgnorePlan } from '../config/edit-ignore.ts';
import { printable } from '../paths/printable.ts';
import type { Style } from './terminal.ts';

/** `unchanged` completes the line of a pattern that needs no change. */
export function ignoreLines({ file, changes }: IgnorePlan, unchanged: string, style: Style): string[] {
  return [
    style.bold(printable(file.path)),
    ...changes.map(({ pattern, change }) => {
      const shown = printable(pattern);
      return { add: `  ignore ${shown}`, remove: `  stop ignoring ${shown}`, none: `  ${shown} ${unchanged}` }[change];
    }),
  ];
}
