import { COST } from '../../budget.ts';
import type { Flag, Reader, Script, Span } from '../../model.ts';
import type { Node } from './nodes.ts';

/** Strings and expressions hold statements, so the lower layers of the grammar reach the top one through this. */
export interface Grammar {
  /** Reads up to and including `closer`, or to the end of the text if that is empty. */
  statements(cursor: Cursor, closer: string): Node[];
  statement(cursor: Cursor): Node | undefined;
}

export interface CursorSource extends Pick<Script, 'text' | 'locate'> {
  grammar: Grammar;
  reader: Pick<Reader, 'flag' | 'nested' | 'spend'>;
  onSyntaxError: (flag: Flag) => void;
  onToken: () => void;
  /** What text that cannot be read is flagged as. */
  unreadFlag: Flag;
}

const SPACES = /[^\S\r\n]+|\x85|`(?:\r\n|[\s\x85])/y;
const LINE_BREAKS = /[\r\n]+/y;
const REST_OF_LINE = /[^\r\n]*/y;
/** Where PowerShell ends a bare word. `>` is not among them: `a>b` is one word. */
const WORD_END = /[\s\x85&(),;{|}]|$/y;

/** A position in a script. Every pattern given to it must be sticky. */
export class Cursor {
  readonly source: CursorSource;
  readonly text: string;
  at = 0;
  /** Where the current statement began, leaving aside those nested in it. */
  statementStart = 0;
  /** Where the last token ended. `at` may already be past the spaces and comments after it. */
  private tokenEnd = 0;

  constructor(source: CursorSource) {
    this.source = source;
    this.text = source.text;
  }

  /** The character here, or '' at the end. */
  get next(): string {
    return this.text.charAt(this.at);
  }

  get isAtWordEnd(): boolean {
    return this.sees(WORD_END);
  }

  /** Whether a space or a comment lies between the last token and here. */
  get isAfterGap(): boolean {
    return this.at > this.tokenEnd;
  }

  sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    return pattern.test(this.text);
  }

  /** Moves past `token` if it is here, and returns the text that it matched. */
  take(token: RegExp | string): string | undefined {
    const start = this.at;
    if (typeof token === 'string' ? !this.text.startsWith(token, start) : !this.sees(token)) return undefined;
    this.moveTo(typeof token === 'string' ? start + token.length : token.lastIndex);
    return this.text.slice(start, this.at);
  }

  /** As `take`, but looks past line breaks, and stays on this line if the token is not there. */
  takeOnAnyLine(token: RegExp | string): string | undefined {
    const start = this.at;
    const taken = this.skipLines().take(token);
    if (taken === undefined) this.at = start;
    return taken;
  }

  /** Moves past `token`, or flags its absence. */
  expect(token: RegExp | string): boolean {
    const isThere = this.takeOnAnyLine(token) !== undefined;
    if (!isThere) this.flagError();
    return isThere;
  }

  moveTo(offset: number): void {
    this.source.onToken();
    this.at = offset;
    this.tokenEnd = offset;
  }

  /** Skips spaces, comments and continuations, up to the end of the line. */
  skipSpaces(): this {
    for (;;) {
      while (this.skip(SPACES));
      if (this.next === '#') this.skip(REST_OF_LINE);
      if (!this.text.startsWith('<#', this.at)) return this;
      const close = this.text.indexOf('#>', this.at + 2);
      this.at = close < 0 ? this.text.length : close + 2;
      if (close < 0) this.flagError();
    }
  }

  skipLines(): this {
    while (this.skipSpaces().skip(LINE_BREAKS));
    return this;
  }

  spanFrom(start: number): Span {
    return this.source.locate(start, Math.max(start, this.tokenEnd));
  }

  flagError(flag = this.source.unreadFlag): void {
    this.source.reader.spend(COST.word);
    this.source.onSyntaxError(flag);
  }

  /** Gives up on a string that never closes. What follows its opening is read as code, so that it hides nothing. */
  retreatTo(offset: number, flag?: Flag): void {
    // Nested strings that never close are read again at each level, which doubles the work each time.
    this.source.reader.spend(COST.retreat + this.at - offset);
    this.moveTo(offset);
    this.flagError(flag);
  }

  /** Reports valid syntax, from `start` to here, that is not modelled. */
  flagUnmodelled(start: number): void {
    this.source.reader.flag(this.source.unreadFlag, this.spanFrom(start));
  }

  nested<Result>(read: () => Result): Result {
    return this.source.reader.nested(read);
  }

  private skip(pattern: RegExp): boolean {
    const isThere = this.sees(pattern);
    if (!isThere) return false;
    // A look ahead past blank lines may be made again at each level of nesting.
    this.source.reader.spend(2 + (pattern.lastIndex - this.at) / 16);
    this.at = pattern.lastIndex;
    return true;
  }
}
