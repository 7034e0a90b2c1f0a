import { type Command, isKnown, type Span } from '../../src/shell/model.ts';
import { readCommands } from '../../src/shell/read.ts';
import type { OracleReading, OracleWord } from './oracle.ts';

/**
 * `exact`: we report the command, and each of its constant words has the same value. `inexact`: some word differs.
 * `flagged`: we cannot name its program, or do not report it, but it lies in text that we flag. `missed`: it does not.
 */
export const AGREEMENTS = ['exact', 'inexact', 'flagged', 'missed'] as const;
export type Agreement = (typeof AGREEMENTS)[number];

export interface Comparison {
  agreement: Agreement;
  /** The text around the command. */
  excerpt: string;
}

/** One comparison for each command that PowerShell finds. */
export function compareWithOracle({ source, commands: expected }: OracleReading): Comparison[] {
  const { commands, unread } = readCommands('powershell', source);
  return expected.flatMap(({ words }) => {
    const [name] = words;
    if (!name) return [];
    const found = commands.filter(
      (our) => our.name.start <= name.start && overlaps(our.name, name) && isKnown(our.program),
    );
    const ifFound = found.some((command) => hasWords(command, words)) ? 'exact' : 'inexact';
    const ifNot = unread.some((part) => overlaps(part, name)) ? 'flagged' : 'missed';
    const excerpt = source.slice(Math.max(0, name.start - 100), name.start + 200);
    return { agreement: found.length > 0 ? ifFound : ifNot, excerpt };
  });
}

function hasWords({ name, args }: Command, expected: OracleWord[]): boolean {
  const isRead = (word: OracleWord): boolean =>
    [name, ...args].some((our) => overlaps(our, word) && our.value === word.value);
  // After `--%` PowerShell makes one word of the rest, which the program then splits.
  const verbatimFrom = expected.findIndex(({ value }) => value === '--%');
  return (verbatimFrom < 0 ? expected : expected.slice(0, verbatimFrom)).every(
    (word) => word.value === null || isRead(word),
  );
}

function overlaps({ start, end }: Span, word: OracleWord): boolean {
  return start < word.start + word.text.length && word.start < end;
}
