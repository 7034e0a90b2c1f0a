import { isMountPrefix } from '../../paths/phantom.ts';
import { isAtOrBelow, isDriveLetter, sameName, segmentsOf, type WindowsPath } from '../../paths/windows-path.ts';
import { QUARANTINE_FOLDER } from '../../scan/finding.ts';
import type { GuardContext } from '../context.ts';
import { type Removal, removalsIn, runInstead } from '../removals.ts';
import { type Analysis, type Hit, type Rule, shown } from '../rule.ts';
import { phantomOf, tempSinkOf } from '../sinks.ts';

export const phantomRemoval: Rule = {
  kind: 'litter',
  level: 'deny',
  summary: 'Deleting litter that holds a checkout, or the quarantine',
  check,
  needsDisk: true,
  guardsData: true,
};

function* check(analysis: Analysis): Iterable<Hit> {
  for (const removal of removalsIn(analysis)) {
    const hit = ofQuarantine(removal, analysis.context) ?? ofCheckout(removal, analysis.context);
    if (hit) yield hit;
  }
}

function ofQuarantine(removal: Removal, { disk }: GuardContext): Hit | undefined {
  const { tree, use } = removal;
  if (!segmentsOf(tree).some((name) => sameName(name, QUARANTINE_FOLDER)) || !disk.exists(tree)) return undefined;
  return {
    span: use.word,
    message:
      `${shown(tree)} is drive-litter's quarantine, which may hold the only copy of some work and is what undo ` +
      'needs. drive-litter purge says what would be lost before it deletes anything.',
    correction: runInstead(removal, 'purge --older-than 30d'),
  };
}

/** No other tree is searched in depth, so deleting an ordinary folder stays cheap. */
function mayBeLitter(tree: WindowsPath): boolean {
  const [top = ''] = segmentsOf(tree);
  return isDriveLetter(top) || isMountPrefix(top) || sameName(top, 'tmp');
}

function ofCheckout(removal: Removal, context: GuardContext): Hit | undefined {
  const { tree, use, by } = removal;
  const { disk, cwd } = context;
  // Unforced, git stops at any uncommitted work.
  if (by === 'git' || !mayBeLitter(tree)) return undefined;
  const worktree = disk.worktreeIn(tree);
  // Whoever works in a project there has chosen the place, and the clones inside it are that project's.
  const isOwn =
    cwd && segmentsOf(cwd).length > 1 && cwd !== tree && isAtOrBelow(cwd, tree) && disk.checkoutAround(tree);
  const checkout = worktree ?? (isOwn || use.uncertainty ? undefined : disk.cloneIn(tree));
  const litter = checkout && (tempSinkOf(checkout, context) ? tree : phantomOf(checkout, context)?.root);
  if (!checkout || !litter) return undefined;
  const loss = worktree
    ? `the git worktree ${shown(worktree)} with any work in it${by === 'delete' ? ', and leave it registered' : ''}`
    : `the git clone ${shown(checkout)} with any commits that were never pushed`;
  const remedy = worktree ? 'deregisters it first' : 'looks for second copies first';
  // Cleaning must take no more than the delete would have.
  const asked = isAtOrBelow(litter, tree) ? tree : litter;
  return {
    span: use.word,
    message: `Deleting ${shown(tree)} would take ${loss}. drive-litter clean ${remedy}, and can be undone.`,
    correction: runInstead(removal, 'clean', by === 'delete' ? asked : checkout),
  };
}
