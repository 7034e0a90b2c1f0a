import fc from 'fast-check';
import { expect, test } from 'vitest';
import { appendToArray, removeValue } from '../../src/json/edit-jsonc.ts';
import { parseJsonc } from '../../src/json/jsonc.ts';

const gap = fc.constantFrom('', ' ', '\n', '\r\n  ', '\n\t', ' /* note, ] */ ', ' // note, }\n');
const TOKENS = '{ "a" : [ 1 , { "b" : "//" } , [ ] TRAILING ] , "c" : { } TRAILING }'.split(' ');
const layouts = fc
  .tuple(fc.array(gap, { minLength: TOKENS.length, maxLength: TOKENS.length }), fc.constantFrom('', ','))
  .map(([gaps, comma]) => TOKENS.map((token, index) => gaps[index] + token.replace('TRAILING', comma)).join(''));
const notesIn = (text) => text.match(/note/g)?.length;
const settings = { seed: 1, numRuns: 500 };

test.each([
  [['a'], { a: [1, { b: '//' }, [], { x: 1 }], c: {} }],
  [['c', 'd'], { a: [1, { b: '//' }, []], c: { d: [{ x: 1 }] } }],
  [['e', 'f'], { a: [1, { b: '//' }, []], c: {}, e: { f: [{ x: 1 }] } }],
])('appending at %j keeps every comment, in any layout', (keys, expected) => {
  const holds = (text) => {
    const edited = appendToArray(text, keys, { x: 1 });
    expect([parseJsonc(edited), notesIn(edited)]).toEqual([expected, notesIn(text)]);
  };
  fc.assert(fc.property(layouts, holds), settings);
});

test.each([
  [['a'], { c: {} }],
  [['c'], { a: [1, { b: '//' }, []] }],
  [['a', 0], { a: [{ b: '//' }, []], c: {} }],
  [['a', 1], { a: [1, []], c: {} }],
  [['a', 2], { a: [1, { b: '//' }], c: {} }],
  [['a', 1, 'b'], { a: [1, {}, []], c: {} }],
])('removing %j keeps every comment, in any layout', (path, expected) => {
  const holds = (text) => {
    const edited = removeValue(text, path);
    expect([parseJsonc(edited), notesIn(edited)]).toEqual([expected, notesIn(text)]);
  };
  fc.assert(fc.property(layouts, holds), settings);
});

test.each([
  '{}',
  '{"a":1}',
  '{ "a": 1 }',
  '{\r\n    "a": 1,\r\n}\r\n',
  '{\n  // only a note\n}',
  '{\n\t"a": 1 // note\n}',
])('removing what was added gives back %j', (text) =>
  expect(removeValue(appendToArray(text, ['x', 'y'], {}), ['x'])).toBe(text),
);

test('a file with only a comment keeps it', () => {
  expect(appendToArray('// note', ['a'], 1)).toBe('// note\n{\n  "a": [\n    1\n  ]\n}\n');
});
