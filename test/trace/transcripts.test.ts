// The fixtures were recorded from each agent's own client on Linux. The Windows records here are written after them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { RecordedCall } from '../../src/agents/recorded-call.ts';
import { findRecordFiles } from '../../src/trace/records/files.ts';
import { readCalls } from '../../src/trace/records/read.ts';
import { sandbox, scratchEnv, temporaryFolder, writeFile } from '../support/sandbox.ts';
import { callRecord } from '../support/transcripts.ts';

const recorded = (name: string) =>
  readFileSync(new URL(`../fixtures/transcripts/${name}.jsonl`, import.meta.url), 'utf8');
const jsonLines = (...records: object[]) => records.map((record) => JSON.stringify(record)).join('\n');

const PLACES = {
  claude: '.claude/projects/app/s.jsonl',
  codex: '.codex/sessions/2026/12/26/rollout-1.jsonl',
  copilot: '.copilot/session-state/s/events.jsonl',
  gemini: '.gemini/tmp/app/chats/session-1.jsonl',
};
const GEMINI_ROOT = '.gemini/tmp/app/.project_root';

async function readHome(files: Record<string, string | Buffer>, env = {}) {
  const home = temporaryFolder();
  for (const [path, content] of Object.entries(files)) writeFile(join(home, path), content);
  const calls: RecordedCall[] = [];
  const environment = { env: { ...scratchEnv(home), ...env }, cwd: home, platform: process.platform };
  const coverage = readCalls(await findRecordFiles(environment), (call) => calls.push(call));
  const summary = calls.map(({ shell = 'file', text, isRefused }) => `${isRefused ? 'refused ' : ''}${shell}: ${text}`);
  return { calls, summary, coverage, home };
}

const RECORDINGS = {
  claude: [
    'bash: touch m-plain; export FOO=kept; mkdir sub; cd sub',
    'bash: echo "FOO=[$FOO] $PWD"; cd ..',
    'refused bash: export MSYS_NO_PATHCONV=1; touch m-denied',
    'bash: git worktree prune; touch m-warned',
    'refused bash: MSYS_NO_PATHCONV=1 git -C no-such-folder worktree add /d/work/a; touch m-unconverted',
    'refused file: /srv/d/d/work/new.txt',
    'refused file: /srv/c/c/x/new.txt',
    'refused file: m-relative',
    'refused file: nul',
    'refused bash: echo hi 2>nul; touch m-nul',
    'bash: touch m-failed; false',
  ],
  'claude-subagent': ['refused bash: export MSYS_NO_PATHCONV=1; touch m-subdenied', 'bash: touch m-subplain'],
  'claude-rewritten': [
    'bash: touch m-none_rewritten',
    'refused bash: touch m-ask_rewritten',
    'bash: touch m-allow_rewritten',
  ],
  codex: [
    'bash: export FOO=kept; touch m-plain',
    'bash: echo "[$FOO] $PWD"',
    'file: /srv/d/app/m-patched',
    'refused file: m-patchDenied',
    'file: /srv/d/app/m-heredoc',
  ],
  'codex-code-mode': ['refused bash: export MSYS_NO_PATHCONV=1; touch m-denied', 'bash: touch m-plain'],
  copilot: [
    'refused bash: export MSYS_NO_PATHCONV=1; touch m-denied',
    'bash: git worktree prune; touch m-warned',
    'bash: touch m-plain',
  ],
  'copilot-patch': ['file: m-patched'],
  gemini: [
    'bash: export FOO=kept; touch m-plain',
    'bash: echo "[$FOO] $PWD"',
    'file: m-written',
    'refused file: m-writeDenied',
    'file: m-written',
  ],
};

describe.each(Object.entries(RECORDINGS))('the recording %s', (name, expected) => {
  const agent = name.replace(/-.*/, '');
  const read = (content: string | Buffer) => readHome({ [PLACES[agent]]: content, [GEMINI_ROOT]: '/srv/d/app\n' });

  test("is found in its agent's folder, and gives each call once with its time, session and folder", async () => {
    const { calls, summary, coverage } = await read(recorded(name));
    expect(summary).toEqual(expected);
    for (const { timeMs, sessionId, cwd, text } of calls) {
      expect(new Date(timeMs ?? 0).toISOString()).toMatch(/^2026-12-26/);
      expect(sessionId).toMatch(/^[\da-f-]{36}$/);
      expect(cwd).toBe(text.includes('$PWD') ? '/srv/d/app/sub' : '/srv/d/app');
    }
    expect(coverage).toMatchObject({ agents: [{ name: agent, transcripts: 1 }], skippedSamples: [], skippedFiles: [] });
  });

  test('reads the same in UTF-16 with CRLF, and a line that is cut short is counted', async () => {
    const saved = Buffer.from(`\ufeff${recorded(name).replaceAll('\n', '\r\n')}{"type":"cu`, 'utf16le');
    const { summary, coverage } = await read(saved);
    expect(summary).toEqual(expected);
    expect(coverage.skippedLines).toEqual({ 'too-long': 0, malformed: 1, 'unknown-shape': 0, indirect: 0 });
  });
});

test('a call that a hook corrected gives what ran, and what was typed', async () => {
  const [typed, text] = ['ls 2>nul', 'ls 2>/dev/null'];
  const gemini = (command) => ({
    id: 'm',
    type: 'gemini',
    toolCalls: [{ id: 'c', name: 'run_shell_command', args: { command } }],
  });
  const request = { type: 'function_call', name: 'exec_command', arguments: `{"cmd":"${typed}"}`, call_id: 'd' };
  const item = { type: 'CommandExecution', id: 'd', command: ['/bin/bash', '-lc', text] };
  const { calls } = await readHome({
    [PLACES.gemini]: jsonLines(gemini(typed), gemini(text)),
    [PLACES.codex]: jsonLines(
      { type: 'response_item', payload: request },
      { type: 'event_msg', payload: { type: 'item_completed', item } },
    ),
  });
  expect(calls).toMatchObject([
    { text, typed },
    { text, typed },
  ]);
});

describe('Codex on Windows', () => {
  const start = { type: 'session_meta', payload: { id: 's', cwd: 'D:\\app' } };
  const item = (fields: object) => ({ type: 'event_msg', payload: { type: 'item_completed', item: fields } });
  const run = (...command: string[]) => item({ type: 'CommandExecution', command, cwd: 'file:///D:/my%20app' });
  const request = (name: string, input: object, id = 'call') => ({
    type: 'response_item',
    payload: { type: 'function_call', name, arguments: JSON.stringify(input), call_id: id },
  });
  const read = (...records: object[]) => readHome({ [PLACES.codex]: jsonLines(start, ...records) });

  test('an item names the shell that ran it', async () => {
    const { calls, summary } = await read(
      run('C:\\Program Files\\PowerShell\\7\\pwsh.exe', '-NoProfile', '-Command', 'mkdir /d/x'),
      run('C:\\Program Files\\Git\\bin\\bash.exe', '-lc', 'ls 2>nul'),
      run('cmd.exe', '/c', 'mkdir -p a'),
      item({ type: 'FileChange', changes: { a: { type: 'update', move_path: 'b' }, c: { type: 'delete' } } }),
      item({ type: 'CommandExecution', command: ['pwsh', '-c', 'ls'], status: 'declined' }),
    );
    expect(summary).toEqual([
      'powershell: mkdir /d/x',
      'bash: ls 2>nul',
      "powershell: & cmd.exe /c 'mkdir -p a'",
      'file: b',
      'refused powershell: ls',
    ]);
    expect(calls[0]?.cwd).toBe('D:\\my app');
  });

  test('an older rollout has only requests, which run in PowerShell unless Codex was told of another', async () => {
    const context = '<environment_context>\n  <shell>bash</shell>\n</environment_context>';
    const { calls, summary, coverage } = await read(
      request('shell_command', { command: 'mkdir /d/x', workdir: 'sub' }),
      request('shell', { command: ['bash', '-lc', 'ls'] }, 'no'),
      {
        type: 'response_item',
        payload: { type: 'function_call_output', call_id: 'no', output: 'exec command rejected by user' },
      },
      request('shell', { command: ['apply_patch', '*** Add File: a\n+x\n*** Add File: b\n+x'] }),
      { type: 'response_item', payload: { type: 'message', role: 'user', content: [{ text: context }] } },
      request('shell_command', { command: 'pwd' }),
      request('shell_command', { renamed: 'pwd' }),
      request('update_plan', {}),
    );
    expect(summary).toEqual(['powershell: mkdir /d/x', 'refused bash: ls', 'file: a', 'file: b', 'bash: pwd']);
    expect(calls[0]?.cwd).toBe('D:\\app\\sub');
    expect(coverage.skippedLines['unknown-shape']).toBe(1);
  });

  const script = (input: string, id = 'script') => ({
    type: 'response_item',
    payload: { type: 'custom_tool_call', name: 'exec', input, call_id: id },
  });

  test.each([
    [String.raw`text(await tools.shell_command({"command":"mkdir \"D:\\a\"\n\u00e9"}))`, ['mkdir "D:\\a"\né'], 0],
    [
      "await Promise.all([tools.exec_command({cmd: 'a', n: f(1, 2)}), tools.exec_command({ cmd: `a` })])",
      ['a', 'a'],
      0,
    ],
    ['const cmd = String.raw`dir D:\\new`\nawait tools.exec_command({ cmd })', ['dir D:\\new'], 0],
    ['const patch = "*** Add File: a\\n+x"; await tools.apply_patch(patch);', ['a'], 0],
    ['// tools.exec_command({cmd: "a"})\ntext(\'tools.exec_command({cmd: "b"})\'); tools.update_plan({})', [], 0],
    ['tools.exec_command({cmd: `ls ${dir}`}); tools.exec_command({cmd: "ls " + dir}); tools.exec_command(call)', [], 3],
    ['const cmd = "a"; for (const cmd of list) await tools.exec_command({ cmd })', [], 1],
    ['tools.write_stdin({session_id: 1}); tools.write_stdin({chars: "y\\n"}); tools.write_stdin(keys)', [], 2],
    ['tools.exec_command({cmd: "cut sho', [], 1],
  ])('each call of the script %s is read, or counted as skipped', async (input, texts, indirect) => {
    const { calls, coverage } = await read(script(input));
    expect([calls.map(({ text }) => text), coverage.skippedLines.indirect]).toEqual([texts, indirect]);
  });

  test("a script's call has its folder, and gives way to an item that records it", async () => {
    const { calls, coverage } = await read(
      script('tools.shell_command({command: "old", workdir: "sub"})', '1'),
      script('tools.exec_command({cmd: "slow"})', '2'),
      script('tools.exec_command({cmd: name})', '3'),
      run('pwsh', '-c', 'computed'),
      run('pwsh', '-c', 'slow'),
    );
    expect(calls).toMatchObject([
      { text: 'old', shell: 'powershell', cwd: 'D:\\app\\sub' },
      { text: 'computed' },
      { text: 'slow' },
    ]);
    expect(coverage.skippedLines.indirect).toBe(0);
  });

  test('what is typed into a running program is counted as skipped, but waiting for it is not', async () => {
    const { coverage } = await read(
      ...['mkdir /d/x\n', '', '\u0003'].map((chars) => request('write_stdin', { chars })),
    );
    expect(coverage.skippedSamples).toMatchObject([{ line: 2, reason: 'indirect' }]);
  });
});

test("Gemini's shell is PowerShell on Windows, and an older chat is one document", async () => {
  const toolCalls = [{ id: '1', name: 'run_shell_command', args: { command: 'mkdir /d/x', dir_path: 'sub' } }];
  const chat = { sessionId: 's', projectHash: 'h', messages: [{ id: 'm', type: 'gemini', toolCalls }] };
  const { calls } = await readHome({
    [GEMINI_ROOT]: 'd:\\app',
    '.gemini/tmp/app/chats/session-1.json': JSON.stringify(chat, null, 2),
    '.gemini/tmp/app/logs.json': '[]',
  });
  expect(calls).toMatchObject([{ shell: 'powershell', text: 'mkdir /d/x', cwd: 'd:\\app\\sub', sessionId: 's' }]);
});

test('Copilot names its shell, and its folder can change', async () => {
  const tool = (toolName: string, input: object) => ({
    type: 'tool.execution_start',
    data: { toolName, arguments: input },
  });
  const { calls } = await readHome(
    {
      'elsewhere/session-state/s/events.jsonl': jsonLines(
        { type: 'session.start', data: { sessionId: 's', context: { cwd: 'D:\\app' } } },
        tool('powershell', { command: 'ls' }),
        tool('view', { path: 'a' }),
        { type: 'session.context_changed', data: { cwd: 'C:\\other' } },
        tool('create', { path: '/c/a' }),
      ),
    },
    { COPILOT_HOME: 'elsewhere' },
  );
  expect(calls).toMatchObject([
    { shell: 'powershell', cwd: 'D:\\app' },
    { shell: undefined, text: '/c/a', cwd: 'C:\\other' },
  ]);
});

describe('Claude Code', () => {
  const read = async (...lines: string[]) => (await readHome({ [PLACES.claude]: lines.join('\n') })).summary;

  test.each([
    [false, '1.0.60', "The user doesn't want to proceed with this tool use."],
    [false, '1.0.60', 'Claude requested permissions to use Bash, but you have not granted it yet.'],
    [false, undefined, '<tool_use_error>Sibling tool call errored</tool_use_error>'],
    [false, undefined, [{ type: 'text', text: 'Cancelled: parallel tool call Bash(ls) errored' }]],
    [false, undefined, 'This command requires approval'],
    [false, '2.1.9', "A hook's own reason"],
    [true, '1.0.60', 'ls: cannot access x'],
    [true, '2.1.9', 'Exit code 1\nThis command requires approval'],
    [true, '2.1.9', 'Command timed out after 2m'],
    [true, '2.1.9', '[Request interrupted by user for tool use]'],
  ])('ran a call (%s) that version %s ended with %j', async (ran, version, content) => {
    const message = { content: [{ type: 'tool_result', content, is_error: true, tool_use_id: '1' }] };
    const summary = await read(callRecord('a', { id: '1' }), JSON.stringify({ type: 'user', version, message }));
    expect(summary).toEqual([ran ? 'bash: a' : 'refused bash: a']);
  });

  test.each([
    ['2.1.9', 'D:\\app', '/c/x/y', 'C:\\x\\y'],
    ['1.0.106', 'D:\\app', '/d/d/x', 'D:\\d\\x'],
    ['1.0.99', 'D:\\app', '/c/x', '/c/x'],
    ['2.1.9', 'D:\\app', '/mnt/c/x', '/mnt/c/x'],
    ['2.1.9', '/home/me', '/c/x', '/c/x'],
  ])('%s in %s writes %s to %s', async (version, cwd, typed, written) => {
    expect(await read(callRecord(typed, { tool: 'Write', version, cwd }))).toEqual([`file: ${written}`]);
  });
});

test.each([
  ['typed records', jsonLines({ type: 'exec', cmd: 'ls' }, { type: 'exec', cmd: 'pwd' })],
  ['untyped records', jsonLines({ role: 'assistant' }, { role: 'user' })],
  ['one indented document', '[\n  "ls"'],
  ['compressed bytes', Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 10, 1])],
])('a file of %s is skipped, and not read as empty', async (_, content) => {
  const { coverage, home } = await readHome({ [PLACES.codex]: content });
  expect(coverage).toMatchObject({ files: { transcript: 0 }, skippedFiles: [join(home, PLACES.codex)] });
  expect(coverage.skippedLines['unknown-shape']).toBe(2);
});

test('guard measure and blame read every agent, and say what they did not read', () => {
  const box = sandbox();
  for (const [agent, path] of Object.entries(PLACES)) writeFile(join(box.home, path), recorded(agent));
  writeFile(join(box.home, GEMINI_ROOT), '/srv/d/app');
  writeFile(join(box.home, '.local/share/opencode/opencode.db'), 'SQLite format 3\0');
  writeFile(join(box.home, '.codex/sessions/rollout-2.jsonl'), '{"type":"new"}');
  box.write('D:/d/work/a/x');
  for (const command of [['guard', 'measure'], ['blame']]) {
    const { stdout } = box.run(command);
    expect(stdout).toMatch(/Read 24 calls from 4 transcripts \((1 of [\w ]+(, )?){4}\)/);
    expect(stdout).toContain('Skipped 1 file of an unknown shape:');
    expect(stdout).toContain("OpenCode's transcripts are not read");
  }
});
