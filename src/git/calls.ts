import type { GitCall } from '../host/git.ts';

/** A call on a git dir alone. It skips git's ownership check, which `listWorktrees` and `objectFormat` make. */
export function inGitDir(gitDir: string): GitCall & { gitDir: string } {
  return { cwd: gitDir, gitDir };
}

/** The records of git's output: lines, or what `-z` separates. */
export function recordsOf(output: string, separator: '\n' | '\0' = '\n'): string[] {
  return output.split(separator).filter(Boolean);
}

export function asLines(lines: Iterable<string>): string {
  return Array.from(lines, (line) => `${line}\n`).join('');
}
