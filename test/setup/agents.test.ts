import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { AGENT_NAMES } from '../../src/agents/index.ts';
import { BUILT_COMMAND, sandbox, writeFile } from '../support/sandbox.ts';

const PROJECT_FILES = {
  claude: '.claude/settings.json',
  codex: '.codex/hooks.json',
  gemini: '.gemini/settings.json',
  copilot: '.github/hooks/drive-litter.json',
  opencode: '.opencode/plugins/drive-litter.js',
};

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
const saying = (pattern, fields = {}) => ({ message: expect.stringMatching(pattern), ...fields });

test('installs, proves and removes all three hooks of every agent', () => {
  const { apply, run, home } = project();
  const everyAgent = ['--agent', ...AGENT_NAMES, '--scope', 'user'];
  const { items } = apply('install', ...everyAgent, '--all', '--json').json();
  expect(items.map(({ outcome }) => outcome)).toEqual(Array(15).fill('done'));
  const paths = [
    '.claude/settings.json',
    '.codex/hooks.json',
    '.gemini/settings.json',
    '.copilot/hooks/drive-litter.json',
    '.config/opencode/plugins/drive-litter.js',
  ].map((name) => join(home, name));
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
    Array(2).fill(
      saying(/older drive-litter.*Copilot CLI deny every call/, { status, fix: 'drive-litter install --apply' }),
    );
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
    saying(/^Gemini CLI/, { topic: 'agents', fix: 'drive-litter install --agent gemini --scope user --apply' }),
  ]);
});

describe('a hook that would speak twice', () => {
  test.each([
    ['Copilot CLI', ({ apply }) => apply('install', 'claude', 'copilot')],
    ['Codex', ({ apply }) => ['local', 'user'].map((scope) => apply('install', 'codex', '--scope', scope))],
    [
      'Claude Code',
      ({ apply, save }) => [
        apply('install'),
        save('.claude/settings.json', { enabledPlugins: { 'drive-litter@x': true } }),
      ],
    ],
  ])('to %s is named, with a fix that works', (title, arrange) => {
    const box = project();
    arrange(box);
    const found = box.findings();
    expect(found).toMatchObject(Array(2).fill(saying(new RegExp(`^${title} would say everything twice`))));
    for (const { fix } of found) box.run(...fix.split(' ').slice(1), '--yes');
    expect(box.findings()).toEqual([]);
  });

  test('is not one that the agent runs only once', () => {
    const { apply, findings } = project();
    for (const scope of ['local', 'user']) apply('install', 'claude', 'gemini', '--scope', scope);
    expect(findings()).toEqual([]);
  });
});

describe('for a team', () => {
  test("the entries name no path of this machine, and doctor does not run the project's copy", () => {
    const { apply, save, read, findings, folder } = project();
    save('package.json', '\ufeff{ "devDependencies": { "drive-litter": "^0.1.0" } }');
    const agents = AGENT_NAMES.filter((name) => name !== 'copilot');
    expect(apply('install', ...agents, '--scope', 'project').stdout).not.toContain('only on this machine');
    for (const text of agents.map((name) => read(PROJECT_FILES[name])))
      expect(text).not.toMatch(/"(?:[A-Z]:)?\/|'\/(?!node_modules)/);
    expect(findings()).toMatchObject(Array(8).fill(saying(/install the project's dependencies/)));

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
    const command = box.at('D:/repo/node_modules/drive-litter/dist/drive-litter.cjs');
    cpSync(dirname(BUILT_COMMAND), dirname(command), { recursive: true });
    box.run(['install', 'claude', 'codex', '--scope', 'project', '--apply', '--yes'], { cwd, command });
    expect(readFileSync(join(cwd, PROJECT_FILES.claude), 'utf8')).toContain('_PROJECT_DIR}/../node_modules/');
    expect(box.run(['doctor'], { cwd, command }).stdout.match(/Answered a probe/g)).toHaveLength(4);
  });

  test('an entry that uses npx is accepted, and install keeps it portable', () => {
    const { apply, save, read, findings } = project();
    save(
      PROJECT_FILES.claude,
      bothHooks((hook) => ({ command: `npx -y drive-litter hook ${hook}` })),
    );
    expect(findings()).toEqual([]);
    apply('install', '--scope', 'project');
    expect(JSON.parse(read(PROJECT_FILES.claude)).hooks.PreToolUse[0].hooks).toMatchObject([
      {
        command: 'npx -y drive-litter hook pre-tool-use',
        bash: 'npx -y drive-litter hook pre-tool-use --agent copilot; exit 0',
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
