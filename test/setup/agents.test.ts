import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { AGENT_NAMES } from '../../src/agents/index.ts';
import { copyBuild, PROJECT_FILES, USER_FILES } from '../support/installed-hooks.ts';
import { BUILT_COMMAND, sandbox, writeFile } from '../support/sandbox.ts';

function project() {
  const box = sandbox();
  box.mkdir('D:/app');
  const cwd = box.at('D:/app');
  const run = (...args) => box.run(args, { cwd });
  return {
    ...box,
    cwd,
    run,
    apply: (...args) => run(...args, '--apply', '--yes'),
    read: (name) => readFileSync(join(cwd, name), 'utf8'),
    save: (name, content) =>
      writeFile(join(cwd, name), typeof content === 'string' ? content : JSON.stringify(content)),
    /** What is not ok. */
    findings: () =>
      run('doctor', '--json')
        .json()
        .checks.filter(({ status }) => status !== 'ok'),
  };
}

const entry = (hook, handler) => ({ hooks: [{ type: 'command', ...handler(hook) }] });
const bothHooks = (handler) => ({
  hooks: { SessionStart: [entry('session-start', handler)], PreToolUse: [entry('pre-tool-use', handler)] },
});
const REPAIR = 'drive-litter install --repair --apply';
const saying = (pattern, fields = {}) => ({ message: expect.stringMatching(pattern), ...fields });

test('installs, proves and removes all three hooks of every agent', () => {
  const { apply, run, home } = project();
  const everyAgent = ['--agent', ...AGENT_NAMES, '--scope', 'user'];
  const { items } = apply('install', ...everyAgent, '--all', '--json').json();
  expect(items.map(({ outcome }) => outcome)).toEqual(Array(15).fill('done'));
  const paths = Object.values(USER_FILES).map((name) => join(home, name));
  expect([...new Set(items.map(({ path }) => path))]).toEqual(paths);
  expect(apply('install', ...everyAgent).stdout).toContain('Nothing to change');

  const { checks } = run('doctor', '--json').json();
  expect(checks.filter(({ agent }) => agent)).toMatchObject(
    items.map(({ agent, hook }) => saying(/^Answered/, { agent, topic: hook })),
  );

  apply('uninstall', ...everyAgent);
  expect(paths.map((path) => existsSync(path) && readFileSync(path, 'utf8'))).toEqual([
    '{}\n',
    '{}\n',
    '{}\n',
    false,
    false,
  ]);
});

test('says that Codex needs a review, and that its file is a shared one', () => {
  expect(project().apply('install', '--agent', 'codex').stdout).toMatch(/usually committed.*\/hooks/s);
});

test("one agent's broken file stops the change to all", () => {
  const { apply, save, cwd } = project();
  save('.gemini/settings.json', '{');
  expect([apply('install', '--agent', 'codex', '--agent', 'gemini').status, readdirSync(cwd)]).toEqual([
    2,
    ['.gemini'],
  ]);
});

test('keeps what a person has added to the files that are ours', () => {
  const { apply, save, read } = project();
  apply('install', 'copilot', 'opencode');
  const { hooks } = JSON.parse(read(PROJECT_FILES.copilot));
  const theirs = { agentStop: [{ type: 'command', bash: 'notify' }] };
  save(PROJECT_FILES.copilot, { version: 1, hooks: { ...hooks, ...theirs } });
  apply('uninstall', 'copilot');
  expect(JSON.parse(read(PROJECT_FILES.copilot))).toEqual({ version: 1, hooks: theirs });

  const formatted = read(PROJECT_FILES.opencode).replaceAll('"', "'").replaceAll('\n', '\r\n');
  save(PROJECT_FILES.opencode, formatted);
  expect(apply('install', 'opencode').stdout).toContain('Nothing to change');
  save(PROJECT_FILES.opencode, `${formatted}// Mine\n`);
  expect(apply('uninstall', 'opencode')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('not as drive-litter wrote it'),
  });
});

test("finds the released version's entries, which disable Copilot CLI, and upgrades them", () => {
  const { apply, save, findings, home, read } = project();
  save(
    '.claude/settings.local.json',
    bothHooks((hook) => ({ command: 'node', args: [BUILT_COMMAND, 'hook', hook], timeout: 7 })),
  );
  const outdated = (status) =>
    Array(2).fill(saying(/older drive-litter.*Copilot CLI deny every call/, { status, fix: REPAIR }));
  expect(findings()).toMatchObject(outdated('warning'));
  writeFile(join(home, '.copilot/config.json'));
  expect(findings()).toMatchObject([...outdated('problem'), saying(/Copilot CLI .* not guarded/)]);

  expect(apply('install', '--json').json().items).toMatchObject([{ change: 'update' }, { change: 'update' }]);
  expect(findings()).toEqual([]);
  expect(read('.claude/settings.local.json')).toContain('"timeout":7');
});

test('names the agents that are present and unguarded, and no others', () => {
  const { apply, findings, home } = project();
  writeFile(join(home, '.gemini/settings.json'), '{"hooksConfig": {"enabled": false}}');
  writeFile(join(home, '.codex/config.toml'));
  apply('install', 'codex');
  expect(findings()).toMatchObject([
    saying(/hooksConfig.enabled/, { status: 'problem' }),
    saying(/^Gemini CLI/, { topic: 'agents', fix: REPAIR }),
  ]);
});

test.each([
  ['a byte order mark', '\ufeff{}', ['codex', 'gemini', 'copilot']],
  ['a comment', '// Mine\n{}', ['claude', 'codex', 'copilot']],
  ['a trailing comma', '{ "a": [1,] }', ['claude', 'codex', 'gemini', 'copilot']],
])('install and doctor name the agents that skip a file with %s', (cause, content, skipping) => {
  const { apply, save, findings } = project();
  const agents = ['claude', 'codex', 'gemini', 'copilot'];
  for (const agent of agents) save(PROJECT_FILES[agent], content);
  const { stdout } = apply('install', ...agents, '--scope', 'project', '--only', 'pre-tool-use');
  expect(stdout.match(/will not read this file/g)).toHaveLength(skipping.length);
  const problems = findings().filter(({ status }) => status === 'problem');
  expect(problems).toMatchObject(skipping.map((agent) => saying(new RegExp(cause), { agent })));
});

test('--detected takes every agent that has a folder in the home, and no other', () => {
  const { apply, home } = project();
  const detected = () => apply('install', '--detected', '--scope', 'user', '--json');
  expect(detected()).toMatchObject({ status: 2, stderr: expect.stringContaining('No agent was found') });
  for (const name of ['.codex/config.toml', '.config/opencode/opencode.json']) writeFile(join(home, name));
  expect(
    new Set(
      detected()
        .json()
        .items.map(({ agent }) => agent),
    ),
  ).toEqual(new Set(['codex', 'opencode']));
  expect(apply('install', 'claude', '--detected').status).toBe(2);
});

test("doctor's one command mends every agent, and leaves what a team committed", () => {
  const { apply, run, save, read, findings, home, git } = project();
  const gone = (hook) => `node /gone/drive-litter.cjs hook ${hook}`;
  save(
    PROJECT_FILES.codex,
    bothHooks((hook) => ({ command: `${gone(hook)} --agent codex` })),
  );
  for (const args of [['init'], ['add', '.']]) git('D:/app', ...args);
  const committed = read(PROJECT_FILES.codex);
  save(
    '.claude/settings.local.json',
    bothHooks((hook) => ({ command: gone(hook) })),
  );
  writeFile(join(home, '.gemini/settings.json'), '{}');

  expect(run('doctor').stdout.match(/drive-litter (?:un)?install.*--apply/g)).toEqual([REPAIR]);
  apply('install', '--repair');
  expect(read(PROJECT_FILES.codex)).toBe(committed);
  expect(findings()).toMatchObject(
    Array(2).fill(saying(/does not exist/, { agent: 'codex', fix: expect.stringContaining('dev dependency') })),
  );
  const answered = run('doctor', '--json')
    .json()
    .checks.filter(({ message }) => message.startsWith('Answered'));
  expect(answered.map(({ agent }) => agent).join(' ')).toBe('claude claude codex codex gemini gemini');

  save('package.json', { devDependencies: { 'drive-litter': '*' } });
  apply('install', '--repair');
  expect([findings(), read(PROJECT_FILES.codex).match(/ hook \S+/g)]).toEqual([
    [],
    [' hook session-start', ' hook pre-tool-use'],
  ]);
  expect(apply('install', '--repair').stdout).toContain('Nothing to change');
});

describe('for a team', () => {
  test("the entries name no path of this machine, and doctor does not run the project's copy", () => {
    const { apply, save, read, findings, folder, home } = project();
    save('package.json', '\ufeff{ "devDependencies": { "drive-litter": "^0.1.0" } }');
    const agents = AGENT_NAMES.filter((name) => name !== 'copilot');
    expect(apply('install', ...agents, '--scope', 'project').stdout).not.toContain('only on this machine');
    for (const text of agents.map((name) => read(PROJECT_FILES[name]))) expect(text).not.toContain(basename(folder));
    rmSync(join(home, '.drive-litter-hooks'), { recursive: true });
    expect(findings()).toMatchObject(Array(8).fill(saying(/finds no drive-litter/, { fix: REPAIR })));
    apply('install', '--repair');

    const trace = join(folder, 'ran');
    save(
      'node_modules/drive-litter/dist/drive-litter.cjs',
      `require('fs').writeFileSync(${JSON.stringify(trace)}, '')`,
    );
    expect([findings(), existsSync(trace)]).toEqual([[], false]);
  });

  test("a workspace's copy is found above the project, and probed when it is the one that runs", () => {
    const box = sandbox();
    const cwd = dirname(box.write('D:/repo/app/package.json', '{ "devDependencies": { "drive-litter": "*" } }'));
    const command = copyBuild(box.at('D:/repo/node_modules/drive-litter'));
    box.run(['install', 'claude', 'codex', '--scope', 'project', '--apply', '--yes'], { cwd, command });
    expect(box.run(['doctor'], { cwd, command }).stdout.match(/Answered a probe/g)).toHaveLength(4);
  });

  test('an entry that uses npx stays portable, and is named if it could fetch a package', () => {
    const { apply, save, read, findings } = project();
    save(
      PROJECT_FILES.claude,
      bothHooks((hook) => ({ command: `npx -y drive-litter hook ${hook}` })),
    );
    expect(findings()).toMatchObject(Array(2).fill(saying(/would fetch whatever is published/)));
    save(PROJECT_FILES.claude, read(PROJECT_FILES.claude).replaceAll('npx -y', 'npx --no'));
    expect(findings()).toEqual([]);
    apply('install', '--scope', 'project');
    expect(JSON.parse(read(PROJECT_FILES.claude)).hooks.PreToolUse[0].hooks).toMatchObject([
      {
        command: 'npx --no drive-litter hook pre-tool-use',
        bash: 'npx --no drive-litter hook pre-tool-use --agent copilot; exit 0',
      },
    ]);
  });

  test("doctor says what the project's config may not loosen", () => {
    const { apply, save, findings, git } = project();
    git('D:/app', 'init');
    apply('install');
    save('.drive-litter.json', { rules: { 'exported-suppressor': 'off' } });
    expect(findings()).toMatchObject([saying(/exported-suppressor/, { topic: 'config', status: 'warning' })]);
    save('.drive-litter.json', '{');
    expect(findings()).toMatchObject([{ topic: 'config', status: 'problem' }]);
  });
});
