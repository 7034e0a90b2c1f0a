import type { BashOptions, Word } from '../model.ts';

/** Applies the arguments of `set`, which `bash` itself takes too. */
export function withOptions(before: BashOptions, args: readonly Word[]): BashOptions {
  const options = { ...before };
  for (const [index, { value }] of args.entries()) {
    if (value === '--') break;
    const [, sign, letters = ''] = /^([-+])([a-zA-Z]+)$/.exec(value) ?? [];
    const named = letters.endsWith('o') ? args[index + 1]?.value : undefined;
    if (letters.includes('a') || named === 'allexport') options.allexport = sign === '-';
    if (named === 'posix' || value === '--posix') options.posix = sign !== '+';
  }
  return options;
}
