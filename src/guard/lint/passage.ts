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
  /** Other systems run the same text in sh, where a correction for this shell could make litter. */
  isAlsoForSh?: boolean;
}

/** Undefined for Python, WSL and any other shell that the rules are not about. */
export function dialectOf(setting: unknown): Dialect | undefined {
  const pattern = /(?:^|[/\\"])(?:(bash|sh|msys2)|(pwsh|powershell)|(cmd))(?:\.exe|\.cmd)?"?(?:\s|$)/i;
  const [, bash, powerShell, cmd] = (typeof setting === 'string' && pattern.exec(setting)) || [];
  return bash ? 'bash' : powerShell ? 'powershell' : cmd ? 'cmd' : undefined;
}
