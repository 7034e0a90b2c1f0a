import type { ToolName } from './claude/tools.ts';

export type ShellTool = Extract<ToolName, 'Bash' | 'PowerShell'>;

/** A file that records commands. */
export interface Source {
  path: string;
  format: 'transcript' | 'history' | 'corpus';
  /** The shell of the commands that do not name their own. */
  shell: ShellTool;
}

/** A command or a file-tool call, with whatever its source says about it. */
export interface RecordedCall {
  tool: ToolName;
  /** The command, or a file tool's target. */
  text: string;
  line: number;
  /** The same in every transcript that repeats the call. */
  id?: string | undefined;
  timeMs?: number | undefined;
  sessionId?: string | undefined;
  cwd?: string | undefined;
}

export type SkipReason = 'too-long' | 'malformed' | 'unknown-shape';

export interface SkippedLine {
  line: number;
  reason: SkipReason;
}

export type SourceReader = (source: Source) => Iterable<RecordedCall | SkippedLine>;
