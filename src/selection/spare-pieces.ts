// What `--safe` may take of an item that cannot go whole.
import { hostSegmentsBelow, type Place } from '../paths/drive-map.ts';
import { PathSet } from '../paths/path-set.ts';
import { keepsTime } from '../scan/kinds/backup.ts';
import { type Part, partOf } from '../scan/parts.ts';
import { proveSpare } from '../scan/second-copies/prove.ts';
import { Cutter, type Marks } from './cutter.ts';
import { checkoutOf, type Item, type Proven } from './item.ts';
import type { Selection } from './selection.ts';
import { mayGo } from './verdict.ts';

const NO_TWIN = 'not all of it has a twin, and the only copies beside it may need it';

export interface Cut {
  /** The items that stay uncut, and the pieces of the others. */
  pieces: Proven[];
  /** Items whose rest, after their pieces, is too scattered to list. */
  scattered: Proven[];
  /** How many spare pieces are left to a later run. */
  postponed: number;
}

/** Cuts each item that cannot go whole into the largest pieces that can, and the largest that cannot. */
export async function cutAroundOnlyCopies(selection: Selection, items: readonly Item[]): Promise<Cut> {
  const { machine } = selection.scanner;
  const first = await provenWithMarks(selection, items);
  const cut: Cut = { pieces: [], scattered: [], postponed: 0 };
  const [parts, others]: [Part[], Item[]] = [[], []];
  const besideOnlyCopies = new Set<string>();
  const whole: Proven[] = [];
  for (const item of first.proven) {
    const cutter =
      item.source &&
      mayGo(item, 'litter') &&
      !mayGo(item, 'safe') &&
      new Cutter(machine, item, item.source, first.marks);
    if (!cutter || !cutter.hasPieces) {
      whole.push(item);
      continue;
    }
    const pieces = cutter.pieces();
    parts.push(...pieces);
    others.push(...(await selection.entriesBeside(item, pieces)));
    if (!mayGo(item, 'spare')) for (const { part } of pieces) besideOnlyCopies.add(part.hostPath);
    if (cutter.isScattered) cut.scattered.push(item);
    cut.postponed += cutter.postponed;
  }
  for (const { hostPath } of await pickedFromOnlyCopies(selection, whole, first.marks)) besideOnlyCopies.add(hostPath);

  // Each piece is proven for itself, so a mistake in the cutting can never let an only copy go.
  const second = await provenWithMarks(selection, await selection.items({ parts, others }));
  const withNeed = (piece: Proven, { exempt }: Marks): Proven =>
    besideOnlyCopies.has(piece.hostPath) && mayGo(piece, 'spare') && lacksTwin(piece, exempt)
      ? { ...piece, neededBecause: [NO_TWIN] }
      : piece;
  cut.pieces = [
    ...whole.map((item) => withNeed(item, first.marks)),
    ...second.proven.map((piece) => withNeed(piece, second.marks)),
  ];
  return cut;
}

async function provenWithMarks(
  selection: Selection,
  items: readonly Item[],
): Promise<{ proven: Proven[]; marks: Marks }> {
  const marks = { onlyCopies: new PathSet(), exempt: new PathSet() };
  const backups = new Set<string>();
  const proven = await selection.proven(items, ({ hostPath, named, kind, isPart, createdAt }) => ({
    onOnlyCopy: (file) => marks.onlyCopies.add(file),
    onExempt: (file) => marks.exempt.add(file),
    // A scan only samples a phantom for signs of a backup. The proof meets every twin.
    onTwin(file, twin) {
      const mayBeBackup = !named && !isPart && (kind === 'drive-letter' || kind === 'mount-prefix');
      if (mayBeBackup && keepsTime({ file, twin }, Date.parse(createdAt))) backups.add(hostPath);
    },
  }));
  for (const item of proven) if (backups.has(item.hostPath)) item.confidence = 'low';
  return { proven, marks };
}

/** A checkout answers for itself. An empty folder has no twin to show. */
function lacksTwin(item: Item, exempt: PathSet): boolean {
  if (item.gone || checkoutOf(item)) return false;
  return exempt.hasAtOrBelow(item.hostPath) || item.files === 0;
}

/**
 * Of the items that a pattern or an age picked out of a folder, those that lack a twin and lie beside only copies. The
 * children of a temp sink have nothing to do with each other.
 */
async function pickedFromOnlyCopies(selection: Selection, items: readonly Proven[], marks: Marks): Promise<Place[]> {
  const picked = items.flatMap((item) => {
    const { source, hostPath } = item;
    if (!source || item.named !== 'above' || !mayGo(item, 'spare') || !lacksTwin(item, marks.exempt)) return [];
    const route = hostSegmentsBelow(source.root.hostPath, hostPath) ?? [];
    const isAlone = route.length === 0 || (route.length === 1 && source.root.kind === 'temp-sink');
    return isAlone ? [] : { item, folder: partOf(source.root, ...route.slice(0, -1)) };
  });
  const folders = [...new Map(picked.map(({ folder }) => [folder.hostPath, folder])).values()];
  const proofs = await proveSpare(selection.scanner, folders);
  const spare = new Set(
    folders
      .filter((folder, index) => mayGo({ ...folder, proof: proofs[index] }, 'spare'))
      .map(({ hostPath }) => hostPath),
  );
  return picked.flatMap(({ item, folder }) => (spare.has(folder.hostPath) ? [] : item));
}
