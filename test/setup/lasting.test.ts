// The entries are started through sh. test/windows/ has cmd.
import {
  copyFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { AGENT_NAMES } from '../../src/agents/index.ts';
import {
  copyBuild,
  hookedMachine,
  openCodeSession,
  PROJECT_FILES,
  REFUSAL,
  USER_FILES,
} from '../support/installed-hooks.ts';
import { writeFile } from '../support/sandbox.ts';

const FOR_USER = ['install', '--scope', 'user'];
const WARNED = 'git worktree prune';
const GONE = 'The drive-litter package has gone';

/** Stands for another version, and says which. */
const announce = (script, name) => writeFile(script, `console.log('${name}')`);

async function expectGuarded(box, folder, files, options = {}, agents: string[] = AGENT_NAMES) {
  for (const agent of agents)
    expect(await box.fire(agent, join(folder, files[agent]), options), agent).toContain(REFUSAL);
}

function teamRepository(box, project = 'D:/app') {
  const cwd = dirname(box.write(`${project}/package.json`, '{ "devDependencies": { "drive-litter": "*" } }'));
  const command = copyBuild(join(cwd, 'node_modules', 'drive-litter'));
  box.write('D:/app/.gitignore', 'node_modules');
  box.apply(['install', ...AGENT_NAMES, '--scope', 'project'], { cwd, command });
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Start']]) box.git('D:/app', ...args);
  return command;
}

describe.skipIf(process.platform === 'win32')("a person's hooks", () => {
  test('follow an upgrade, outlive the package, say so, and can then be removed', async () => {
    const box = hookedMachine();
    const command = copyBuild(join(box.folder, 'npx cache'));
    const claude = join(box.home, USER_FILES.claude);
    box.apply([...FOR_USER, '--agent', ...AGENT_NAMES], { command });
    expect(await box.fire('claude', claude, { command: '' })).toBe('');

    announce(command, 'upgraded');
    expect(await box.fire('claude', claude)).toBe('upgraded\n');

    rmSync(join(box.folder, 'npx cache'), { recursive: true });
    await expectGuarded(box, box.home, USER_FILES);
    const relay = join(box.hooksFolder, 'drive-litter.cjs');
    const { systemMessage } = JSON.parse(await box.fire('claude', claude, { command: '' }));
    expect([systemMessage.includes(GONE), systemMessage.includes(`node "${relay}"`)]).toEqual([true, true]);

    expect(box.apply(['uninstall', '--detected', '--scope', 'user'], { command: relay }).status).toBe(0);
    expect(existsSync(box.hooksFolder)).toBe(false);
  });

  test.each([
    ['deleted', (file) => rmSync(file)],
    ['emptied', (file) => writeFile(file, '')],
  ])('go on guarding as the files of the package are %s, and keep their whole copy', async (_, damage) => {
    const box = hookedMachine();
    const command = copyBuild(join(box.folder, 'npx cache'));
    const at = (name) => join(dirname(command), `${name}.cjs`);
    box.apply([...FOR_USER, '--agent', 'claude', 'opencode'], { command });

    damage(at('read-bash'));
    expect(box.apply(FOR_USER, { command })).toMatchObject({ status: 2, stderr: expect.stringContaining('missing') });
    const relay = join(box.hooksFolder, 'drive-litter.cjs');
    expect(box.run(['doctor'], { command: relay }).stdout).toContain('Its package is damaged');
    for (const names of [[], ['pre-tool-use', 'session-start', 'cli'], ['drive-litter', 'opencode']]) {
      for (const name of names) damage(at(name));
      await expectGuarded(box, box.home, USER_FILES, {}, ['claude', 'opencode']);
      expect(box.run(['--version'], { command: relay }).status).toBe(0);
    }
    expect(await box.fire('claude', join(box.home, USER_FILES.claude), { command: '' })).toContain(GONE);
  });

  test('say that a call is unchecked when the copy is damaged too', async () => {
    const box = hookedMachine();
    const command = copyBuild(join(box.folder, 'npx cache'));
    box.apply(FOR_USER, { command });
    const [copy = ''] = readdirSync(box.hooksFolder);
    for (const dist of [dirname(command), join(box.hooksFolder, copy)]) rmSync(join(dist, 'pre-tool-use.cjs'));
    expect(await box.fire('claude', join(box.home, USER_FILES.claude))).toContain('did not check this call');
  });

  test("take up the package that is installed later for another Node, but not a project's dependency", async () => {
    const box = hookedMachine();
    const claude = join(box.home, USER_FILES.claude);
    const first = copyBuild(join(box.folder, 'node 20'));
    box.apply(FOR_USER, { command: first });
    box.apply(FOR_USER, { command: copyBuild(join(box.project, 'node_modules', 'drive-litter')) });
    announce(first, 'first');

    const node = join(box.folder, 'node 24', 'bin', 'node');
    mkdirSync(dirname(node), { recursive: true });
    try {
      linkSync(process.execPath, node);
    } catch {
      copyFileSync(process.execPath, node);
    }
    const env = { PATH: dirname(node) + delimiter + box.env.PATH };
    const global = announce(copyBuild(join(box.folder, 'node 24/lib/node_modules/drive-litter')), 'global');
    expect(await box.fire('claude', claude, { env })).toBe('global\n');
    utimesSync(join(dirname(global), 'relay.cjs'), 1, 1);
    expect(await box.fire('claude', claude, { env })).toBe('first\n');
  });

  test('are pointed at a package in a new place by the repair', async () => {
    const box = hookedMachine();
    box.apply(FOR_USER, { command: copyBuild(join(box.folder, 'old')) });
    rmSync(join(box.folder, 'old'), { recursive: true });
    expect(box.run(['doctor']).stdout).toMatch(/package has gone.*install --repair/s);
    box.apply(['install', '--repair']);
    expect(await box.fire('claude', join(box.home, USER_FILES.claude), { command: '' })).toBe('');
  });

  test("follow pnpm's link to the next version", async () => {
    const box = hookedMachine();
    const link = join(box.folder, 'global', 'node_modules', 'drive-litter');
    const [old, next] = ['1', '2'].map((version) => {
      return join(box.folder, `global/.pnpm/drive-litter@${version}/node_modules/drive-litter`);
    });
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(old, link);
    box.apply(FOR_USER, { command: copyBuild(old) });
    announce(copyBuild(next), 'next');
    rmSync(link);
    symlinkSync(next, link);
    expect(await box.fire('claude', join(box.home, USER_FILES.claude))).toBe('next\n');
  });

  test('run on the Node that installed them where a project picks one that is too old', async () => {
    const box = hookedMachine();
    box.apply(FOR_USER);
    const old = `if (!process.env.STARTED) { process.env.STARTED = 1; process.execPath = 'old'; delete process.getBuiltinModule; }`;
    const env = { NODE_OPTIONS: `--require ${writeFile(join(box.folder, 'old.cjs'), old)}` };
    await expectGuarded(box, box.home, USER_FILES, { env }, ['claude']);
  });

  test('keep their copy while any project uses it, and lose their log with post-tool-use', () => {
    const box = hookedMachine();
    const other = dirname(box.write('D:/other/README'));
    box.apply(['install'], { cwd: other });
    box.apply(['install', '--all']);
    const state = join(box.home, '.local/state/drive-litter');
    for (const name of ['observed.jsonl', 'sessions/session-a.json']) writeFile(join(state, name));
    const mine = writeFile(join(box.hooksFolder, 'notes.txt'));

    expect(box.run(['uninstall']).stdout).toContain('observed.jsonl\n  remove the log of post-tool-use');
    expect(readdirSync(state)).toHaveLength(2);
    box.apply(['uninstall']);
    expect([readdirSync(state), readdirSync(box.hooksFolder).length]).toEqual([['sessions'], 4]);
    box.apply(['uninstall'], { cwd: other });
    expect([readdirSync(state), readdirSync(box.hooksFolder), existsSync(mine)]).toEqual([[], ['notes.txt'], true]);
  });

  test('have a damaged copy found and replaced, and leave no older one', () => {
    const box = hookedMachine();
    box.apply(FOR_USER);
    const [copy = ''] = readdirSync(box.hooksFolder);
    rmSync(join(box.hooksFolder, copy, 'read-bash.cjs'));
    writeFile(join(box.hooksFolder, 'copy-0123456789ab-draft', 'half'));
    expect(box.run(['doctor']).stdout).toContain('is damaged');
    box.apply(['install', '--repair']);
    expect(readdirSync(box.hooksFolder)).toEqual([copy, 'drive-litter.cjs', 'opencode.cjs']);
    expect(existsSync(join(box.hooksFolder, copy, 'read-bash.cjs'))).toBe(true);
  });
});

describe.skipIf(process.platform === 'win32')("a team's hooks", () => {
  test("guard a fresh worktree from the main checkout, else from the person's copy, else say that they are off", async () => {
    const box = hookedMachine();
    teamRepository(box);
    box.git('D:/app', 'worktree', 'add', '--detach', box.at('D:/lanes/Zoë 1'));
    const cwd = box.at('D:/lanes/Zoë 1');
    const teammate = { cwd, env: { HOME: box.folder } };
    await expectGuarded(box, cwd, PROJECT_FILES, teammate);

    rmSync(box.at('D:/app/node_modules'), { recursive: true });
    await expectGuarded(box, cwd, PROJECT_FILES, { cwd });

    box.git('D:/app', 'worktree', 'add', '--detach', box.at('D:/lanes/a stranger'));
    announce(box.at('D:/lanes/a stranger/node_modules/drive-litter/dist/drive-litter.cjs'), 'stranger');
    const claude = join(cwd, PROJECT_FILES.claude);
    expect(JSON.parse(await box.fire('claude', claude, teammate)).systemMessage).toContain('drive-litter is off');

    announce(join(cwd, 'node_modules/drive-litter/dist/drive-litter.cjs'), 'its own');
    expect(await box.fire('claude', claude, { cwd })).toBe('its own\n');
  });

  test("guard from the person's copy when half of the dependency is left", async () => {
    const box = hookedMachine();
    const dist = dirname(teamRepository(box));
    box.apply(FOR_USER);
    rmSync(join(dist, 'read-bash.cjs'));
    await expectGuarded(box, box.project, PROJECT_FILES, {}, ['claude']);
  });

  test('find the dependency of a project below the top of the repository', async () => {
    const box = hookedMachine();
    teamRepository(box, 'D:/app/web');
    box.git('D:/app', 'worktree', 'add', '--detach', box.at('D:/lane'));
    const options = { cwd: box.at('D:/lane/web'), env: { HOME: box.folder } };
    await expectGuarded(box, options.cwd, PROJECT_FILES, options, ['codex', 'opencode']);
    expect(box.run(['doctor'], { cwd: options.cwd }).stdout).toContain('0 problems, 0 warnings');
  });

  test("and a person's speak once, on every call, and are both well to either doctor", async () => {
    const box = hookedMachine();
    const command = teamRepository(box);
    box.apply([...FOR_USER, '--agent', ...AGENT_NAMES]);
    box.write('D:/d/old.txt');
    const both = async (agent, call, words) => {
      const files = [join(box.home, USER_FILES[agent]), join(box.project, PROJECT_FILES[agent])];
      const answers: boolean[] = [];
      for (const file of files) answers.push((await box.fire(agent, file, { command: call })).includes(words));
      return answers;
    };
    for (const agent of ['claude', 'copilot']) {
      expect(await both(agent, '', 'clean D:/d')).toEqual([true, false]);
      for (const _ of [1, 2]) expect(await both(agent, WARNED, 'worktree-prune')).toEqual([true, false]);
    }
    const plugins = [join(box.home, USER_FILES.opencode), join(box.project, PROJECT_FILES.opencode)];
    const session = openCodeSession(plugins, box.project, WARNED);
    const { stdout } = box.start('node', ['--input-type=module', '-e', session], {});
    expect(stdout.match(/clean D:\/d|worktree-prune/g)).toEqual(['clean D:/d', 'worktree-prune']);

    box.apply(['uninstall', '--agent', 'gemini', 'opencode', 'copilot', '--scope', 'user']);
    for (const options of [{}, { command }])
      expect(box.run(['doctor'], options).stdout).toContain('0 problems, 0 warnings');
  });
});

const RELEASED = readFileSync(new URL('../fixtures/released-hook-entries.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

test.skipIf(process.platform === 'win32').each(RELEASED)(
  'the entries that $release wrote for $package work, and install upgrades them',
  async ({ package: folder, files }) => {
    const box = hookedMachine();
    const placed = (text) => text.replaceAll('/ROOT', box.at('D:/').replace(/\/$/, ''));
    const command = copyBuild(placed(folder));
    for (const [name, text] of Object.entries(files)) writeFile(join(box.project, name), placed(text));
    const agents = AGENT_NAMES.filter((agent) => PROJECT_FILES[agent] in files);
    await expectGuarded(box, box.project, PROJECT_FILES, {}, agents);

    const { items } = box.apply(['install', ...agents, '--scope', 'project', '--json'], { command }).json();
    expect(new Set(items.map(({ change }) => change))).toEqual(new Set(['update']));
    expect(items.filter(({ removed, added }) => removed.length !== added.length)).toEqual([]);
    rmSync(placed(folder), { recursive: true });
    await expectGuarded(box, box.project, PROJECT_FILES, {}, agents);
  },
);
