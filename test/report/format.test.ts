import { expect, test } from 'vitest';
import { formatTable } from '../../src/report/format.ts';

test('a table may have more rows than a call may have arguments', () => {
  const rows = Array.from({ length: 200_000 }, (_, index) => [String(index), 'x']);
  expect(formatTable(rows)[0]).toBe('0       x');
});
