import { causeOf, UserError } from '../host/errors.ts';
import { printable } from '../paths/printable.ts';
import type { HookName } from '../agents/hook-names.ts';
import type { Reply } from './protocol.ts';

export function failureReply(hook: HookName, error: unknown): Reply {
  return { message: describeFailure(error, `did not check ${hook === 'session-start' ? 'the drives' : 'this call'}`) };
}

/** Tells the person what went wrong inside a hook, and with what `consequence`. */
export function describeFailure(error: unknown, consequence: string): string {
  const isExpected = error instanceof UserError || (error as NodeJS.ErrnoException | undefined)?.syscall;
  const cause = isExpected ? causeOf(error) : `This is a bug in it; please report it: ${String(error)}`;
  return printable(`drive-litter ${consequence}. ${cause.slice(0, 1000)}`);
}
