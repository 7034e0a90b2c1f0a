import { UserError } from '../host/errors.ts';
import type { Context } from './command.ts';

export const JSON_OPTION = { json: { type: 'boolean', describe: 'Print one JSON document' } } as const;

export const VERBOSE_OPTION = {
  verbose: { type: 'boolean', describe: "List everything, and a plan's steps" },
} as const;

export const FULL_COMMANDS_OPTION = {
  'full-commands': { type: 'boolean', describe: 'Show commands in full, with any secrets that they hold' },
} as const;

export const APPLY_OPTIONS = {
  apply: { type: 'boolean', describe: 'Carry out the plan instead of only printing it' },
  yes: { type: 'boolean', alias: 'y', describe: 'With --apply: do not ask first' },
} as const;

export interface ApplyOptions {
  apply?: boolean | undefined;
  yes?: boolean | undefined;
}

/** Call before any work, so that a script which forgot `--yes` fails whatever the plan turns out to be. */
export function requireWayToConfirm({ apply, yes }: ApplyOptions, { terminal }: Context): void {
  if (apply && !yes && !terminal.interactive) {
    throw new UserError('--apply asks before it acts, and there is no terminal to ask on', 'Add --yes to go ahead.');
  }
}

/** Call after printing the plan. */
export async function mayApply({ apply, yes }: ApplyOptions, question = 'Carry out this plan?'): Promise<boolean> {
  if (!apply || yes) return Boolean(apply);
  return (await import('../report/prompts.ts')).askToConfirm(question);
}
