// The one shape of whatever a command may take: a finding, a part of one, a linked worktree or a stale entry.
import type { Holder } from '../host/processes.ts';
import type { Place } from '../paths/drive-map.ts';
import type { Finding } from '../scan/finding.ts';
import type { Proof } from '../scan/second-copies/prove.ts';
import type { Repository } from '../worktree/classify.ts';

type Examined = Pick<
  Finding,
  'confidence' | 'repositories' | 'unreadable' | 'ignored' | 'blockers' | 'owned' | 'activeAt'
>;

/** What the verdict weighs. Something in a quarantine has no more than a place, a proof and what needs it. */
export interface Facts extends Place, Partial<Examined> {
  /** Missing until it is asked for, and nothing is spare without it. */
  proof?: Pick<Proof, 'onlyCopies' | 'risks' | 'doubts'> | undefined;
  /** The user named this very path, or else a folder above it or a pattern that matches it. */
  named?: 'itself' | 'above' | undefined;
  /** The program that keeps it there on purpose. */
  owner?: string | undefined;
  /** The kind of its drive, if that may be another machine's. */
  foreignDrive?: 'removable' | 'remote' | undefined;
  holders?: readonly Holder[] | undefined;
  /** Why something elsewhere depends on it, each as a clause that a user reads. */
  neededBecause?: readonly string[] | undefined;
  /** It is a worktree that has its repository's default branch checked out. */
  isDefaultBranch?: boolean | undefined;
  /** It is what a failed removal left of a worktree. */
  isLeftover?: boolean | undefined;
}

export type Item = Finding & Facts;

/** The checkout that an item is, as opposed to those inside it. */
export function checkoutOf({ hostPath, repositories = [] }: Facts): Repository | undefined {
  return repositories.find((repository) => repository.hostPath === hostPath);
}
