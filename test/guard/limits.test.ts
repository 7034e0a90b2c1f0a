import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_TEXT_BYTES, mostWorkFor } from '../../src/shell/budget.ts';
import { readCommands } from '../../src/shell/read.ts';
import { verdictOn } from '../support/guard.ts';
import { FRAGMENTS, SLOW_SHAPES } from '../support/repeated-text.ts';

const repeated = (start, piece, length) => start + piece.repeat((length - start.length) / piece.length);

/** A reading stops at the first charge past its limit, and no one charge is worth more than this. */
const mostWork = (text) => 2 * mostWorkFor(text.length);

test('repeated fragments are read with work in proportion to their length, or refused', () => {
  const pieces = (minLength) => fc.array(fc.constantFrom(...FRAGMENTS), { minLength, maxLength: 3 });
  const dialect = fc.constantFrom('bash', 'powershell', 'cmd');
  const property = fc.property(dialect, pieces(0), pieces(1), (shell, start, piece) => {
    const text = repeated(start.join(''), piece.join(''), 3000);
    const { work, budgetExhausted, commands } = readCommands(shell, text, { cwd: 'C:\\repo' });
    expect(work).toBeLessThanOrEqual(budgetExhausted ? mostWork(text) : mostWorkFor(text.length));
    // Whatever the rules will look at has been paid for.
    expect(commands.reduce((words, { args }) => words + args.length + 1, 0) * 40).toBeLessThanOrEqual(work);
  });
  fc.assert(property, { seed: 13, numRuns: Number(process.env.PROPERTY_RUNS ?? 150) });
});

test.each(SLOW_SHAPES)('%s: %j then %j, repeated, stays within the budget', (shell, start, piece) => {
  const text = repeated(start, piece, 40_000);
  expect(readCommands(shell, text, { cwd: 'C:\\repo', onPart: () => {} }).work).toBeLessThanOrEqual(mostWork(text));
});

test.each([
  ['unclosed strings in each other', `PS> ${'"$(git\n'.repeat(40)}`],
  ['here-documents on one line', '<<E '.repeat(100_000)],
  ['unclosed substitutions', '$('.repeat(200_000)],
  ['cmd in cmd', 'cmd //c '.repeat(12_000)],
  ['functions in functions', 'f() '.repeat(20_000)],
  ['one huge statement', 'git add a '.repeat(100_000)],
])('is refused by name: %s', (_, text) => {
  expect(verdictOn(text).findings.map(({ rule }) => rule)).toContain('budget-exhausted');
});

test.each([
  ['bash', 'git add "src/$name.ts" && echo done > log.txt\n'],
  ['powershell', 'git add "src/$name.ts"; Write-Output done > log.txt\n'],
])('a mebibyte of ordinary %s commands fits the budget', (shell, line) => {
  const { work } = readCommands(shell, repeated('', line, MAX_TEXT_BYTES / 32), { cwd: 'C:\\repo' });
  expect(work * 32).toBeLessThan(mostWorkFor(MAX_TEXT_BYTES));
});

test('a here-document or one word may fill the whole mebibyte', () => {
  const code = repeated("cat >a.js <<'E'\n", 'const a = $(b[1] << 2) + `${c}`;'.padEnd(200) + '\n', MAX_TEXT_BYTES - 2);
  for (const text of [`${code}E`, 'x'.repeat(MAX_TEXT_BYTES)]) expect(verdictOn(text).decision).toBe('allow');
});
