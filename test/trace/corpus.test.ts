import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readCorpus } from '../../src/trace/records/corpus.ts';
import { diskReader } from '../../src/host/file-system.ts';
import { temporaryFolder, writeFile } from '../support/sandbox.ts';

const read = (content) => readCorpus(writeFile(join(temporaryFolder(), 'corpus.jsonl'), content), diskReader);

const CORPUS = [
  '# a comment',
  '"echo é"',
  '',
  '  {"tool": "powershell", "command": "git status"}',
  '{"tool_name": "Write", "tool_input": {"file_path": "/d/x"}}',
].join('\n');

test.each([
  ['UTF-8', CORPUS],
  ['a byte order mark and CRLF', `\ufeff${CORPUS.replaceAll('\n', '\r\n')}\r\n`],
  ['CR', CORPUS.replaceAll('\n', '\r')],
  ['UTF-16', Buffer.from(`\ufeff${CORPUS}`, 'utf16le')],
])('reads a corpus saved with %s', (_, content) => {
  expect(read(content)).toEqual([
    { tool: undefined, text: 'echo é', line: 2 },
    { tool: 'PowerShell', text: 'git status', line: 4 },
    { tool: 'Write', text: '/d/x', line: 5 },
  ]);
});

test.each([
  ['git status', /corpus\.jsonl:2: .*JSON/],
  ['null', /:2: it has no "command" string/],
  ['{"tool": "Edit", "command": "x"}', /:2: it has no "file_path" string/],
  ['{"tool": "Fish", "command": "x"}', /:2: unknown tool "Fish"; choose from Bash, PowerShell/],
])('names the line that holds %s', (line, message) => expect(() => read(`"ls"\n${line}`)).toThrow(message));

test('says why a corpus cannot be read', () => {
  expect(() => readCorpus(join(temporaryFolder(), 'absent'), diskReader)).toThrow(/absent: no such file/);
});
