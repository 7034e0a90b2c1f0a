// Replays what the clients' Windows builds sent their hooks, under Wine, in D:\repos\my app.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readInvocation } from '../../src/hooks/invocation.ts';
import { answer } from '../../src/hooks/main.ts';
import { BUILT_COMMAND, sandbox } from '../support/sandbox.ts';

const GIT_BASH = 'C:\\Program Files\\Git\\usr\\bin\\bash.exe';

function callsIn(file) {
  const lines = readFileSync(new URL(`payloads/windows/${file}.jsonl`, import.meta.url), 'utf8')
    .trimEnd()
    .split('\n');
  const isBefore = ({ hook_event_name: event = '', toolName, toolResult, output }) =>
    /^(?:PreToolUse|BeforeTool)$/.test(event) || (toolName && !toolResult) || output;
  return lines.map((line) => JSON.parse(line)).filter(isBefore);
}

/** The agent's first recorded call, with other fields in its tool's input. */
function callWith(file, fields, outer = {}) {
  const [payload] = callsIn(file);
  Object.assign(payload.tool_input ?? payload.toolArgs ?? payload.output.args, fields);
  return { ...payload, ...outer };
}

function machine() {
  const box = sandbox();
  for (const path of ['D:/work', 'D:/repos/my app/.git']) box.mkdir(path);
  async function reply(agent, payload) {
    const environment = { env: { ...box.env, SHELL: undefined }, cwd: box.home, platform: process.platform };
    const invocation = await readInvocation('pre-tool-use', ['--agent', agent], environment);
    return JSON.parse(JSON.stringify((await answer(invocation, () => JSON.stringify(payload))).json));
  }
  /** What was done and by which rule, as in `refused unconverted-path`. */
  async function outcome(agent, payload) {
    const [, done = 'allowed', rule = ''] =
      /drive-litter (?:has a |would )?(\w+)[^"]*?- ([a-z-]+): /.exec(JSON.stringify(await reply(agent, payload))) ?? [];
    return `${done} ${rule}`.trim();
  }
  return { ...box, reply, outcome };
}

const UNCONVERTED = 'refused unconverted-path';
const START = ['allowed', UNCONVERTED, 'warning worktree-prune', UNCONVERTED];

describe.skipIf(process.platform === 'win32')('on a mount root', () => {
  test.each([
    // Claude Code has converted /d/work/slash.txt by itself.
    ['claude', [...START, 'allowed', 'allowed']],
    ['codex', [...START, UNCONVERTED, 'allowed']],
    ['gemini', [...START, UNCONVERTED, 'allowed']],
    ['copilot', [...START, UNCONVERTED, 'allowed']],
    ['opencode', [...START, UNCONVERTED, 'allowed']],
    [
      'claude-bash',
      [
        'allowed',
        'refused exported-suppressor',
        UNCONVERTED,
        'corrected nul-redirect',
        'refused backslash-path',
        'allowed',
        UNCONVERTED,
        'allowed',
      ],
    ],
    ['opencode-bash', ['allowed', 'allowed', 'corrected nul-redirect', 'refused backslash-path'], { shell: GIT_BASH }],
  ])('the session of %s', async (file, expected, added = {}) => {
    const { outcome } = machine();
    const outcomes = [];
    for (const payload of callsIn(file)) outcomes.push(await outcome(file.split('-')[0], { ...payload, ...added }));
    expect(outcomes).toEqual(expected);
  });

  const input = { command: 'Get-Item a 2>$null', timeout: 5 };
  const context = { additionalContext: expect.stringContaining('Corrected command:\nGet-Item a 2>$null') };
  const common = { hookEventName: 'PreToolUse', ...context };
  const described = { ...input, description: 'A step' };
  test.each([
    ['claude', { hookSpecificOutput: { ...common, updatedInput: input } }],
    ['codex', { hookSpecificOutput: { ...common, updatedInput: input, permissionDecision: 'allow' } }],
    [
      'gemini',
      {
        systemMessage: context.additionalContext,
        hookSpecificOutput: { hookEventName: 'BeforeTool', tool_input: input },
      },
    ],
    ['copilot', { ...context, modifiedArgs: described }],
    ['opencode', { hookSpecificOutput: { ...common, updatedInput: described } }],
  ])('%s is given the corrected command with its other fields, unless autoFix is off', async (agent, expected) => {
    const box = machine();
    const payload = callWith(agent, { ...input, command: 'Get-Item a 2>/dev/null' });
    expect(await box.reply(agent, payload)).toEqual(expected);
    box.write('D:/repos/my app/.drive-litter.json', '{ "autoFix": false }');
    expect(await box.outcome(agent, payload)).toBe('refused nul-redirect');
  });

  test("Gemini CLI's model hears of a correction after the call, once", () => {
    const box = machine();
    const send = (command, outer = {}) =>
      box.run(['hook', 'pre-tool-use', '--agent', 'gemini'], {
        input: JSON.stringify(callWith('gemini', { command }, outer)),
      });
    send('git fetch 2>/dev/null');
    const after = () => send('git fetch 2>$null', { hook_event_name: 'AfterTool' }).stdout;
    expect([after(), after()]).toEqual([
      expect.stringContaining('corrected this call'),
      expect.not.stringContaining('corrected'),
    ]);
  });

  test("Gemini CLI's model hears of a correction from either of two entries, whichever told the person", () => {
    const box = machine();
    const send = (options, command, outer = {}) =>
      box.run(['hook', 'pre-tool-use', '--agent', 'gemini', ...options], {
        input: JSON.stringify(callWith('gemini', { command }, outer)),
      }).stdout;
    const [one, other] = [[], ['--assume-windows']];
    const before = [one, other].map((options) => send(options, 'git fetch 2>/dev/null'));
    const after = [other, one].map((options) => send(options, 'git fetch 2>$null', { hook_event_name: 'AfterTool' }));
    const told = [...before, ...after].map((answer) => answer.includes('corrected this call'));
    expect(told).toEqual([true, false, true, false]);
  });

  test.each([
    ['claude', 'ask'],
    ['codex', undefined],
    ['gemini', undefined],
    ['copilot', 'ask'],
    ['opencode', undefined],
  ])('a refusal tells %s of the comment, which leads to the decision %s', async (agent, decision) => {
    const { reply } = machine();
    const comment = '# drive-litter-ignore unconverted-path';
    expect(JSON.stringify(await reply(agent, callWith(agent, { command: 'mkdir /d/a' })))).toContain(comment);
    const json = await reply(agent, callWith(agent, { command: `mkdir /d/a ${comment}` }));
    expect([json.decision, (json.hookSpecificOutput ?? json).permissionDecision]).toEqual([undefined, decision]);
    expect(JSON.stringify(json)).toContain('- unconverted-path: ');
  });

  test('a refusal that nothing waives names no comment', async () => {
    const json = await machine().reply('claude', callWith('claude-bash', { command: 'rm -rf /d/' }));
    expect(json.hookSpecificOutput.permissionDecisionReason).not.toContain('drive-litter-ignore');
  });

  test.each([
    ['codex', {}, { cwd: 'D:\\d\\work' }, 'warning unconverted-path'],
    ['codex', {}, { cwd: 'D:\\d\\own' }, 'allowed'],
    ['gemini', { dir_path: '/d/work' }, {}, UNCONVERTED],
    ['gemini', { dir_path: 'D:/work' }, {}, 'allowed'],
  ])('a call of %s with %j and %j, which may start in a phantom: %s', async (agent, fields, outer, expected) => {
    expect(await machine().outcome(agent, callWith(agent, fields, outer))).toBe(expected);
  });

  test.each([
    ['claude-bash', {}, 'MSYS2_ARG_CONV_EXCL="*" git show a/b:.c'],
    ['opencode-bash', { shell: GIT_BASH }, 'git show a/b:./.c'],
  ])('%s gets a prefix only if its permissions see past one', async (file, outer, command) => {
    const json = await machine().reply(file.split('-')[0], callWith(file, { command: 'git show a/b:.c' }, outer));
    expect(json.hookSpecificOutput.updatedInput.command).toBe(command);
  });

  test("OpenCode's plugin passes its shell setting on, and corrects the arguments in place", () => {
    const box = machine();
    const session = `
      const { createPlugin } = require(${JSON.stringify(join(dirname(BUILT_COMMAND), 'opencode.cjs'))});
      const plugin = createPlugin({ directory: 'D:/work' }, ['pre-tool-use']);
      const args = { command: 'git init /d/work/a 2>nul', description: 'A step' };
      plugin.config({ shell: ${JSON.stringify(GIT_BASH)} })
        .then(() => plugin['tool.execute.before']({ tool: 'bash', callID: 'a' }, { args }))
        .then(() => console.log(JSON.stringify(args)));`;
    const args = box.run([], { command: box.write('D:/session.cjs', session) }).json();
    expect(args).toEqual({ command: 'git init /d/work/a 2>/dev/null', description: 'A step' });
  });

  test("Cursor's Shell tool, as its docs describe it, is judged in the workspace and never corrected", async () => {
    const { reply, outcome } = machine();
    const call = (command) => ({ tool_name: 'Shell', tool_input: { command }, cwd: '', workspace_roots: ['/D:/work'] });
    const inWindows = (command) => ({ ...call(command), cwd: 'D:\\work' });
    expect(JSON.stringify(await reply('claude', call('MSYS_NO_PATHCONV=1 git init /c/a')))).toContain('D:\\\\c\\\\a');
    expect(await outcome('claude', inWindows('Get-Item a 2>/dev/null'))).toBe('refused nul-redirect');
  });
});
