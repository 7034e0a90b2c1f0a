import { type ParsedScript, parse } from 'unbash';
import { metered } from './metered-text.ts';

export interface Piece {
  /** Its offsets count from `offset`. */
  parsed: ParsedScript;
  offset: number;
}

/** The tree of a whole mebibyte takes 70 MB, so a long script is parsed a run of statements at a time. */
export function* parseInPieces(text: string, spend: (work: number) => void, pieceLength = 4096): Generator<Piece> {
  let offset = 0;
  let length = pieceLength;
  while (offset + length < text.length) {
    const piece = text.slice(offset, offset + length);
    const parsed = parse(metered(piece, spend));
    const soundUpTo = parsed.errors?.[0]?.pos ?? length;
    // A here-document's body follows the whole line, so with one about, only a new line is a safe place to cut.
    const cutsAnywhere = !piece.includes('<<');
    const cut = parsed.commands.findLast(
      ({ pos }) => pos < soundUpTo && (cutsAnywhere || piece[pos - 1] === '\n'),
    )?.pos;
    if (cut) {
      yield {
        parsed: { ...parsed, errors: undefined, commands: parsed.commands.filter(({ pos }) => pos < cut) },
        offset,
      };
      offset += cut;
    }
    length = cut ? pieceLength : length * 8;
  }
  yield { parsed: parse(metered(text.slice(offset), spend)), offset };
}
