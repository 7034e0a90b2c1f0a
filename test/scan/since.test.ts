import { expect, test } from 'vitest';
import { parseAge, parseSince } from '../../src/scan/since.ts';

test.each(['6M', '6m', ' 6 M '])('--older-than %j is refused, and both readings are named', (text) => {
  expect(() => parseAge(text)).toThrow(expect.objectContaining({ hint: expect.stringMatching(/6min .* 180d /) }));
});

test.each([
  ['30min', 1_800_000],
  ['30MIN', 1_800_000],
  ['2D', 172_800_000],
  ['0s', 0],
])('--older-than %s is %i ms', (text, age) => {
  expect(parseAge(text)).toBe(age);
});

test('--since reads 30m as minutes, but does not take 6M for them', () => {
  expect([parseSince('30m', 2_000_000), parseSince('30min', 2_000_000)]).toEqual([200_000, 200_000]);
  expect(() => parseSince('6M', Date.now())).toThrow('cannot read');
});
