// Replays what the real clients sent their hooks. They ran on Linux, in /mnt/d/app.
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { AGENT_NAMES, loadAgent } from '../../src/agents/index.ts';
import { pathsInPatch } from '../../src/agents/protocol.ts';
import { HOOKS_FOLDER } from '../../src/bundles/installation.ts';
import { readInvocation } from '../../src/hooks/invocation.ts';
import { answer } from '../../src/hooks/main.ts';
import { INCIDENT } from '../support/hooks.ts';
import { BUILT_COMMAND, sandbox } from '../support/sandbox.ts';

const LINUX = { env: {}, cwd: '/mnt/d/app', platform: 'linux' } as const;

function recorded(agent, hook) {
  const lines = readFileSync(new URL(`payloads/${agent}.jsonl`, import.meta.url), 'utf8')
    .trimEnd()
    .split('\n');
  return lines.map((line) => JSON.parse(line)).flatMap((record) => (record.hook === hook ? record.payload : []));
}

/** The first recorded payload that holds `marker`, with each string that holds it changed, in the folder `D:\app`. */
function edited(agent, hook, marker, change, index = 0) {
  const payload = recorded(agent, hook).filter((one) => JSON.stringify(one).includes(marker))[index];
  const text = JSON.stringify(payload, (_, value) =>
    typeof value === 'string' && value.includes(marker) ? change(value) : value,
  );
  return { ...JSON.parse(text), cwd: 'D:\\app' };
}

const running = (agent, command, index = 0) => edited(agent, 'pre-tool-use', 'm-plain', () => command, index);

async function ask({ env, home }, agent, hook, payload) {
  const invocation = await readInvocation(hook, ['--agent', agent], { env, cwd: home, platform: process.platform });
  return JSON.parse(JSON.stringify(await answer(invocation, () => JSON.stringify(payload))));
}

const containing = (text) => expect.stringContaining(text);
const denial = (reason) => ({ permissionDecision: 'deny', permissionDecisionReason: containing(reason) });
const blocking = (hookEventName, reason) => ({
  decision: 'block',
  reason: containing(reason),
  hookSpecificOutput: { hookEventName, ...denial(reason) },
});
const context = (hookEventName, text) => ({
  hookSpecificOutput: { hookEventName, additionalContext: containing(text) },
});

test.each([
  ['claude', ['/mnt/d/d/work/new.txt', '/mnt/c/c/x/new.txt', '/mnt/d/app/m-relative', '/mnt/d/app/nul'], 9],
  ['codex', ['m-patched', 'm-patchDenied', 'm-heredoc'], 3],
  ['gemini', ['m-written', 'm-writeDenied', 'm-written'], 2],
  ['copilot', [...Array(4).fill('/mnt/d/app/m-written'), 'm-patched', 'm-patched'], 4],
  ['opencode', ['m-written', 'm-written', 'm-patched'], 8],
])('reads every command and file of %s', async (name, files, commands) => {
  const agent = await loadAgent(name);
  const calls = recorded(name, 'pre-tool-use').map((payload) => agent.readCall(payload, LINUX));
  const toolCalls = calls.flatMap((call) => call.toolCalls);
  expect(toolCalls.flatMap((call) => call.filePath ?? [])).toEqual(files);
  expect(toolCalls.flatMap((call) => call.shell ?? [])).toEqual(Array(commands).fill('bash'));
  expect(calls.filter(({ sessionId }) => !sessionId)).toEqual([]);
});

test.each(['codex', 'gemini', 'opencode'])('takes the folder that a call of %s names', async (name) => {
  const payload = recorded(name, 'pre-tool-use').find((one) => JSON.stringify(one).includes('$PWD'));
  expect((await loadAgent(name)).readCall(payload, LINUX).cwd).toBe('/mnt/d/app/sub');
});

test.each(['codex', 'gemini', 'copilot'])('says nothing to the harmless calls of %s', async (name) => {
  const box = sandbox();
  for (const hook of ['pre-tool-use', 'post-tool-use']) {
    for (const payload of recorded(name, hook)) expect(await ask(box, name, hook, payload)).toEqual({ json: {} });
  }
});

describe('in the form that its client heeds,', () => {
  test.each([
    ['codex', 0, blocking('PreToolUse', 'Corrected command')],
    ['gemini', 0, blocking('BeforeTool', 'Corrected command')],
    ['copilot', 0, denial('Corrected command')],
    ['copilot', 1, blocking('PreToolUse', 'Corrected command')],
    ['opencode', 0, blocking('PreToolUse', 'Corrected command')],
  ])('%s is refused, with exit 0', (name, index, expected) => {
    const input = JSON.stringify(running(name, INCIDENT, index));
    const { status, stderr, json } = sandbox().run(['hook', 'pre-tool-use', '--agent', name], { input });
    expect([status, stderr, json()]).toEqual([0, '', expected]);
  });

  test.each([
    ['claude', 0, context('PreToolUse', 'worktree-prune')],
    ['codex', 0, context('PreToolUse', 'worktree-prune')],
    ['gemini', 0, { systemMessage: containing('worktree-prune') }],
    ['copilot', 0, { additionalContext: containing('worktree-prune') }],
    ['copilot', 1, context('PreToolUse', 'worktree-prune')],
    ['opencode', 0, context('PreToolUse', 'worktree-prune')],
  ])('%s is warned, and nothing is approved', async (name, index, json) => {
    expect(await ask(sandbox(), name, 'pre-tool-use', running(name, 'git worktree prune', index))).toEqual({ json });
  });

  test('Gemini CLI is warned after the call, when it is too late to refuse', async () => {
    const after = (command) =>
      ask(
        sandbox(),
        'gemini',
        'pre-tool-use',
        edited('gemini', 'post-tool-use', 'm-plain', () => command),
      );
    expect(await after('git worktree prune')).toEqual({ json: context('AfterTool', 'worktree-prune') });
    expect(await after(INCIDENT)).toEqual({ json: {} });
  });

  test.each(AGENT_NAMES)('%s gets the start note', (name) => {
    const box = sandbox();
    box.write('D:/d/x');
    const input = JSON.stringify(recorded(name, 'session-start')[0] ?? {});
    const note = name === 'copilot' ? { additionalContext: containing('D:\\d') } : context('SessionStart', 'D:\\d');
    expect(box.run(['hook', 'session-start', `--agent=${name}`], { input }).json()).toEqual({
      systemMessage: containing('D:\\d'),
      ...note,
    });
  });

  test.each([
    ['claude', 'm-plain', context('PostToolUse', 'C:\\c')],
    ['claude', 'm-failed', context('PostToolUseFailure', 'C:\\c')],
    ['codex', 'm-plain', context('PostToolUse', 'C:\\c')],
    ['gemini', 'm-plain', context('AfterTool', 'C:\\c')],
    ['copilot', 'm-plain', { additionalContext: containing('C:\\c') }],
    ['opencode', 'm-plain', context('PostToolUse', 'C:\\c')],
  ])('%s is told what a command left (%s)', async (name, marker, json) => {
    const box = sandbox();
    const payload = edited(name, 'post-tool-use', marker, () => 'sh build.sh');
    await ask(box, name, 'post-tool-use', payload);
    box.write('C:/c/x');
    expect(await ask(box, name, 'post-tool-use', payload)).toMatchObject({ json });
  });
});

describe('on Windows the shell', () => {
  const shellOf = async (name, payload, env = {}) =>
    (await loadAgent(name)).readCall(payload, { env, cwd: 'D:\\', platform: 'win32' }).toolCalls[0].shell;

  test.each([
    ['claude', 0, 'bash'],
    ['codex', 0, 'powershell'],
    ['gemini', 0, 'powershell'],
    ['copilot', 0, 'bash'],
    ['copilot', 1, 'powershell'],
    ['opencode', 0, 'powershell'],
  ])("of %s's payload %i is %s", async (name, index, shell) => {
    const payload = running(name, 'git init /d/x', index);
    expect(await shellOf(name, payload)).toBe(shell);
    const { json } = await ask(sandbox(), name, 'pre-tool-use', payload);
    expect(JSON.stringify(json).includes('unconverted-path')).toBe(shell === 'powershell');
  });

  test('is Bash where the command or SHELL shows it', async () => {
    expect(await shellOf('codex', running('codex', 'CI=1 npm test'))).toBe('bash');
    expect(await shellOf('codex', running('codex', '$env:CI=1; npm test'))).toBe('powershell');
    const env = { SHELL: 'C:\\Program Files\\Git\\usr\\bin\\bash.exe' };
    expect(await shellOf('opencode', running('opencode', 'ls'), env)).toBe('bash');
  });

  test('is what Copilot CLI calls it, with its arguments as an object or as text', async () => {
    expect(await shellOf('copilot', { toolName: 'powershell', toolArgs: '{"command":"CI=1 ls"}' })).toBe('powershell');
  });
});

test.each([
  ['codex', 0],
  ['copilot', 0],
  ['copilot', 1],
  ['opencode', 0],
])('every file of a patch from %s is judged', async (name, index) => {
  const more = 'a.txt\n+x\n*** Add File: /d/one\n+x\n*** Update File: b.txt\n*** Move to: /d/two';
  const payload = edited(name, 'pre-tool-use', 'm-patched', (patch) => patch.replace('m-patched', more), index);
  const { json } = await ask(sandbox(), name, 'pre-tool-use', payload);
  expect(json.reason ?? json.permissionDecisionReason).toContain('Corrected paths:\nD:\\one\nD:\\two');
});

test("OpenCode's plugin passes its recorded events on, and lets them through only when no copy is left", async () => {
  const box = sandbox();
  box.write('D:/d/x');
  const dist = join(box.folder, 'dist');
  cpSync(dirname(BUILT_COMMAND), dist, { recursive: true });
  box.run(['install', 'opencode', '--apply', '--yes'], { cwd: box.at('D:/'), command: join(dist, 'drive-litter.cjs') });
  const loader = box.write('D:/loader.mjs', readFileSync(box.at('D:/.opencode/plugins/drive-litter.js')));
  const [refused, warned] = recorded('opencode', 'pre-tool-use');
  const [finished] = recorded('opencode', 'post-tool-use');
  const session = `
    const [refused, warned, finished] = ${JSON.stringify([refused, warned, finished])};
    const plugin = await (await import('${pathToFileURL(loader).href}')).DriveLitter({ directory: 'D:/app' });
    const system = [];
    await plugin['experimental.chat.system.transform']?.({ sessionID: 'a' }, { system });
    const refusal = await plugin['tool.execute.before']?.(refused.input, refused.output).catch(String);
    await plugin['tool.execute.before']?.(warned.input, warned.output);
    await plugin['tool.execute.after']?.(finished.input, finished.output);
    console.log(JSON.stringify({ system, refusal, output: finished.output.output }));`;
  const run = () => box.run([], { command: box.write('D:/session.mjs', session) }).json();

  const guarded = {
    system: [containing('D:\\d')],
    refusal: containing('exported-suppressor'),
    output: containing('worktree-prune'),
  };
  expect(run()).toEqual(guarded);
  for (const name of ['drive-litter.cjs', 'opencode.cjs']) {
    rmSync(join(dist, name));
    expect(run()).toEqual(guarded);
  }
  rmSync(join(box.home, HOOKS_FOLDER), { recursive: true });
  expect(run()).toEqual({ system: [], output: '(no output)' });
});

test("a patch's own text and the files that it deletes name nothing written", () => {
  const patch =
    '*** Begin Patch\r\n*** Update File: a b\r\n+*** Add File: c\r\n *** Add File: d\r\n*** Delete File: e\r\n';
  expect(pathsInPatch(patch)).toEqual(['a b']);
});
