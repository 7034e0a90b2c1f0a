// The parser has no budget of its own, and looks far ahead again and again on text such as `<<E <<E …` or `$($(…`.
// So it is given a string that counts what is read from it.
import { BudgetExhausted, COST, MAX_STATEMENT_TOKENS } from '../budget.ts';

/** Charging for each character would cost more than reading it. */
const BATCH = 1024;
const MOST_WORK_PER_PIECE = 4_000_000;

class MeteredText extends String {
  readonly #text: string;
  readonly #spend: (work: number) => void;
  #unpaid = 0;
  #tokens = 0;
  /** Looking ahead holds memory too, so one piece gets less than a whole reading. */
  #workLeft = MOST_WORK_PER_PIECE;

  constructor(text: string, spend: (work: number) => void) {
    super(text);
    this.#text = text;
    this.#spend = spend;
  }

  override charCodeAt(index: number): number {
    this.#count(0.5);
    return this.#text.charCodeAt(index);
  }

  override indexOf(part: string, from = 0): number {
    const index = this.#text.indexOf(part, from);
    this.#count(((index < 0 ? this.#text.length : index) - from) / 64);
    return index;
  }

  /** The parser takes a slice for each token that it keeps. */
  override slice(start: number, end = this.#text.length): string {
    if (++this.#tokens > MAX_STATEMENT_TOKENS) throw new BudgetExhausted();
    this.#count(COST.token + Math.max(0, end - start) / 16);
    return this.#text.slice(start, end);
  }

  #count(work: number): void {
    this.#unpaid += work;
    if (this.#unpaid < BATCH) return;
    this.#spend(this.#unpaid);
    this.#workLeft -= this.#unpaid;
    if (this.#workLeft < 0) throw new BudgetExhausted();
    this.#unpaid = 0;
  }
}

/** Reads as `text` does, and calls `spend` as it is read: also later, since words are parsed when first looked at. */
export function metered(text: string, spend: (work: number) => void): string {
  // It compares each here-document of a line with all before it, which reads no text.
  spend(text.split('<<').length ** 2 / 16);
  return new MeteredText(text, spend) as unknown as string;
}
