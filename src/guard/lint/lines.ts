export interface Position {
  /** Both count from 1. */
  line: number;
  column: number;
}

/** A text that can be addressed by line. */
export class Lines {
  readonly text: string;
  readonly #starts: number[];

  constructor(text: string) {
    this.text = text;
    this.#starts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  }

  positionOf(offset: number): Position {
    let [low, high] = [1, this.#starts.length];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.startOf(middle) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low, column: offset - this.startOf(low) + 1 };
  }

  startOf(line: number): number {
    return this.#starts[line - 1] ?? this.text.length + 1;
  }

  /** Before its line break. */
  endOf(line: number): number {
    return this.startOf(line + 1) - 1;
  }
}
