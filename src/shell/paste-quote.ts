import { isPrintable } from '../paths/printable.ts';

// PowerShell reads the curly quotes as straight ones.
const SINGLE_QUOTES = /(['\u2018-\u201b]+)/;
const SPECIAL_IN_DOUBLE_QUOTES = /[$`\\!"\u201c-\u201e]/;

/** One argument that Bash and PowerShell both read back as `text`, or undefined if there is no such spelling. */
export function quoteForAnyShell(text: string): string | undefined {
  if (!isPrintable(text)) return undefined;
  if (isPlainWord(text)) return text;
  if (!SINGLE_QUOTES.test(text)) return `'${text}'`;
  if (!SPECIAL_IN_DOUBLE_QUOTES.test(text)) return `"${text}"`;

  // PowerShell joins adjacent quoted pieces only in a word that starts unquoted.
  const start = text.charAt(0);
  if (!isPlainWord(start)) return undefined;
  const pieces = text.slice(1).split(SINGLE_QUOTES).filter(Boolean);
  return start + pieces.map((piece) => (SINGLE_QUOTES.test(piece) ? `"${piece}"` : `'${piece}'`)).join('');
}

function isPlainWord(text: string): boolean {
  return /^[\p{L}\p{N}_/][\p{L}\p{N}_/:.+-]*$/u.test(text);
}
