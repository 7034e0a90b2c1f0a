import type { State } from '../worktree/checkout.ts';
import type { Repository } from '../worktree/classify.ts';
import { type Risk, type RiskCounts, risksIn } from '../worktree/risks.ts';
import { counted } from './format.ts';

const STATES: Record<State, (parent: string) => string> = {
  registered: (parent) => `registered worktree of ${parent}`,
  locked: (parent) => `locked worktree of ${parent}`,
  copy: (parent) => `copy of a worktree of ${parent}`,
  orphaned: (parent) => `worktree that ${parent} has forgotten, so git cannot say what is unsaved in it`,
  moved: (parent) => `moved worktree of ${parent}`,
  'parent-unreachable': () => 'worktree whose parent is unreachable',
  repository: () => 'full repository',
  submodule: () => 'submodule',
  stale: (parent) => `stale entry that ${parent} still lists`,
  unknown: () => 'git checkout in an unknown state',
};

const RISKS: Record<Risk, (count: number) => string> = {
  modified: (count) => counted(count, 'modified file'),
  staged: (count) => counted(count, 'staged change'),
  untracked: (count) => counted(count, 'untracked file'),
  ignored: (count) => counted(count, 'ignored path'),
  'hidden-edits': (count) => `${counted(count, 'edit')} hidden from git status`,
  'unreachable-commits': (count) => `${counted(count, 'commit')} on no branch`,
  'operation-in-progress': () => 'an unfinished merge, rebase, pick or bisect',
  submodules: (count) => counted(count, 'submodule'),
  stashes: (count) => counted(count, 'stash', 'stashes'),
  'unpushed-commits': (count) => counted(count, 'unpushed commit'),
};

export function describeState({ state, parent, branch, head, reason }: Repository): string {
  const position = branch ? ` (on ${branch})` : head ? ' (detached)' : '';
  return `${STATES[state](parent ?? 'its parent')}${position}${state === 'copy' ? `; ${reason}` : ''}`;
}

export function describeRisks(counts: RiskCounts): string {
  return risksIn(counts)
    .map((risk) => RISKS[risk](counts[risk] ?? 0))
    .join(', ');
}
