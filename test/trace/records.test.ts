import { symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { RecordedCall } from '../../src/agents/recorded-call.ts';
import { readCalls } from '../../src/trace/records/read.ts';
import { findRecordFiles } from '../../src/trace/records/files.ts';
import type { Shell } from '../../src/shell/model.ts';
import { readLines } from '../../src/host/lines.ts';
import { scratchEnv, temporaryFolder, writeFile } from '../support/sandbox.ts';
import { callRecord, resultRecord } from '../support/transcripts.ts';

async function read(paths: string[], shell?: Shell) {
  const calls: RecordedCall[] = [];
  const environment = { env: scratchEnv(temporaryFolder()), cwd: '/', platform: process.platform };
  const coverage = readCalls(await findRecordFiles(environment, { named: paths, shell }), (call) => calls.push(call));
  return { calls, texts: calls.map(({ text }) => text), coverage };
}

const readFile = (name: string, content: string | Buffer, shell?: Shell) =>
  read([writeFile(join(temporaryFolder(), name), content)], shell);

const SAVED_AS = {
  'UTF-8': (text: string) => Buffer.from(text),
  'UTF-8 with a BOM and CRLF': (text: string) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`),
  'UTF-16LE with CRLF': (text: string) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'UTF-16BE': (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
};

describe.each(Object.entries(SAVED_AS))('saved as %s', (_, save) => {
  test('lines come back whole, wherever a chunk ends', async () => {
    const path = join(temporaryFolder(), 'lines');
    const line = fc
      .tuple(fc.constantFrom('a', 'é', '日', '😀', 'Ċ'), fc.nat(150_000))
      .map(([unit, count]) => unit.repeat(count));
    const property = fc.property(fc.array(line, { maxLength: 4 }), (lines) => {
      writeFile(path, save([...lines, 'end'].join('\n')));
      const found = Array.from(readLines(path), ({ bytes }) => String(bytes));
      return found.join('\n') === [...lines, 'end'].join('\n');
    });
    expect(fc.check(property, { seed: 1, numRuns: 10 }).failed).toBe(false);
  });

  test('a transcript gives each call with its time, session and folder', async () => {
    const lines = [
      resultRecord('{"type":"tool_use"}'),
      callRecord('echo é', { id: 'a' }),
      '',
      callRecord('/d/x', { tool: 'NotebookEdit' }),
    ];
    const { calls, coverage } = await readFile('a.jsonl', save(lines.join('\n')));
    expect(calls).toMatchObject([
      {
        tool: 'Bash',
        text: 'echo é',
        line: 2,
        timeMs: Date.UTC(2020, 2, 1, 12),
        sessionId: 'session',
        cwd: 'D:\\repos\\app',
      },
      { tool: 'NotebookEdit', text: '/d/x', line: 4 },
    ]);
    expect(coverage.skippedSamples).toEqual([]);
  });

  test('Bash history with times keeps a multi-line command together', async () => {
    const { calls } = await readFile('.bash_history', save('#1700000000\nfor x in a\ndo b; done\n#1700000005\nls\n'));
    expect(calls).toMatchObject([
      { tool: 'Bash', text: 'for x in a\ndo b; done', line: 2, timeMs: 1_700_000_000_000 },
      { text: 'ls', line: 5, timeMs: 1_700_000_005_000 },
    ]);
  });

  test('PowerShell history joins the lines that end in a backtick', async () => {
    const { calls } = await readFile(
      'ConsoleHost_history.txt',
      save('if ($a) {`\n  git ``\n  status }\n\nls\nls\ncut`'),
    );
    expect(calls.map(({ tool, text }) => `${tool} ${text}`)).toEqual([
      'PowerShell if ($a) {\n  git `\n  status }',
      'PowerShell ls',
      'PowerShell ls',
      'PowerShell cut',
    ]);
  });

  test('a corpus is told from a transcript by its content', async () => {
    const { calls, coverage } = await readFile(
      'c.txt',
      save('# note\n"ls"\n{"tool":"Bash","command":"pwd"}\n{"a":1}\n"cut'),
      'powershell',
    );
    expect(calls).toMatchObject([
      { tool: 'PowerShell', text: 'ls' },
      { tool: 'Bash', text: 'pwd' },
    ]);
    expect(coverage).toMatchObject({ files: { corpus: 1 }, skippedLines: { malformed: 1, 'unknown-shape': 1 } });
  });
});

test('in Bash history that starts without a time, each line is a command', async () => {
  const { calls } = await readFile('commands.txt', 'ls\n"quoted"\n#1700000000\npwd\ncd\n\0\0\0\n');
  expect(calls.map(({ text, timeMs }) => [text, timeMs])).toEqual([
    ['ls', undefined],
    ['"quoted"', undefined],
    ['pwd', 1_700_000_000_000],
    ['cd', undefined],
  ]);
});

test('bad lines of a transcript are counted, and the rest is read', async () => {
  const assistant = (content: unknown) => JSON.stringify({ type: 'assistant', message: { content } });
  const harmless = [
    '{"type":"summary"}',
    assistant('tool_use'),
    assistant([null, { type: 'tool_use', name: 'constructor' }, { type: 'tool_use', name: 'Monitor' }]),
  ];
  const unknown = [
    'null',
    '"text"',
    '[1]',
    '{"a":1}',
    assistant({ type: 'tool_use' }),
    assistant([{ type: 'tool_use', name: 'Bash', input: { command: 1 } }]),
  ];
  const lines = [
    'not json',
    ...harmless,
    ...unknown,
    callRecord('x'.repeat(50_000_000)),
    callRecord('kept'),
    callRecord('cut').slice(0, -3),
  ];
  const { texts, coverage } = await readFile('a.jsonl', lines.join('\n'));
  expect(texts).toEqual(['kept']);
  expect(coverage.skippedLines).toEqual({ 'too-long': 1, malformed: 2, 'unknown-shape': 6, indirect: 0 });
});

test("a folder is searched down to its subagents, and a repeated call is its first session's", async () => {
  const folder = temporaryFolder();
  writeFile(join(folder, 'p/a-resumed.jsonl'), callRecord('first', { id: '1', sessionId: 'resumed' }));
  utimesSync(writeFile(join(folder, 'p/b.jsonl'), callRecord('first', { id: '1', sessionId: 'original' })), 1, 1);
  writeFile(join(folder, 'p/b/subagents/agent.JSONL'), callRecord('second'));
  writeFile(join(folder, 'p/b/tool-results/output.txt'), 'not a command');
  const { calls, coverage } = await read([folder, join(folder, 'p/b.jsonl'), join(folder, 'absent')]);
  expect(calls).toMatchObject([{ text: 'first', sessionId: 'original' }, { text: 'second' }]);
  expect(coverage).toMatchObject({ files: { transcript: 3, history: 0 }, calls: 2, repeatedCalls: 1, unreadable: [] });
});

test.skipIf(process.platform === 'win32')('a link inside a folder is named, not followed', async () => {
  const folder = temporaryFolder();
  symlinkSync(folder, join(folder, 'loop'));
  expect((await read([folder])).coverage.unreadable).toMatchObject([{ path: join(folder, 'loop') }]);
});

test('a file that cannot be read is named', async () => {
  const path = temporaryFolder();
  const coverage = readCalls(
    { found: [{ path, format: 'history', shell: 'bash' }], unreadable: [], unsupported: [] },
    () => {},
  );
  expect(coverage).toMatchObject({ files: { history: 0 }, unreadable: [{ path }] });
});
