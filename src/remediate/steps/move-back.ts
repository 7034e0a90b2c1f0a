// Moving a tree back. After part of it has been restored, the rest joins that part in the folders that they share.
import { dirname, join } from 'node:path';
import { entryAt, exists, namesIn } from '../../host/file-system.ts';
import { ancestry } from '../../paths/drive-map.ts';
import {
  makeFolders,
  OWNER_WRITES,
  openForChanges,
  removeIfEmpty,
  renameWithoutOverwriting,
  shown,
  unlessUnsupported,
} from '../safe-files.ts';
import type { Route } from '../step.ts';
import type { StepContext } from './handler.ts';

export interface Return {
  /** Where it was before the run. */
  origin: string;
  current: string;
  /** The route to it, when it is part of a larger tree. */
  within?: Route | undefined;
  /** Parts of it that other steps bring back. */
  restored?: Route[] | undefined;
}

interface Piece {
  origin: string;
  current: string;
  /** It is a folder on the way to a restored part, and its entries move one by one. */
  isShared: boolean;
}

/** What there is to move, with each shared folder before its entries. */
function piecesOf({ origin, current, restored = [] }: Return, { disk }: StepContext): Piece[] {
  const parts = new Set(restored.map((route) => join(current, ...route)));
  const shared = new Set([...parts].flatMap((part) => ancestry(dirname(part))));
  const pieces: Piece[] = [];
  function add(from: string, to: string): void {
    const isShared = shared.has(from) && entryAt(disk, from)?.isDirectory() === true;
    if (!parts.has(from)) pieces.push({ origin: to, current: from, isShared });
    if (isShared) for (const name of namesIn(disk, from)) add(join(from, name), join(to, name));
  }
  if (exists(disk, current)) add(current, origin);
  return pieces;
}

export function moveBack(tree: Return, context: StepContext): void {
  const { disk } = context;
  const pieces = piecesOf(tree, context);
  if (pieces.length === 0) {
    if (exists(disk, tree.origin)) return;
    return context.note(
      `${shown(context, tree.origin)} could not be brought back, because ${shown(context, tree.current)} is gone`,
    );
  }
  const depth = (tree.within?.length ?? 0) + 1;
  const [origins, currents] = [ancestry(tree.origin).slice(0, depth), ancestry(tree.current)];
  makeFolders(context, dirname(origins.at(-1) ?? tree.origin));
  for (let level = origins.length - 1; level > 0; level--)
    makeFolderLike(origins[level] ?? '', currents[level] ?? '', context);

  for (const { origin, current, isShared } of pieces) {
    if (isShared) makeFolderLike(origin, current, context);
    else renameOutOfAnyFolder(context, current, origin);
  }
  for (const { origin, current } of pieces.filter(({ isShared }) => isShared).toReversed()) {
    const { mode } = disk.lstatSync(current);
    if (!(mode & OWNER_WRITES)) unlessUnsupported(() => disk.chmodSync(origin, mode));
    inOpenFolder(context, dirname(current), () => removeIfEmpty(context, current));
  }
}

function inOpenFolder(context: StepContext, folder: string, change: () => void): void {
  const closeAgain = openForChanges(context, folder);
  try {
    change();
  } finally {
    closeAgain();
  }
}

/** Outside Windows, a rename needs both folders to be writable, and a folder that gets a new parent too. */
export function renameOutOfAnyFolder(context: StepContext, from: string, to: string): void {
  inOpenFolder(context, dirname(from), () => {
    const closeAgain = openForChanges(context, from);
    try {
      renameWithoutOverwriting(context, from, to);
    } finally {
      closeAgain(exists(context.disk, from) ? from : to);
    }
  });
}

/** A private folder must not come back open to everyone. */
function makeFolderLike(folder: string, model: string, { disk }: StepContext): void {
  if (!exists(disk, folder)) disk.mkdirSync(folder, { mode: disk.lstatSync(model).mode | 0o700 });
}

export function takenAgain(tree: Return, context: StepContext): string | undefined {
  const taken = piecesOf(tree, context).find(({ origin, isShared }) => {
    const existing = entryAt(context.disk, origin);
    return existing && !(isShared && existing.isDirectory());
  });
  return (
    taken &&
    `${shown(context, taken.origin)} exists again, and nothing is ever overwritten; rename or clean it, then undo this run by its id`
  );
}
