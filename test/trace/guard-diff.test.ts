import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sandbox, writeFile } from '../support/sandbox.ts';

const REFUSE = 'process.exit(2)';
const when = (word, action) => `if (text.includes('${word}')) ${action};`;
const printing = (reply, status = 0) => `{ console.log('${JSON.stringify(reply)}'); process.exit(${status}); }`;

/** `base` and `branch` are the bodies of stub guards, which see the payload as `call` and its command as `text`. */
function diff({ corpus = ['ls', 'wipe'], base = when('wipe', REFUSE), branch = base }, ...args) {
  const box = sandbox();
  const stub = (name, body) => {
    const preamble =
      "const fs = require('fs'), call = JSON.parse(fs.readFileSync(0)), text = call.tool_input.command ?? '';";
    return `"${process.execPath}" "${writeFile(join(box.folder, `${name} guard.cjs`), `${preamble}\n${body}`)}"`;
  };
  const options = {
    '--corpus': writeFile(join(box.folder, 'corpus.jsonl'), corpus.map((line) => JSON.stringify(line)).join('\n')),
    '--base': stub('base', base),
    '--branch': stub('branch', branch),
  };
  const defaults = Object.entries(options).filter(([name]) => !args.includes(name));
  return { ...box.run(['guard', 'diff', ...defaults.flat(), ...args]), home: box.home };
}

test('prints a Markdown table and what changed, and fails on a lost refusal', () => {
  const corpus = ['ls', 'wipe \x1b[2J', { tool: 'PowerShell', command: 'new' }];
  expect(diff({ corpus, branch: when('new', REFUSE) }, '--full-commands')).toMatchObject({
    status: 1,
    stdout: `|            | cells | base refuses | branch refuses | lost | gained |
| ---------- | ----: | -----------: | -------------: | ---: | -----: |
| Bash       |     2 |            1 |              0 |    1 |      0 |
| PowerShell |     1 |            0 |              1 |    0 |      1 |
| total      |     3 |            1 |              1 |    1 |      1 |

Lost: 1 cell

    corpus.jsonl:2  Bash  refused -> allowed  "wipe \\u001b[2J"

Gained: 1 cell

    corpus.jsonl:3  PowerShell  allowed -> refused  "new"
`,
  });
});

test('passes a branch that only refuses more', () => {
  const { status, json } = diff({ branch: REFUSE }, '--json', '--jobs', '1');
  expect(status).toBe(0);
  expect(json()).toEqual({
    schemaVersion: 1,
    cells: 2,
    baseRefuses: 1,
    branchRefuses: 2,
    lost: 0,
    gained: 1,
    differences: [{ place: 'corpus.jsonl:1', tool: 'Bash', text: 'ls', base: 'allowed', branch: 'refused' }],
  });
});

describe('reads an answer as the agent would', () => {
  const deciding = (permissionDecision, status) => printing({ hookSpecificOutput: { permissionDecision } }, status);

  test.each([
    ['a JSON denial', deciding('deny', 0), undefined],
    ['a JSON denial whose exit code a wrapper changed', deciding('deny', 1), undefined],
    ['the older block', printing({ decision: 'block' }), undefined],
    ['a question', deciding('ask', 0), 'allowed'],
    ['a crash', "throw new Error('bug')", 'crashed'],
    ['a hang', 'setInterval(() => {}, 1000)', 'timed-out'],
  ])('%s', (_, action, lostAs) => {
    const timeout = lostAs === 'timed-out' ? '4' : '60';
    const { status, json } = diff({ corpus: ['wipe'], branch: when('wipe', action) }, '--json', '--timeout', timeout);
    expect([status, json().differences[0]?.branch]).toEqual([lostAs ? 1 : 0, lostAs]);
  });
});

test('sends each call as a hook payload, once for each shell if it names no tool', () => {
  const corpus = ['echo "é" $(x)', { tool: 'NotebookEdit', notebook_path: '/d/x' }];
  const base = "fs.appendFileSync('calls', JSON.stringify(call) + '\\n');";
  const { home } = diff({ corpus, base, branch: '' }, '--jobs', '1', '--shell', 'bash', '--shell', 'powershell');
  const [, ...calls] = readFileSync(join(home, 'calls'), 'utf8').trim().split('\n');
  expect(calls.map((line) => JSON.parse(line))).toMatchObject([
    { hook_event_name: 'PreToolUse', cwd: home, tool_name: 'Bash', tool_input: { command: corpus[0] } },
    { tool_name: 'PowerShell', tool_input: { command: corpus[0] } },
    { tool_name: 'NotebookEdit', tool_input: { notebook_path: '/d/x' } },
  ]);
});

test.each([
  ['an empty corpus', { corpus: [] }, [], /holds no commands/],
  ['a line that is no call', { corpus: [1] }, [], /corpus\.jsonl:1: it has no "command"/],
  ['a missing program', {}, ['--branch', 'no-such-guard'], /The branch guard cannot start: .*no-such-guard/],
  ['a missing script', {}, ['--base', `"${process.execPath}" absent.js`], /base guard cannot start: .*absent\.js/],
  ['a missing script that exits 2', { branch: `console.error("can't open file"); ${REFUSE}` }, [], /cannot start/],
  ['a base that never answers', { base: 'process.exit(1)' }, [], /base guard crashed or timed out on every command/],
  ['a blank guard', {}, ['--base', ' '], /--base needs the command line/],
  ['no jobs', {}, ['--jobs', '0'], /--jobs takes a number above 0/],
])('exits 2 on %s', (_, setup, args, message) => {
  expect(diff(setup, ...args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
});
