import type { Script } from '../../model.ts';
import { Cursor, type Source } from './cursor.ts';
import type { Node } from './nodes.ts';
import { readStatement, readStatements } from './statements.ts';

const GRAMMAR = { statements: readStatements, statement: readStatement };

/** The statements of a script. What cannot be read is flagged to `reader`. */
export function parseScript({ text, locate }: Script, reader: Source['reader']): Node[] {
  flagCommentedHereStrings({ text, locate }, reader);
  return readStatements(new Cursor({ text, locate, reader, grammar: GRAMMAR, unreadFlag: 'special-construct' }), '');
}

/** Whether `# … @'` opens a here-string rests on the reading of one character, so this test ignores the grammar. */
function flagCommentedHereStrings({ text, locate }: Pick<Script, 'text' | 'locate'>, reader: Source['reader']): void {
  for (const { 0: rest, index } of text.matchAll(/#[^\r\n]*/g)) {
    if (/^@['"\u2018-\u201e]$/.test(rest.trimEnd().slice(-2))) {
      // If it were misread, all that follows would be.
      return reader.flag('herestring-comment-char', locate(index, text.length));
    }
  }
}
