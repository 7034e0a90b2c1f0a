import type { State } from '../worktree/checkout.ts';
import type { Repository } from '../worktree/classify.ts';
import type { LockHolder } from '../worktree/pointer-files.ts';
import { risksIn } from '../worktree/risks.ts';
import { formatAge, formatBytes } from './format.ts';

const STATES: Record<State, (parent: string) => string> = {
  registered: (parent) => `registered worktree of ${parent}`,
  locked: (parent) => `locked worktree of ${parent}`,
  copy: (parent) => `copy of a worktree of ${parent}`,
  orphaned: (parent) => `worktree that ${parent} has forgotten`,
  moved: (parent) => `moved worktree of ${parent}`,
  'parent-unreachable': () => 'worktree whose parent is unreachable',
  repository: () => 'full repository',
  submodule: () => 'submodule',
  stale: (parent) => `stale entry that ${parent} still lists`,
  unknown: () => 'git checkout in an unknown state',
};

export function describeState({ state, parent, branch, head, reason }: Repository): string {
  const position = branch ? ` (on ${branch})` : head ? ' (detached)' : '';
  return `${STATES[state](parent ?? 'its parent')}${position}${state === 'copy' ? `; ${reason}` : ''}`;
}

function describeMerged(merged: boolean | null): string {
  return merged === null ? 'cannot tell if merged' : merged ? 'merged' : 'not merged';
}

export function describeLock({ reason, lockHolder }: Repository): string {
  return [`locked: ${reason}`, lockHolder && describeHolder(lockHolder)].filter(Boolean).join('; ');
}

function describeHolder({ pid, alive }: LockHolder): string {
  return `process ${pid} ${alive === null ? 'cannot be seen from here' : alive ? 'is running' : 'has ended'}`;
}

/** `2.1 MB, changed 3 days ago, merged`. Empty for a checkout of which none of this is known. */
export function describeFacts({ state, head, merged, size, lockHolder }: Repository, now: number): string {
  return [
    size && `${formatBytes(size.bytes)}, changed ${formatAge(new Date(size.modifiedMs).toISOString(), now)}`,
    head && state !== 'repository' && describeMerged(merged),
    lockHolder && `its lock's ${describeHolder(lockHolder)}`,
  ]
    .filter(Boolean)
    .join(', ');
}

/** Fields are picked one by one: this is a published format, and must not grow with the type behind it. */
export function repositoryJson(repository: Repository): object {
  const { path, state, parent, branch, head, riskCounts, riskNames, reason, merged, mergedBy, lockHolder, size } =
    repository;
  return {
    path,
    state,
    parent,
    branch,
    head,
    risks: risksIn(riskCounts),
    riskNames,
    reason,
    ...(state === 'repository' ? { worktreesOutside: repository.worktreesOutside } : { merged, mergedBy, lockHolder }),
    ...(size && { files: size.files, bytes: size.bytes, modifiedAt: new Date(size.modifiedMs).toISOString() }),
  };
}
