// The one shape of whatever a command may take: a finding, a part of one, a linked worktree or a stale entry.
import { dirname } from 'node:path';
import type { Holder } from '../host/processes.ts';
import type { Place } from '../paths/drive-map.ts';
import type { Finding } from '../scan/finding.ts';
import type { Part } from '../scan/parts.ts';
import type { Proof } from '../scan/second-copies/prove.ts';
import type { ChildTotals } from '../scan/walk.ts';
import type { Repository } from '../worktree/classify.ts';
import { type RiskCounts, totalRisks } from '../worktree/risks.ts';

type Examined = Pick<Finding, 'confidence' | 'unreadable' | 'ignored' | 'blockers' | 'owned' | 'activeAt' | 'leftover'>;

/** What the verdict weighs. Something in a quarantine has no more than a place, a proof and what needs it. */
export interface Facts extends Place, Partial<Examined> {
  repositories?: readonly Repository[];
  /** Missing until it is asked for, and nothing is spare without it. */
  proof?: Proof | undefined;
  named?: Part['named'];
  /** The program that keeps it there on purpose. */
  owner?: string | undefined;
  /** The kind of its drive, if that may be another machine's. */
  foreignDrive?: 'removable' | 'remote' | undefined;
  holders?: readonly Holder[] | undefined;
  /** Why something elsewhere depends on it, each as a clause that a user reads. */
  neededBecause?: readonly string[] | undefined;
}

export interface Item extends Finding, Omit<Facts, keyof Finding> {
  /** Missing for a worktree or an entry that was not reached through a finding. */
  source?: Part | undefined;
  /** The totals of what is at its top, if the selection looks inside. */
  entries?: ChildTotals[] | undefined;
}

export type Proven = Item & { proof: Proof };

/** The checkout that an item is, as opposed to those inside it. */
export function checkoutOf({ hostPath, repositories = [] }: Facts): Repository | undefined {
  return repositories.find((repository) => repository.hostPath === hostPath);
}

/** The work in an item: by its proof, or else by what git said of its checkouts. */
export function risksOfItem({ proof, repositories = [] }: Facts): RiskCounts {
  return proof?.risks ?? totalRisks(repositories.map(({ riskCounts }) => riskCounts));
}

/** The highest folder that goes along with an item, once it is empty. */
export function topOf(item: Item): string {
  const { hostPath, ownsParent } = item.source?.root ?? item;
  return ownsParent ? dirname(hostPath) : hostPath;
}
