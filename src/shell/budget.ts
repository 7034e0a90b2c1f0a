// The limits that keep any text, however it is made, within a hook's time and memory.
import type { Command } from './model.ts';

export const MAX_TEXT_BYTES = 1024 * 1024;
export const MAX_NESTING = 64;

/**
 * What each thing adds to the work of a reading, roughly by the time and memory that it takes through to the rules.
 * A character that is read, copied or produced by an expansion adds one.
 */
export const COST = { token: 12, word: 40, command: 120, retreat: 3000 } as const;

/** Function calls, loops and child shells can multiply a short text, so work is capped and not only length. */
export function mostWorkFor(length: number): number {
  return Math.min(3_000_000 + 20 * length, 19_000_000);
}

/** One statement is held whole, with its syntax, so these bound memory. */
export const MAX_STATEMENT_TOKENS = 150_000;
export const MAX_ARGUMENTS = 60_000;

/** No program has a use for more letters in one group of options, and each becomes an option of its own. */
export const LONGEST_OPTION_GROUP = 20;

/** What the rules will spend on a command. Each word is resolved against its folder, and a long one may be code. */
export function costOf({ args, redirects, stdin, env, cwd = '' }: Command): number {
  const excess = (text: string): number => Math.max(0, text.length - 256);
  let perWord = COST.word + 2 * excess(cwd);
  for (const { value } of env.values()) perWord += excess(value);
  let cost = COST.command + perWord * (args.length + redirects.length + env.size) + 8 * excess(stdin?.value ?? '');
  for (const { value } of args) {
    const isLongGroup = value.length > 5 && value[0] === '-' && value[1] !== '-';
    cost += 8 * excess(value) + (isLongGroup ? COST.word * Math.min(value.length, LONGEST_OPTION_GROUP) : 0);
  }
  return cost;
}

/** Ends a reading from any depth. */
export class BudgetExhausted extends Error {}
