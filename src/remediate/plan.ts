import type { Place } from '../paths/drive-map.ts';
import type { Blocker, Kind } from '../scan/finding.ts';
import type { OnlyCopies } from '../scan/second-copies/prove.ts';
import type { WorktreeList } from '../selection/worktrees.ts';
import type { RiskCounts, RiskNames } from '../worktree/risks.ts';
import type { Step } from './step.ts';

/** One tree and the steps that deal with it. It happens whole, or is rolled back whole. */
export interface ItemRecord {
  path: string;
  /** What it puts into quarantine. */
  files: number;
  bytes: number;
  /** The work that only the quarantine will hold. */
  risks: RiskCounts;
  steps: Step[];
}

export interface PlannedItem extends ItemRecord {
  action: 'clean' | 'rescue';
  group: Group;
  /** The quarantine folder that takes its journal. */
  store: Place;
  /** Sentences that the user should read before agreeing. */
  notes: string[];
  /** The first few files behind each risk. */
  riskNames?: RiskNames;
  /** For a clean. */
  onlyCopies?: OnlyCopies;
  /** For a rescue. */
  comparisons?: Comparison[];
}

/** Items of one kind in one repository, or else in one folder, which a report may show as one. */
export interface Group {
  folder: string;
  kind: Kind;
}

/** How one rescued file or folder compares with what is at its intended path. */
export interface Comparison {
  path: string;
  intendedPath: string;
  status: 'missing' | 'identical' | 'different';
  /** For two files that differ. */
  difference?: Difference;
  /** The side whose file ends up at the intended path. Without it, what differs stays where it is. */
  settled?: 'litter' | 'intended';
  warnings?: Warning[];
  /** Git's diff from the intended file to the litter's, when it was asked for. */
  diff?: string[];
}

export interface Difference {
  lineEndingsOnly: boolean;
  /** How much later the litter's file was changed than the intended one. Negative when it is the older. */
  newerByMs: number;
  /** The latest commit that gave the intended file the content that the litter's has. */
  oldCommit: Commit | null;
}

export interface Commit {
  id: string;
  subject: string;
  committedAt: string;
}

/** A reason to think twice before one file arrives at `intendedPath`. */
export type Warning = { path: string; intendedPath: string; heldBack: boolean } & (
  | { type: 'deleted-on-purpose'; commit: Commit }
  | { type: 'configuration'; role: string }
);

export interface Outcome {
  path: string;
  outcome: 'planned' | 'done' | 'refused' | 'failed';
  reason: string | null;
}

export interface Plan {
  command: 'clean' | 'rescue' | 'triage';
  project?: Place | undefined;
  items: PlannedItem[];
  refusals: Refusal[];
  /** Sentences about the plan as a whole. */
  notes?: string[];
  /** What `clean --merged` chose from. */
  worktrees?: WorktreeList | undefined;
}

/** Something that the plan leaves where it is. */
export interface Refusal extends Outcome {
  group?: Group;
  /** The advice that `reason` ends with. */
  wayForward?: string | undefined;
  /** What kept `--safe` from taking it. */
  onlyCopies?: OnlyCopies | undefined;
  /** The rescued tree that it is left behind in. */
  leftIn?: string;
  comparisons?: Comparison[];
}

export function refusal(path: string, ...blockers: Blocker[]): Outcome {
  return {
    path,
    outcome: 'refused',
    reason: blockers.map(({ reason, wayForward }) => `${reason}; ${wayForward}`).join('. Also, '),
  };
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
