import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseInPieces } from '../../../src/shell/bash/parse.ts';

const statement = fc.constantFrom(
  'a b\n',
  'a; b & ',
  'a &&\n b |\n c\n',
  'if a\nthen\nb\nfi\n',
  'f()\n{\na\n}\n',
  'cat <<E; b\nc\nd\nE\n',
  'a "b\nc\n" \'d\ne\n\' `f\ng\n`\n',
  'a $(b\nc\n) ${d:-\ne\n} <(f\ng\n)\n',
  'a=(\nb\nc\n)\n',
  'case a in\nb)\nc;;\nesac\n',
  '((\na\n))\n',
  '[[ a &&\nb ]]\n',
  'a \\\nb\n',
  '# a; b\n',
);

test('a script has the same statements whole and in pieces', () => {
  const statementsOf = (text, pieceLength) =>
    [...parseInPieces(text, () => {}, pieceLength)].flatMap(({ parsed, offset }) => [
      ...parsed.commands.map(({ pos, end }) => [offset + pos, offset + end]),
      ...(parsed.errors ?? []),
    ]);
  const property = fc.property(
    fc.array(statement, { maxLength: 12 }),
    fc.integer({ min: 1, max: 60 }),
    (parts, length) => {
      const text = parts.join('');
      expect(statementsOf(text, length)).toEqual(statementsOf(text, text.length));
    },
  );
  fc.assert(property, { seed: 7, numRuns: 3000 });
});
