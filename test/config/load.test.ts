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
  ['[]', 'one JSON object'],
  ['null', 'one JSON object'],
])('names the fault in %s', (content, message) => {
  expect(() => parseConfig(Buffer.from(content), { ruleNames: ['no-verify'] })).toThrow(message);
});
