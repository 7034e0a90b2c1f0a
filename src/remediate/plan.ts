import type { Place } from '../paths/drive-map.ts';
import type { Blocker } from '../scan/finding.ts';
import type { RiskCounts } from '../worktree/risks.ts';
import type { Step } from './step.ts';

/** One tree and the steps that deal with it. It happens whole, or is rolled back whole. */
export interface Item {
  path: string;
  /** What it puts into quarantine. */
  files: number;
  bytes: number;
  /** The work that only the quarantine will hold. */
  risks: RiskCounts;
  steps: Step[];
}

export interface PlannedItem extends Item {
  /** The quarantine folder that takes its journal. */
  store: Place;
  comparisons?: Comparison[];
}

/** How one rescued file or folder compares with what is at its intended path. */
export interface Comparison {
  path: string;
  intendedPath: string;
  status: 'missing' | 'identical' | 'different';
}

export interface Outcome {
  path: string;
  outcome: 'planned' | 'done' | 'refused' | 'failed';
  reason: string | null;
}

export interface Plan {
  items: PlannedItem[];
  refusals: Outcome[];
}

export function refusal(path: string, ...blockers: Blocker[]): Outcome {
  return {
    path,
    outcome: 'refused',
    reason: blockers.map(({ reason, wayForward }) => `${reason}; ${wayForward}`).join('. Also, '),
  };
}

export function totalRisks(all: readonly RiskCounts[]): RiskCounts {
  const total: Record<string, number> = {};
  for (const [risk, count] of all.flatMap((counts) => Object.entries(counts))) {
    if (count > 0) total[risk] = (total[risk] ?? 0) + count;
  }
  return total;
}

/** Numbers the things that one run sets aside. Short names keep long paths within reach of other programs. */
export class Numbering {
  #last = 0;

  next(): number {
    return ++this.#last;
  }

  slotFor(name: string): string {
    const hint = name
      .replace(/[^\w.-]/g, '_')
      .slice(0, 24)
      .replace(/\W+$/, '');
    return hint ? `${this.next()}-${hint}` : String(this.next());
  }
}
