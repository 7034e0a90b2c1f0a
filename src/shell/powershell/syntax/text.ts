// Bare words, strings, here-strings and variables. PowerShell takes curly quotes for straight ones throughout.
import { Cursor } from './cursor.ts';
import type { Node, Text, VariableUse } from './nodes.ts';

type Parts = Text['parts'];

export const QUOTE = /['"\u2018-\u201e]/y;
const SINGLE_QUOTE = /['\u2018-\u201b]/y;
const DOUBLE_QUOTE = /["\u201c-\u201e]/y;
const PLAIN_IN_WORD = /[^\s\x85&(),;{|}`$'"\u2018-\u201e]+/y;
const PLAIN_IN_SINGLE_QUOTES = /[^'\u2018-\u201b]+/y;
const PLAIN_IN_DOUBLE_QUOTES = /[^`$"\u201c-\u201e]+/y;
/** A backtick does not escape the line break before the terminator. */
const PLAIN_IN_HERE_STRING = /[^\r\n`$]+|`(?=[\r\n])/y;

/** An unquoted word, which may hold quoted pieces, escapes and substitutions: `--out="$dir"/a`. */
export function readBareWord(cursor: Cursor): Text {
  const start = cursor.at;
  const parts: Parts = [];
  while (!cursor.isAtWordEnd) {
    if (cursor.sees(QUOTE)) readQuotedInto(parts, cursor);
    else parts.push(cursor.take(PLAIN_IN_WORD) ?? readEscapeOrSubstitution(cursor, 'bare'));
  }
  return { kind: 'text', span: cursor.spanFrom(start), quoting: 'bare', parts };
}

/** A token that stands for itself, such as a number or a member's name. */
export function readToken(cursor: Cursor, pattern: RegExp): Text | undefined {
  const start = cursor.at;
  const token = cursor.take(pattern);
  return token ? { kind: 'text', span: cursor.spanFrom(start), quoting: 'bare', parts: [token] } : undefined;
}

export function readString(cursor: Cursor): Text {
  const start = cursor.at;
  const parts: Parts = [];
  readQuotedInto(parts, cursor);
  return { kind: 'text', span: cursor.spanFrom(start), quoting: 'quoted', parts };
}

function readQuotedInto(parts: Parts, cursor: Cursor): void {
  const start = cursor.at;
  const partsBefore = parts.length;
  const [quote, plain] = cursor.sees(SINGLE_QUOTE)
    ? [SINGLE_QUOTE, PLAIN_IN_SINGLE_QUOTES]
    : [DOUBLE_QUOTE, PLAIN_IN_DOUBLE_QUOTES];
  cursor.take(quote);
  while (cursor.next) {
    const isQuote = cursor.take(quote);
    // Of two quotes in a row, the second stands for itself.
    const part = isQuote ? cursor.take(quote) : (cursor.take(plain) ?? readEscapeOrSubstitution(cursor, 'quoted'));
    if (part === undefined) return;
    parts.push(part);
  }
  parts.length = partsBefore;
  cursor.retreatTo(start + 1);
}

const ESCAPE = /`(?:u\{(?:10|0?[\da-fA-F])?[\da-fA-F]{1,4}\}|[^]?)/y;
const ESCAPED_LETTERS = '0abefnrtv';
const CONTROL_CHARACTERS = '\0\x07\b\x1b\f\n\r\t\v';

/** Call at a backtick or a dollar sign. */
function readEscapeOrSubstitution(cursor: Cursor, quoting: Text['quoting']): string | Node {
  const escaped = cursor.take(ESCAPE)?.slice(1);
  if (escaped === undefined) {
    const substitution = cursor.text.startsWith('$(', cursor.at)
      ? readSubexpression(cursor, quoting)
      : readVariable(cursor);
    return substitution ?? cursor.take('$') ?? '';
  }
  if (escaped.length > 1) return String.fromCodePoint(Number.parseInt(escaped.slice(2), 16));
  return escaped ? CONTROL_CHARACTERS.charAt(ESCAPED_LETTERS.indexOf(escaped)) || escaped : '`';
}

/** `$(…)` inside a word or string. PowerShell finds its end by counting parentheses, quoted or not. */
function readSubexpression(cursor: Cursor, quoting: Text['quoting']): Node {
  const { text, source, at: start } = cursor;
  const bodyStart = start + 2;
  const close = closingParenthesis(text, bodyStart);
  source.reader.spend((close ?? text.length) - start);
  const unreadFlag = quoting === 'here-string' ? 'herestring-subexpr' : source.unreadFlag;
  const end = close ?? (quoting === 'here-string' ? nextTerminator(text, bodyStart) : text.length);
  const written = text.slice(bodyStart, end);
  cursor.moveTo(close === undefined ? end : close + 1);
  const span = cursor.spanFrom(start);
  if (close === undefined) cursor.flagError(unreadFlag);
  const body = quoting === 'here-string' ? written : written.replace(/[`"\u201c-\u201e](["\u201c-\u201e])/g, '$1');
  const locate: typeof source.locate =
    body === written
      ? (from, to) => source.locate(bodyStart + from, bodyStart + to)
      : (from, to) => ({ ...span, text: body.slice(from, to) });
  const inner = new Cursor({ ...source, text: body, locate, unreadFlag });
  return { kind: 'group', span, body: cursor.nested(() => source.grammar.statements(inner, '')) };
}

function closingParenthesis(text: string, from: number): number | undefined {
  for (let at = from, depth = 1; at < text.length; at++) {
    if (text[at] === '(') depth++;
    else if (text[at] === ')' && --depth === 0) return at;
  }
  return undefined;
}

function nextTerminator(text: string, from: number): number {
  const distance = text.slice(from).search(EXPANDABLE_TERMINATOR.source);
  return distance < 0 ? text.length : from + distance;
}

// `\p{L}` is slow to compile, so these ranges stand in for it. They leave out the spaces, dashes and quotes.
const VARIABLE = /[$@](?:[$^?]|:?[\w?\xc0-\u167f\u1681-\u1fff\u2070-\u2fff\u3001-\ufefe]+|:)/y;
const NAME_AFTER_COLON = /:(?!:)[\w?\xc0-\u167f\u1681-\u1fff\u2070-\u2fff\u3001-\ufefe]*/y;
const BRACED_PIECE = /[^`}]+|`[^]?/y;

export function readVariable(cursor: Cursor): VariableUse | undefined {
  const start = cursor.at;
  const isSplat = cursor.next === '@';
  const name = cursor.take('${') ? readBracedName(cursor, start) : readPlainName(cursor, start);
  if (name === undefined) return undefined;
  return { kind: 'variable', span: cursor.spanFrom(start), name: name.toLowerCase(), isSplat };
}

function readPlainName(cursor: Cursor, start: number): string | undefined {
  if (!cursor.take(VARIABLE)) return undefined;
  while (cursor.take(NAME_AFTER_COLON));
  return cursor.text.slice(start + 1, cursor.at);
}

function readBracedName(cursor: Cursor, start: number): string {
  while (cursor.take(BRACED_PIECE));
  const name = cursor.text.slice(start + 2, cursor.at);
  cursor.expect('}');
  return name;
}

export const HERE_STRING_START = /@['"\u2018-\u201e]/y;
const OPENING_LINE_END = /[^\S\r\n]*(?=[\r\n])/y;
const LINE_BREAK = /\r\n?|\n/y;
const REST_OF_LINE = /[^\r\n]+/y;
const VERBATIM_TERMINATOR = /(?:\r\n?|\n)['\u2018-\u201b]@/y;
const EXPANDABLE_TERMINATOR = /(?:\r\n?|\n)["\u201c-\u201e]@/y;

export function readHereString(cursor: Cursor): Text {
  const start = cursor.at;
  cursor.take('@');
  const isVerbatim = cursor.sees(SINGLE_QUOTE);
  cursor.take(QUOTE);
  const opensLine = cursor.take(OPENING_LINE_END) !== undefined;
  const parts = opensLine ? readHereStringBody(cursor, isVerbatim) : undefined;
  if (!parts) cursor.retreatTo(start + 2, opensLine ? 'herestring-unbalanced' : undefined);
  return { kind: 'text', span: cursor.spanFrom(start), quoting: 'here-string', parts: parts ?? [] };
}

/** Undefined if it never closes. */
function readHereStringBody(cursor: Cursor, isVerbatim: boolean): Parts | undefined {
  const [plain, terminator] = isVerbatim
    ? [REST_OF_LINE, VERBATIM_TERMINATOR]
    : [PLAIN_IN_HERE_STRING, EXPANDABLE_TERMINATOR];
  const parts: Parts = [];
  while (!cursor.take(terminator)) {
    if (!cursor.next) return undefined;
    parts.push(cursor.take(plain) ?? cursor.take(LINE_BREAK) ?? readEscapeOrSubstitution(cursor, 'here-string'));
  }
  // The first line break belongs to the opening.
  return parts.slice(1);
}
