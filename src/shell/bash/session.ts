import type { SyntaxNode } from 'unbash';
import type { Reader, Script, Variable, Word } from '../model.ts';
import { HOME_VARIABLES, WATCHED_VARIABLES } from '../variables.ts';
import type { BashScope, BashValue } from './scope.ts';

export interface ShellFunction {
  body: SyntaxNode;
  /** Where it was defined, which its offsets refer to. */
  session: BashSession;
  isRunning: boolean;
  calls: number;
  /** The arguments and environments that it has been followed with. */
  followed: Set<string>;
}

/** One Bash at work on one text. `eval` and `source` make a session with another text and all else shared. */
export interface BashSession {
  script: Script;
  reader: Reader;
  scope: BashScope;
  functions: Map<string, ShellFunction>;
  /** The literal text that the script has written to each file, in case it goes on to source one. */
  written: Map<string, Word>;
  /** The files that are being sourced. One that sources itself has a condition to stop it, which is not followed. */
  sourcing: readonly string[];
  /** How many times the enclosing loops are being followed. */
  repeats: number;
  /** What is being followed stands after a `||`. */
  isFallback?: boolean;
  /** Follows a node, and returns what it prints if that is known. Passed in, as words and commands nest in each other. */
  walk: (node: SyntaxNode, session: BashSession, stdin?: Word) => Word | undefined;
  /** Parses and follows the session's text. */
  walkText: (session: BashSession) => void;
}

type Exported = Omit<Variable, 'value'>;

/** Sets a variable, or with no `elements` only exports it, and reports it if that puts it in the environment. */
export function bind(
  session: BashSession,
  name: string,
  elements: readonly BashValue[] | undefined,
  by: Exported,
  exports = false,
): void {
  const { scope, reader } = session;
  const current = scope.get(name);
  // Every shell starts with the home folder exported, so a plain assignment reaches its children.
  const wasExported = current ? current.exported : HOME_VARIABLES.includes(name);
  const isExported = exports || wasExported || (elements && scope.options.allexport);
  scope.set(name, { elements: elements ?? current?.elements ?? [], exported: isExported ? by : undefined });
  const variable = WATCHED_VARIABLES.has(name) && scope.env.get(name);
  if (variable && by.scope === 'shell') reader.noteExport(name, variable);
}
