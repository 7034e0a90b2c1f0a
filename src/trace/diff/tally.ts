/** What one guard did with one call. An agent goes ahead after all but the first. */
export type GuardAnswer = 'refused' | 'allowed' | 'crashed' | 'timed-out';

/** One question, and each side's answer to it. */
export interface Cell {
  /** The row of the table that counts it. */
  group: string;
  /** Where the call is written: `corpus.jsonl:12`. */
  place: string;
  text: string;
  base: GuardAnswer;
  branch: GuardAnswer;
}

export interface Tally {
  cells: number;
  baseRefuses: number;
  branchRefuses: number;
  lost: number;
  gained: number;
}

export function isLost({ base, branch }: Cell): boolean {
  return base === 'refused' && branch !== 'refused';
}

export function isGained({ base, branch }: Cell): boolean {
  return base !== 'refused' && branch === 'refused';
}

export function isAnswer(outcome: GuardAnswer): boolean {
  return outcome === 'refused' || outcome === 'allowed';
}

export function tally(cells: readonly Cell[]): Tally {
  return {
    cells: cells.length,
    baseRefuses: cells.filter(({ base }) => base === 'refused').length,
    branchRefuses: cells.filter(({ branch }) => branch === 'refused').length,
    lost: cells.filter(isLost).length,
    gained: cells.filter(isGained).length,
  };
}
