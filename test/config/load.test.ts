import { expect, test } from 'vitest';
import { parseConfig } from '../../src/config/schema.ts';

const text = '// kept on purpose\r\n{ "ignore": ["C:/tmp/hïve",], "rules": { "no-verify": "deny" } }\r\n';

test.each([
  ['UTF-8', Buffer.from(text)],
  ['UTF-8 with a BOM', Buffer.from(`\ufeff${text}`)],
  ['UTF-16 LE', Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['UTF-16 BE', Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
])('reads a config saved as %s', (_, bytes) => {
  expect(parseConfig(bytes)).toEqual({
    ignore: ['C:/tmp/hïve'],
    rules: { 'no-verify': 'deny' },
    allow: [],
    disposable: [],
  });
});

test('reads rules and levels in any letter case', () => {
  expect(parseConfig(Buffer.from('{ "rules": { "No-Verify": "DENY" } }')).rules).toEqual({ 'no-verify': 'deny' });
});

test.each([
  ['{ "ignored": [] }', 'ignored: unknown key'],
  ['{ "rules": { "no-verfy": "deny" } }', 'unknown rule "no-verfy"'],
  ['{ "rules": { "no-verify": "on" } }', 'unknown level "on"'],
  ['{ "allow": ["all"] }', 'unknown token "all"'],
  ['{ "ignore": ["tmp"] }', '"tmp" is not an absolute path'],
  ['{ "ignore": ["C:\\tmp"] }', 'write a backslash as \\\\'],
  ['{\n"ignore": ["C:\\data"] }', 'line 2 is not valid JSON'],
  ['{ "commitSubjectPattern": "(" }', 'Invalid regular expression'],
  ['{ "ignore": ["C:/a"], "ignore": ["C:/b"] }', '"ignore" is given twice'],
  ['{ "ignore": ["C:/a"], "\\u0069gnore" /* too */ : [] }', '"ignore" is given twice'],
  ['{ "rules": { "no-verify": "deny", "No-Verify": "off" } }', '"rules.no-verify" is given twice'],
  ['{ "disposable": ["D:/app/dist"] }', 'is a path, and not a name'],
  ['{ "disposable": ["out\\build"] }', 'holds a control character'],
  ['{ "disposable": [""] }', 'names nothing'],
  ['{ "autoFix": "no" }', 'autoFix: '],
  ['[]', 'one JSON object'],
  ['null', 'one JSON object'],
])('names the fault in %s', (content, message) => {
  expect(() => parseConfig(Buffer.from(content), { ruleNames: ['no-verify'] })).toThrow(message);
});

test.each([
  ['Windows-1252', Buffer.from(text, 'latin1'), 'line 2 is not valid UTF-8'],
  ['Shift JIS, whose letter ends in a backslash', Buffer.from('{"ignore":["C:/\x95\\"]}', 'latin1'), 'not valid UTF-8'],
  ['UTF-16 with no mark', Buffer.from(text, 'utf16le'), 'save it as UTF-8'],
])('refuses a config saved as %s', (_, bytes, message) => {
  expect(() => parseConfig(bytes)).toThrow(message);
});

test('a comment may be in any code page, and may repeat a key', () => {
  const bytes = Buffer.from('{ // "ignore": "f\xfcr"\n"ignore": ["C:/a"] }', 'latin1');
  expect(parseConfig(bytes).ignore).toEqual(['C:/a']);
});
