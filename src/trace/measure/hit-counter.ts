import { hashOf } from '../../collections/hash.ts';
import type { Action } from '../../guard/verdict.ts';

export interface Sample {
  /** The command, or a file tool's target. */
  text: string;
  /** Where in the text the hit starts. */
  offset: number;
  message: string | null;
  file: string;
  line: number;
}

/** Counts hits, and keeps a few different ones as samples. */
export class HitCounter {
  hits = 0;
  refusals = 0;
  corrections = 0;
  readonly #limit: number;
  readonly #kept: { key: number; sample: Sample }[] = [];

  constructor(sampleLimit: number) {
    this.#limit = sampleLimit;
  }

  /** The texts with the lowest hashes are kept: a fair draw from the whole input, and the same on every run. */
  add(action: Action, sample: Sample): void {
    this.hits++;
    if (action === 'refuse') this.refusals++;
    if (action === 'correct') this.corrections++;
    if (this.#limit === 0) return;
    const key = hashOf(sample.text);
    const position = this.#kept.findLastIndex((kept) => kept.key <= key) + 1;
    if (position >= this.#limit || this.#kept[position - 1]?.key === key) return;
    this.#kept.splice(position, 0, { key, sample });
    this.#kept.splice(this.#limit);
  }

  get samples(): Sample[] {
    return this.#kept.map(({ sample }) => sample);
  }
}
