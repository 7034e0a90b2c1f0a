// Where to cut a folder that holds both what is spare and what is not. It proposes pieces, and proves nothing.
import { sep } from 'node:path';
import { orNothing } from '../host/errors.ts';
import { isOnDrive } from '../paths/drive-map.ts';
import { PathSet } from '../paths/path-set.ts';
import type { Machine } from '../scan/machine.ts';
import { childNames, childPart, ownerOf, type Part } from '../scan/parts.ts';
import { walkTree } from '../scan/walk.ts';
import type { Proven } from './item.ts';
import { mayGo } from './verdict.ts';

/** Each piece is an item in the journal, which every later scan reads. The next run takes the next largest. */
export const MOST_PIECES = 1000;
/** Past this many, what stays is reported as the one item that holds it. */
const MOST_KEPT = 100;
/** Every question about a piece looks at each folder above it, so cutting deeper would not take linear time. */
const DEEPEST_CUT = 32;

/** What the proof found out about single files. */
export interface Marks {
  onlyCopies: PathSet;
  /** They need no second copy where they are, and have no twin: `__init__.py`, `.gitkeep`, an install. */
  exempt: PathSet;
}

/** Sorts what one item holds. It keeps no more than it will give, however many files there are. */
export class Cutter {
  readonly #machine: Machine;
  readonly #marks: Marks;
  readonly #needsTwins: boolean;
  /** What must be judged apart from its neighbours: checkouts, and what is unreadable or ignored. */
  readonly #apart: PathSet;
  readonly #judgedApart: Part[] = [];
  readonly #spare: { piece: Part; bytes: number }[] = [];
  #spareCount = 0;
  /** One past the most, once there are too many. */
  readonly #kept: Part[] = [];
  readonly hasPieces: boolean;

  constructor(machine: Machine, item: Proven, whole: Part, marks: Marks) {
    const paths = [...item.unreadable.map(({ path }) => path), ...item.ignored];
    const hostPathOf = (path: string): string =>
      isOnDrive(item) ? item.hostPath + path.slice(item.path.length).replaceAll('\\', sep) : path;
    this.#machine = machine;
    this.#marks = marks;
    this.#needsTwins = !mayGo(item, 'spare');
    this.#apart = new PathSet([
      ...item.repositories.map(({ hostPath }) => hostPath),
      ...paths.flatMap((path) => (path.startsWith(item.path) ? hostPathOf(path) : [])),
      ...(item.owned ?? []).map(({ name }) => item.hostPath + sep + name),
    ]);
    this.hasPieces = this.#isMixed(whole) && this.#cut(whole, 0);
  }

  get isScattered(): boolean {
    return this.#kept.length > MOST_KEPT;
  }

  get postponed(): number {
    return Math.max(0, this.#spareCount - MOST_PIECES);
  }

  pieces(): Part[] {
    this.#dropSmallest();
    const all = [
      ...this.#spare.map(({ piece }) => piece),
      ...this.#judgedApart,
      ...(this.isScattered ? [] : this.#kept),
    ];
    return all.sort((left, right) => (left.part.hostPath < right.part.hostPath ? -1 : 1));
  }

  #isMixed(folder: Part): boolean {
    const { hostPath } = folder.part;
    // A program's own folder is of no use to it with holes in it.
    if (this.#apart.has(hostPath) || ownerOf(folder)) return false;
    return this.#marks.onlyCopies.hasBelow(hostPath) || this.#apart.hasBelow(hostPath);
  }

  /** False if nothing in the folder can go or needs a word of its own, so that it stays as one piece. */
  #cut(folder: Part, depth: number): boolean {
    const keptBefore = this.#kept.length;
    let isCut = false;
    for (const name of depth < DEEPEST_CUT ? childNames(this.#machine, folder.part.hostPath) : [])
      isCut = this.#sort(childPart(folder, name), depth + 1) || isCut;
    if (!isCut) this.#kept.length = keptBefore;
    return isCut;
  }

  #sort(piece: Part, depth: number): boolean {
    const { hostPath } = piece.part;
    if (this.#isMixed(piece) && this.#cut(piece, depth)) return true;
    if (this.#apart.hasAtOrBelow(hostPath)) {
      this.#judgedApart.push(piece);
      return true;
    }
    const { onlyCopies, exempt } = this.#marks;
    const stays = onlyCopies.hasAtOrBelow(hostPath) || (this.#needsTwins && exempt.hasAtOrBelow(hostPath));
    const tree = stays ? undefined : orNothing(() => walkTree(this.#machine.files, piece.part));
    if (!tree || (this.#needsTwins && tree.files === 0)) {
      if (!this.isScattered) this.#kept.push(piece);
      return false;
    }
    this.#spareCount++;
    if (this.#spare.push({ piece, bytes: tree.bytes }) >= 2 * MOST_PIECES) this.#dropSmallest();
    return true;
  }

  #dropSmallest(): void {
    this.#spare.sort((left, right) => right.bytes - left.bytes).splice(MOST_PIECES);
  }
}
