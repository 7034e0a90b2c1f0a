import type { WindowsPath } from '../paths/windows-path.ts';
import { readBash } from './bash/reader.ts';
import { BudgetExhausted, COST, costOf, MAX_ARGUMENTS, MAX_NESTING, MAX_TEXT_BYTES, mostWorkFor } from './budget.ts';
import { readCmd } from './cmd/reader.ts';
import { followLauncher } from './launchers.ts';
import type { Dialect, Reader, Reading, Script, ScriptReader, Span, Word } from './model.ts';
import { readPowerShell } from './powershell/reader.ts';
import { homeIn, inheritedVariables } from './variables.ts';
import { spanOf } from './words.ts';

const READERS: Record<Dialect, ScriptReader> = {
  bash: readBash,
  powershell: readPowerShell,
  cmd: readCmd,
};

export interface ReadOptions {
  /** The environment that the shell starts with. */
  env?: NodeJS.ProcessEnv;
  cwd?: WindowsPath | undefined;
  /** By default, the one that `env` names. */
  home?: WindowsPath | undefined;
  /** True by default. */
  isOnWindows?: boolean;
  /** The text of a sourced file, given its path as the command spells it. */
  readScript?: (path: string, cwd: WindowsPath | undefined) => string | undefined;
  /** Takes what has been read so far, every so often, to keep memory flat. Only the rest is returned. */
  onPart?: ((part: Reading) => void) | undefined;
}

const WORDS_PER_PART = 500;

/** What `text` would run. Nothing is run, and no text makes this throw. */
export function readCommands(shell: Dialect, text: string, options: ReadOptions = {}): Reading {
  const reading = emptyReading();
  if (Buffer.byteLength(text) > MAX_TEXT_BYTES) return { ...reading, budgetExhausted: true };
  const whole = { start: 0, end: text.length, text, value: text };
  const reader = createReader(text, reading, options);
  try {
    const surroundings = { env: inheritedVariables(options.env ?? {}), cwd: options.cwd };
    reader.embed(shell, whole, surroundings, (script) => READERS[shell](script, reader));
  } catch (error) {
    // The Bash parser recurses without a limit on a few constructs, such as `f() f() …`.
    if (!(error instanceof BudgetExhausted || error instanceof RangeError)) throw error;
    reading.budgetExhausted = true;
  }
  return reading;
}

export function emptyReading(): Reading {
  return { commands: [], exports: [], unread: [], budgetExhausted: false, work: 0 };
}

function createReader(
  outermost: string,
  reading: Reading,
  { env: inherited = {}, home = homeIn(inherited), isOnWindows = true, readScript, onPart }: ReadOptions,
): Reader {
  let depth = 0;
  let otherSystemDepth = 0;
  let openScripts = 0;
  const mostWork = mostWorkFor(outermost.length);
  let wordsInPart = 0;
  const reader: Reader = {
    home,
    isOnWindows,
    forOtherSystem(read) {
      otherSystemDepth++;
      const result = read();
      otherSystemDepth--;
      return result;
    },
    run(command) {
      reader.record(command);
      followLauncher(command, reader);
    },
    record(command) {
      const words = command.args.length + command.redirects.length;
      if (words > MAX_ARGUMENTS) throw new BudgetExhausted();
      reader.spend(costOf(command));
      if (otherSystemDepth > 0) command.isForOtherSystem = true;
      if (openScripts > 1) command.isNested = true;
      reading.commands.push(command);
      wordsInPart += words + 1;
      if (wordsInPart < WORDS_PER_PART || !onPart) return;
      onPart({ ...reading });
      Object.assign(reading, emptyReading(), { work: reading.work });
      wordsInPart = 0;
    },
    read(shell, code, surroundings, startup) {
      const walk = (script: Script): void => READERS[shell]({ ...script, ...startup }, reader);
      reader.nested(() => reader.embed(shell, code, surroundings, walk));
    },
    embed(shell, code, { env, cwd }, walk) {
      reader.spend(Math.max(code.value.length, code.end - code.start));
      openScripts++;
      const result = walk({ shell, text: code.value, env, cwd, locate: locator(outermost, code) });
      openScripts--;
      return result;
    },
    load(path, cwd) {
      const text = readScript?.(path.value, cwd);
      return text === undefined ? undefined : { ...spanOf(path), value: text };
    },
    flag(flag, span, runsAnything = false) {
      reader.spend(COST.word + span.text.length);
      reading.unread.push({ flag, runsAnything, ...spanOf(span) });
    },
    noteExport(name, variable) {
      reader.spend(COST.command);
      if (otherSystemDepth === 0) reading.exports.push({ name, variable });
    },
    nested(read) {
      if (++depth > MAX_NESTING) throw new BudgetExhausted();
      try {
        return read();
      } finally {
        depth--;
      }
    },
    spend(work) {
      reading.work += work;
      if (reading.work > mostWork) throw new BudgetExhausted();
    },
  };
  return reader;
}

function locator(outermost: string, code: Word): Script['locate'] {
  const offset = outermost.slice(code.start, code.end).indexOf(code.value);
  return (start, end): Span => {
    const text = code.value.slice(start, end);
    if (offset < 0) return { start: code.start, end: code.end, text };
    return { start: code.start + offset + start, end: code.start + offset + end, text };
  };
}
