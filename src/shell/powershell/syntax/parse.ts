import { BudgetExhausted, COST, MAX_STATEMENT_TOKENS } from '../../budget.ts';
import type { Flag, Script } from '../../model.ts';
import { Cursor, type Grammar, type CursorSource } from './cursor.ts';
import type { Node } from './nodes.ts';
import { readStatement, readStatements } from './statements.ts';

const GRAMMAR: Grammar = {
  statements: (cursor, closer) => [...readStatements(cursor, closer)],
  statement: readStatement,
};

/** The statements of a script, one at a time so that memory stays flat. What cannot be read is flagged to `reader`. */
export function* parseScript({ text, locate }: Script, reader: CursorSource['reader']): Iterable<Node> {
  const flagged = new Set<Flag>();
  /** Once one character is misread, so may all that follows be. */
  const flagRest = (flag: Flag, start: number): void => {
    if (!flagged.has(flag)) reader.flag(flag, locate(start, text.length));
    flagged.add(flag);
  };
  const onSyntaxError = (flag: Flag): void => {
    // The text of an unclosed here-string is read as code, but its errors have that one cause.
    if (flag !== 'special-construct' || !flagged.has('herestring-unbalanced')) flagRest(flag, cursor.statementStart);
  };
  let tokensInStatement = 0;
  const onToken = (): void => {
    if (++tokensInStatement > MAX_STATEMENT_TOKENS) throw new BudgetExhausted();
    reader.spend(COST.token);
  };
  const cursor = new Cursor({
    text,
    locate,
    reader,
    grammar: GRAMMAR,
    onSyntaxError,
    onToken,
    unreadFlag: 'special-construct',
  });

  const ambiguousLine = findHashBeforeHereString(text);
  if (ambiguousLine !== undefined) flagRest('herestring-comment-char', ambiguousLine);
  for (const statement of readStatements(cursor, '')) {
    yield statement;
    tokensInStatement = 0;
  }
}

/** Whether `# … @'` opens a here-string rests on the reading of one character, so this search ignores the grammar. */
function findHashBeforeHereString(text: string): number | undefined {
  for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) {
    if (/^@['"\u2018-\u201e]$/.test(line.trimEnd().slice(-2)) && line.includes('#')) return index;
  }
  return undefined;
}
