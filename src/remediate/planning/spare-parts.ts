// What `--safe` may take of a finding that is not spare as a whole.
import { locateReported } from '../../host/locate.ts';
import { ownerOf, type Part } from '../../scan/parts.ts';
import { type Proof, proveSpare } from '../../scan/second-copies/prove.ts';
import type { ExaminedPart, Litter } from './litter.ts';
import { PathSet } from './planner.ts';
import { isStale } from './sequences.ts';

export interface ProvenPart extends ExaminedPart {
  proof: Proof;
}

export async function withProofs(
  { scanner }: Litter,
  targets: readonly ExaminedPart[],
  onOnlyCopy?: (hostPath: string) => void,
): Promise<ProvenPart[]> {
  const proofs = await proveSpare(
    scanner,
    targets.map((target) => ({ ...target, onOnlyCopy })),
  );
  return targets.flatMap((target, index) => (proofs[index] ? { ...target, proof: proofs[index] } : []));
}

/** Cuts each target that cannot go whole into the largest pieces that can, and the largest that cannot. */
export async function cutAroundOnlyCopies(litter: Litter, targets: readonly ExaminedPart[]): Promise<ProvenPart[]> {
  const onlyCopies = new PathSet();
  const proven = await withProofs(litter, targets, (hostPath) => onlyCopies.add(hostPath));
  const whole: ProvenPart[] = [];
  const goneEntries: string[] = [];
  const pieces = proven.flatMap((target) => {
    const { source, proof, blockers } = target;
    const cut =
      source && (!proof.spare || blockers.length > 0) && piecesOf(litter, source, onlyCopies, apartIn(litter, target));
    if (cut && cut[0] !== source) {
      const inPieces = new PathSet(cut.map(({ part }) => part.hostPath));
      const stale = target.repositories.filter((each) => isStale(each) && !inPieces.hasAtOrAbove(each.hostPath));
      goneEntries.push(...stale.map(({ hostPath }) => hostPath));
      return cut;
    }
    whole.push(target);
    return [];
  });
  const { examined } = goneEntries.length > 0 ? await litter.partsAndEntries(goneEntries) : { examined: [] };
  // Each piece is proven for itself, so a mistake in the cutting can never let an only copy go.
  return [...whole, ...(await withProofs(litter, [...(await litter.examine(pieces)), ...examined]))];
}

/** What must be judged apart from its neighbours. */
function apartIn({ scanner }: Litter, { repositories, unreadable, ignored }: ExaminedPart): PathSet {
  const paths = [...unreadable.map(({ path }) => path), ...ignored];
  return new PathSet([
    ...repositories.map(({ hostPath }) => hostPath),
    ...paths.flatMap((path) => locateReported(scanner.machine, path) ?? []),
  ]);
}

function piecesOf(litter: Litter, whole: Part, onlyCopies: PathSet, apart: PathSet): Part[] {
  const { hostPath } = whole.part;
  const isMixed = onlyCopies.hasBelow(hostPath) || apart.hasBelow(hostPath);
  // A program's own folder is of no use to it with holes in it.
  const mayBeCut = isMixed && !apart.has(hostPath) && !ownerOf(whole);
  const pieces = (mayBeCut ? litter.childrenOf(whole) : []).flatMap((child) =>
    piecesOf(litter, child, onlyCopies, apart),
  );
  return pieces.every(({ part }) => onlyCopies.hasAtOrBelow(part.hostPath)) ? [whole] : pieces;
}
