// The linked worktrees of some repositories, each with the verdict on whether it is finished.
import { listWorktrees } from '../scan/worktrees.ts';
import type { Repository } from '../worktree/classify.ts';
import type { Item } from './item.ts';
import type { Selection } from './selection.ts';
import { mayGo, reasonsToKeep } from './verdict.ts';

export type Worktree = Item & { checkout: Repository; isRemovable: boolean };

export async function judgeWorktrees(selection: Selection): Promise<Worktree[]> {
  const listed = await listWorktrees(selection.scanner, selection.scope.repos);
  const proven = await selection.proven(
    listed.filter((item) => reasonsToKeep(item, 'removable')[0]?.name === 'unproven'),
  );
  const removable = new Set(proven.filter((item) => mayGo(item, 'removable')).map(({ hostPath }) => hostPath));
  return listed.map((item) => ({ ...item, isRemovable: removable.has(item.hostPath) }));
}
