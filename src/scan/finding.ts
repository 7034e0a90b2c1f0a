import type { Place } from '../paths/drive-map.ts';
import type { State } from '../worktree/checkout.ts';
import type { Repository } from '../worktree/classify.ts';
import type { Kind, KindMatch } from './kinds/index.ts';

export type { Kind };

/** Something whose name and position make it look like litter. Its contents have not been read. */
export interface Candidate extends Place, KindMatch {
  /** The children that a program keeps there on purpose. Known once it has been walked. */
  owned?: OwnedChild[];
  /** It lies inside a finding, and has that finding's kind and evidence. */
  isPart?: boolean;
  /** The links that were seen to lead into it. A part has none of its own. */
  incomingLinks?: IncomingLink[];
  /** It is what a failed removal left of a worktree, of the repository at `parent` if that is known. */
  leftover?: { kind: LeftoverKind; parent: string | null };
}

export type LeftoverKind = 'forgotten' | 'no-gitfile' | 'empty';

export interface IncomingLink {
  path: string;
  /** The host path that it leads to. */
  target: string;
}

export interface OwnedChild {
  name: string;
  owner: string;
}

export interface Skipped {
  path: string;
  reason: 'link' | 'holds-cwd' | 'ignored' | 'tracked';
}

export interface Unreadable {
  path: string;
  reason: string;
}

/** What a search for candidates saw. */
export interface Search {
  candidates: Candidate[];
  /** In a project: what would be candidates if git did not track them. */
  tracked?: Candidate[];
  skipped: Skipped[];
  unreadable: Unreadable[];
}

/** Why a finding cannot be moved, even when it is named. */
export interface Blocker {
  reason: string;
  wayForward: string;
}

export type Action = 'remove' | 'deregister-first' | 'review';

export interface Finding extends Candidate {
  files: number;
  bytes: number;
  /** The host paths of the first few files. */
  firstFiles?: string[];
  createdAt: string;
  modifiedAt: string;
  /** What its age counts from: the last time that anything in it was made or changed, or that git worked there. */
  activeAt: string;
  repositories: Repository[];
  unreadable: Unreadable[];
  /** The paths in it that the config ignores. */
  ignored: string[];
  blockers: Blocker[];
  action: Action;
  /** Nothing is at its path. All that is left of it is an entry in a repository's list of worktrees. */
  gone?: boolean;
  /** Git tracks it, so it is only ever reported. */
  isTracked?: boolean;
  /** For a part of a finding: the program that keeps it there on purpose. */
  owner?: string | undefined;
}

export const QUARANTINE_FOLDER = '.drive-litter';

const ACTIONS: Record<State, Action> = {
  registered: 'deregister-first',
  stale: 'deregister-first',
  copy: 'remove',
  orphaned: 'remove',
  // Its owner is in the same tree, and decides.
  submodule: 'remove',
  locked: 'review',
  moved: 'review',
  'parent-unreachable': 'review',
  repository: 'review',
  unknown: 'review',
};

export function actionFor(checkouts: readonly { state: State }[], unreadable: readonly Unreadable[] = []): Action {
  const actions = new Set(checkouts.map(({ state }) => ACTIONS[state]));
  if (actions.has('review') || unreadable.length > 0) return 'review';
  return actions.has('deregister-first') ? 'deregister-first' : 'remove';
}
