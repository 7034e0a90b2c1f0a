// The ways in which PowerShell runs text as code, or starts a process from strings.
import { BudgetExhausted, MAX_ARGUMENTS } from '../budget.ts';
import { type Command, isKnown, type Span, type Word } from '../model.ts';
import { programName } from '../words.ts';
import type { Session } from './session.ts';
import { asWord, NOTHING, type Value } from './values.ts';

/** Runs text in the current scope, as `Invoke-Expression` does. */
export function evaluateText(code: Value, invocation: Span, session: Session): void {
  const word = asWord(code.items[0] ?? invocation, code, '\n');
  if (word.expands) session.flagComputed('dynamic-invocation', invocation, code, isKnown(word.value));
  runInPlace(word, session);
}

export function runInPlace(code: Word, session: Session): void {
  const { reader } = session;
  reader.nested(() => reader.embed('powershell', code, session, (script) => session.runScript(script)));
}

/** The arguments are joined into one command line, which the new process splits again. */
export function startProcess(launcher: Command, file: Value, args: Value = NOTHING, session: Session): void {
  const { reader } = session;
  const name = asWord(file.items[0] ?? launcher, file);
  const program = programName(name.value);
  if (name.expands || args.items.some(({ expands }) => expands)) {
    session.flagComputed('launcher', launcher, file, isKnown(program));
  }
  const words = splitCommandLine(args.items);
  reader.nested(() => reader.run({ ...launcher, program, name, args: words, redirects: [], stdin: undefined }));
}

const COMMAND_LINE_PIECE = /\\"|"|\s+|[^\s"\\]+|\\/g;

/** Each word keeps the place of the string that it starts in. */
function splitCommandLine(strings: readonly Word[]): Word[] {
  const words: Word[] = [];
  let word: Word | undefined;
  let isQuoted = false;
  for (const source of strings) {
    for (const [piece] of `${source.value} `.matchAll(COMMAND_LINE_PIECE)) {
      if (!isQuoted && piece.trim() === '') {
        word = undefined;
        continue;
      }
      if (!word) {
        word = { ...source, value: '' };
        if (words.push(word) > MAX_ARGUMENTS) throw new BudgetExhausted();
      }
      if (piece === '"') isQuoted = !isQuoted;
      else word.value += piece === '\\"' ? '"' : piece;
    }
  }
  return words;
}
