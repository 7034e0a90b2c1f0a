// What a piece of shell text would run, in terms that hold for every shell.
import type { WindowsPath } from '../paths/windows-path.ts';

/** The shells that a tool call or a script can be in. */
export const SHELLS = ['bash', 'powershell'] as const;
export type Shell = (typeof SHELLS)[number];

/** No tool call is in `cmd`: it is reached through `cmd /c`, or in a workflow's step. */
export type Dialect = Shell | 'cmd';

/** Stands for each piece of a value that only running the command would reveal. No real argument can hold it. */
export const UNKNOWN = '\0';

export function isKnown(value: string): boolean {
  return !value.includes(UNKNOWN);
}

/**
 * A piece of source, with its offsets in the outermost text. Inside a nested script that is not spelled out there
 * letter for letter (it was escaped, encoded or in a file), the offsets are those of the word that holds the script.
 */
export interface Span {
  start: number;
  end: number;
  /** As written, quotes included. */
  text: string;
}

export interface Word extends Span {
  /** After quote removal and expansion. */
  value: string;
  /** The shell substitutes a variable or a command's output into it. A here-document passed through `cat` does not count. */
  expands?: boolean;
  /** The assignments and arguments whose values flowed into it. */
  origins?: readonly Span[];
  /** What the value would be had Bash kept its unquoted backslashes. Absent when it dropped none. */
  withBackslashes?: string;
  /** In double quotes, a backslash keeps Bash from expanding a variable that the script did set. */
  escapesVariable?: boolean;
  /** The first few variables that the shell expands in it, though the script never set them. PowerShell notes only one that starts it. */
  unset?: readonly string[];
}

/** A redirect of output to a file. Its span covers the operator too. Merging streams is not one, nor is `>$null`. */
export interface Redirect extends Span {
  target: Word;
  /** Whether standard output goes there, as opposed to errors alone. */
  isStdout: boolean;
}

/** An environment variable. */
export interface Variable {
  value: string;
  /** `shell` lasts for the rest of the script; `prefix` covers one command. */
  scope: 'inherited' | 'shell' | 'prefix';
  /** The text to delete so that it is not set: a whole statement, or one word of it. Absent when inherited. */
  setBy?: Span;
  /** `setBy` is one word of a longer statement, as in `export A=1 B=2`. */
  sharesStatement?: boolean;
}

/** The variables that some rule asks about, by name. See `withVariable`. */
export type Variables = ReadonlyMap<string, Variable>;

/** What a process inherits. */
export interface Surroundings {
  env: Variables;
  /** Undefined when it is not known. */
  cwd: WindowsPath | undefined;
}

/** One program, builtin or cmdlet that would run. Its span covers its prefixes, arguments and redirects. */
export interface Command extends Span, Surroundings {
  /** The shell that starts it. */
  shell: Dialect;
  /** See `programName`. An alias is given as its cmdlet (`remove-item`); it is empty when there are only redirects. */
  program: string;
  /** The word that names the program. */
  name: Word;
  /** PowerShell's `-Path:a,b` is three words: `-Path`, `a` and `b`. */
  args: readonly Word[];
  redirects: readonly Redirect[];
  /** Literal text that it is fed: a here-document, a here-string, or a string piped in. */
  stdin?: Word | undefined;
  /** The paths that are piped to `Remove-Item`. A folder stands for a listing of everything in it. */
  pipedPaths?: readonly Word[];
  /** It lies in a branch that Windows does not take, such as `if ($IsLinux)`, or runs on another machine. */
  isForOtherSystem?: boolean;
  /** It is in a script that the call hands on: to a child shell, to `eval`, or as a file. */
  isNested?: boolean;
  /** It follows `||`, so it runs only if what came before has failed. */
  isFallback?: boolean;
  /** It starts a script file, and that file's commands were read. */
  isScriptRead?: boolean;
}

export const FLAGS = [
  'dynamic-invocation',
  'launcher',
  'special-construct',
  'herestring-unbalanced',
  'herestring-subexpr',
  'herestring-comment-char',
] as const;
export type Flag = (typeof FLAGS)[number];

/** Text that could not be read, and why. */
export interface Unread extends Span {
  flag: Flag;
  /** Which program it runs is itself computed (`& $x`), so it could be any, whatever the text names. */
  runsAnything: boolean;
}

/** A variable entering the environment of a running Bash. */
export interface Export {
  name: string;
  variable: Variable;
}

export interface Reading {
  /** In running order. A launcher comes first, then what it launches. */
  commands: Command[];
  exports: Export[];
  unread: Unread[];
  /** The text was too long or too deeply nested, so the rest of this is incomplete. */
  budgetExhausted: boolean;
  /** What it has taken so far. See `COST`. */
  work: number;
}

/** The settings of a Bash that decide which assignments reach the environment. */
export interface BashOptions {
  allexport?: boolean;
  posix?: boolean;
}

/** What a new shell is given on its command line, besides its script. */
export interface Startup {
  /** `$0`, `$1` and so on, when they are known. */
  args?: readonly Word[];
  options?: BashOptions;
}

/** Text for one shell's reader. It may hold UNKNOWN, which is to be read as an ordinary letter. */
export interface Script extends Surroundings, Startup {
  shell: Dialect;
  text: string;
  /** Turns offsets in `text` into a span. */
  locate: (start: number, end: number) => Span;
}

/** What a shell's reader reports to, and how it reaches the other shells without importing them. */
export interface Reader {
  /** The user's folder, if it is known. */
  home: WindowsPath | undefined;
  /** Whether a test of the operating system can be decided. */
  isOnWindows: boolean;
  /** Wrap a branch that Windows does not take in this. */
  forOtherSystem<Result>(read: () => Result): Result;
  /** Records a command, and follows it if it is a launcher or a shell. */
  run(command: Command): void;
  /** Records a command and nothing more. */
  record(command: Command): void;
  /** Reads the value of `code` as a script in a new shell. */
  read(shell: Dialect, code: Word, surroundings: Surroundings, startup?: Startup): void;
  /** Gives `walk` the value of `code` as a script, to read in its current scope, as `eval` does. */
  embed<Result>(shell: Dialect, code: Word, surroundings: Surroundings, walk: (script: Script) => Result): Result;
  /** The text of a local script that is sourced, located at `path`. Undefined if it cannot be read. */
  load(path: Word, cwd: WindowsPath | undefined): Word | undefined;
  flag(flag: Flag, span: Span, runsAnything?: boolean): void;
  noteExport(name: string, variable: Variable): void;
  /** Wrap each level of recursion in this. Past the budget it throws, which ends the reading: do not catch that. */
  nested<Result>(read: () => Result): Result;
  /** Counts work, such as the characters that a function call reads again. Throws as `nested` does. */
  spend(work: number): void;
}

export type ScriptReader = (script: Script, reader: Reader) => void;
