import { expect, test } from 'vitest';
import { quoteForAnyShell } from '../../src/shell/paste-quote.ts';

test.each([
  ['D:/d', 'D:/d'],
  ['D:/d/a b', "'D:/d/a b'"],
  ['D:/d/$(x)', "'D:/d/$(x)'"],
  ['~', "'~'"],
  ["D:/d/it's", `"D:/d/it's"`],
  ['D:/d/it’s', '"D:/d/it’s"'],
  ["D:/$it's", `D':/$it'"'"'s'`],
  ['D:/d/a\nb', undefined],
])('quotes %j as %j', (text, quoted) => expect(quoteForAnyShell(text)).toBe(quoted));
