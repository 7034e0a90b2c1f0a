import type { Dialect } from '../../shell/model.ts';

/** Shell code inside a file: all of a script, one step of a workflow, or one block of a Markdown page. */
export interface Passage {
  shell: Dialect;
  text: string;
  /** The same text, with UNKNOWN over each character that something else fills in before the shell reads it. */
  code: string;
  /** From an offset in `text` to one in the file. */
  offsetInFile: (offset: number) => number;
  /** Code that stands for what the file sets up around the passage. Each piece is found at its own offset in the file. */
  prelude?: readonly { code: string; offset: number }[];
}
