import { counted } from '../../collections/wording.ts';
import { printable } from '../../paths/printable.ts';
import type { Style } from '../../report/terminal.ts';
import { type Check, REPAIR_COMMAND } from './check.ts';

export function doctorLines(checks: readonly Check[], style: Style): string[] {
  const colours = { ok: style.green, warning: style.yellow, problem: style.red };
  const count = (wanted: Check['status']): number => checks.filter(({ status }) => status === wanted).length;
  return [
    ...checks.flatMap(({ topic, status, message, fix }) => [
      `${colours[status](status.padEnd(9))}${topic.padEnd(16)}${printable(message)}`,
      ...(fix ? [`${' '.repeat(25)}→ ${printable(fix)}`] : []),
    ]),
    '',
    `${counted(count('problem'), 'problem')}, ${counted(count('warning'), 'warning')}.`,
    ...(checks.some(({ repair }) => repair)
      ? [`One command repairs the hooks, and shows its plan first: ${REPAIR_COMMAND}`]
      : []),
  ];
}
