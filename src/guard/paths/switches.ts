// Tells the `/s` of a Windows program from a path.
import type { Command, Word } from '../../shell/model.ts';

const SLASH_SWITCHED = ['copy', 'move', 'xcopy', 'robocopy', 'rd', 'del', 'erase'];
const SWITCH = /^\/\/?(?!tmp$)(?:[a-z]+|[a-z]+\+?:.*)$/i;

/** `/d/y` is two switches to these, as long as that leaves them this many paths. */
const JOINS_SWITCHES: Record<string, number> = { dir: 0, rd: 1, rmdir: 1, del: 1, erase: 1, copy: 2, xcopy: 2 };

export function withoutSwitches(operands: Word[], { shell, program }: Command): Word[] {
  if (shell !== 'cmd' && !SLASH_SWITCHED.includes(program)) return operands;
  const rest = operands.filter(({ value }) => !SWITCH.test(value));
  const paths = rest.filter(({ value }) => switchLetters(value).length === 0);
  return paths.length >= (JOINS_SWITCHES[program] ?? Number.POSITIVE_INFINITY) ? paths : rest;
}

/** `s` and `q` for `/S/Q`. None for anything else than one-letter switches. */
export function switchLetters(argument: string): string[] {
  return /^\/?(?:\/[a-z]){1,26}$/i.test(argument) ? (argument.toLowerCase().match(/[a-z]/g) ?? []) : [];
}
