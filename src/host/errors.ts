/** A failure that the user can mend, as opposed to a bug of ours. It is printed without a stack, and exits 2. */
export class UserError extends Error {
  readonly hint: string | undefined;

  constructor(message: string, hint?: string) {
    super(message);
    this.hint = hint;
  }
}

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** True only when the path is known not to exist. Any other failure leaves that open. */
export function isMissing(error: unknown): boolean {
  const code = errorCode(error);
  return code === 'ENOENT' || code === 'ENOTDIR';
}

/** The cause alone, without the call and path that Node appends: `permission denied (EACCES)`. */
export function causeOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  const [, code, cause] = /^(E[A-Z]+|UNKNOWN): ([^,]+)/.exec(message) ?? [];
  return code ? `${cause} (${code})` : message;
}

/** For a search in which what cannot be read proves nothing, and that is all that follows from it. */
export function orNothing<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
