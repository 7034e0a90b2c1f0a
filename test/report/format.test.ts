import { expect, test } from 'vitest';
import { formatTable, withoutStart } from '../../src/report/format.ts';

test('a table may have more rows than a call may have arguments', () => {
  const rows = Array.from({ length: 200_000 }, (_, index) => [String(index), 'x']);
  expect(formatTable(rows)[0]).toBe('0       x');
});

test('columns line up, and a path is cut to its column, whatever cells the letters take', () => {
  const rows = ['报告.txt', 'cafe\u0301.txt', 'a.txt'].map((name) => [name, 'x']);
  expect(formatTable(rows)).toEqual(['报告.txt  x', 'cafe\u0301.txt  x', 'a.txt     x']);
  expect(withoutStart('D:\\d\\年度报告.txt', 10)).toBe('…报告.txt');
});
