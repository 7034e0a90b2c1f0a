// Questions that can be taken back. Going back runs the whole pass again, with every earlier answer given from memory.
import { askForText, BACK, chooseOne, type MenuItem, show, type TickRow, tick } from '../../report/prompts.ts';
import type { Style } from '../../report/terminal.ts';

class WentBack extends Error {}

/** An answer, or with no question the result of slow work. */
interface Turn {
  question?: string;
  value: unknown;
}

export class Dialogue {
  readonly #turns: Turn[] = [];
  #next = 0;
  /** What led up to the question that will be asked again. */
  #unshown: (readonly string[])[] = [];
  #takenBack: Turn | undefined;
  #lastText = '';

  constructor(readonly style: Style) {}

  /** `pass` must depend on nothing but what it gets through this class. */
  async run<Result>(pass: () => Promise<Result>): Promise<Result> {
    for (;;) {
      this.#next = 0;
      try {
        return await pass();
      } catch (error) {
        if (!(error instanceof WentBack)) throw error;
      }
    }
  }

  show(lines: readonly string[]): void {
    this.#unshown.push(lines);
    if (this.#next === this.#turns.length) for (const each of this.#unshown.splice(0)) show(each);
  }

  /** Done once, however often the pass comes by. */
  async work<Result>(compute: () => Promise<Result>): Promise<Result> {
    if (this.#next === this.#turns.length) this.#turns.push({ value: await compute() });
    return this.#turns[this.#next++]?.value as Result;
  }

  chooseOne<Value extends string>(question: string, answers: MenuItem<Value>[]): Promise<Value> {
    return this.#ask(question, (canGoBack) => chooseOne(question, answers, canGoBack));
  }

  tick(question: string, rows: TickRow[]): Promise<Set<number>> {
    return this.#ask<Set<number>>(question, (canGoBack, earlier) => {
      const asLeft = rows.map((row, index) => ({ ...row, ticked: earlier?.has(index) ?? row.ticked }));
      return tick(question, asLeft, this.style, canGoBack);
    });
  }

  /** Offers what was typed last. An empty answer goes back. */
  askForText(question: string): Promise<string> {
    return this.#ask(question, async () => {
      const text = await askForText(question, this.#lastText);
      this.#lastText = text || this.#lastText;
      return text || BACK;
    });
  }

  async #ask<Value>(
    question: string,
    ask: (canGoBack: boolean, earlier?: Value) => Promise<Value | typeof BACK>,
  ): Promise<Value> {
    const unshown = this.#unshown.splice(0);
    if (this.#next < this.#turns.length) return this.#turns[this.#next++]?.value as Value;
    for (const lines of unshown) show(lines);
    // An answer that only showed something, and so led to this same question, is not one to go back to.
    const before = this.#turns.findLastIndex((turn) => turn.question !== undefined && turn.question !== question);
    const value = await ask(before >= 0, this.#takenBack?.value as Value | undefined);
    this.#takenBack = value === BACK ? this.#turns.splice(before)[0] : undefined;
    if (value === BACK) throw new WentBack();
    this.#next = this.#turns.push({ question, value });
    return value;
  }
}
