// What `--safe` may take of an item that is not spare as a whole.
import { locateReported } from '../host/locate.ts';
import { PathSet } from '../paths/path-set.ts';
import { childParts, ownerOf, type Part } from '../scan/parts.ts';
import type { Item, Proven } from './item.ts';
import type { Selection } from './selection.ts';
import { mayGo } from './verdict.ts';

/** Cuts each item that cannot go whole into the largest pieces that can, and the largest that cannot. */
export async function cutAroundOnlyCopies(selection: Selection, items: readonly Item[]): Promise<Proven[]> {
  const onlyCopies = new PathSet();
  const whole: Proven[] = [];
  const [parts, others]: [Part[], Item[]] = [[], []];
  for (const item of await selection.proven(items, (hostPath) => onlyCopies.add(hostPath))) {
    const { source } = item;
    const cut = source && !mayGo(item, 'safe') && piecesOf(selection, source, onlyCopies, apartIn(selection, item));
    if (cut && cut[0] !== source) {
      parts.push(...cut);
      others.push(...(await selection.entriesBeside(item, cut)));
    } else whole.push(item);
  }
  // Each piece is proven for itself, so a mistake in the cutting can never let an only copy go.
  return [...whole, ...(await selection.proven(await selection.items({ parts, others })))];
}

/** What must be judged apart from its neighbours. */
function apartIn({ scanner }: Selection, { repositories, unreadable, ignored }: Item): PathSet {
  const paths = [...unreadable.map(({ path }) => path), ...ignored];
  return new PathSet([
    ...repositories.map(({ hostPath }) => hostPath),
    ...paths.flatMap((path) => locateReported(scanner.machine, path) ?? []),
  ]);
}

function piecesOf(selection: Selection, whole: Part, onlyCopies: PathSet, apart: PathSet): Part[] {
  const { hostPath } = whole.part;
  const isMixed = onlyCopies.hasBelow(hostPath) || apart.hasBelow(hostPath);
  // A program's own folder is of no use to it with holes in it.
  const mayBeCut = isMixed && !apart.has(hostPath) && !ownerOf(whole);
  const pieces = (mayBeCut ? childParts(selection.scanner.machine, whole) : []).flatMap((child) =>
    piecesOf(selection, child, onlyCopies, apart),
  );
  return pieces.every(({ part }) => onlyCopies.hasAtOrBelow(part.hostPath)) ? [whole] : pieces;
}
