export const MAX_TEXT_BYTES = 1024 * 1024;
export const MAX_NESTING = 64;

/** Function calls, loops and expansions can multiply a short text, so all that is read again is capped too. */
export const MAX_REREAD_CHARACTERS = 4 * MAX_TEXT_BYTES;
export const MAX_REPEATED_COMMANDS = 50_000;

/** Ends a reading from any depth. */
export class BudgetExhausted extends Error {}
