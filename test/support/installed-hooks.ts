// Starts the entries of a settings file as their agent would.
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { loadAgent } from '../../src/agents/index.ts';
import { INCIDENT } from './hooks.ts';
import { BUILT_COMMAND, outcome, sandbox, writeFile } from './sandbox.ts';

export const PROJECT_FILES = {
  claude: '.claude/settings.json',
  codex: '.codex/hooks.json',
  gemini: '.gemini/settings.json',
  copilot: '.github/hooks/drive-litter.json',
  opencode: '.opencode/plugins/drive-litter.js',
};

export const USER_FILES = {
  ...PROJECT_FILES,
  copilot: '.copilot/hooks/drive-litter.json',
  opencode: '.config/opencode/plugins/drive-litter.js',
};

export const REFUSAL = 'drive-litter refused this call';

/** Gives the entry of the new package. */
export function copyBuild(folder) {
  cpSync(dirname(BUILT_COMMAND), join(folder, 'dist'), { recursive: true });
  return join(folder, 'dist', 'drive-litter.cjs');
}

/** A project in `D:\app`, and a home that every shell would misread. */
export function hookedMachine() {
  const box = sandbox();
  const home = dirname(writeFile(join(box.folder, "Zoë O'Neil $HOME", 'README')));
  const env = { ...box.env, HOME: home, USERPROFILE: home, CLAUDE_CONFIG_DIR: join(home, '.claude'), NODE_OPTIONS: '' };
  const project = dirname(box.write('D:/app/README'));

  function start(program, args, { cwd = project, env: more = {}, input = '' }) {
    const folders = { CLAUDE_PROJECT_DIR: cwd, GEMINI_PROJECT_DIR: cwd, COPILOT_PROJECT_DIR: cwd };
    const options = { cwd, env: { ...env, ...folders, ...more }, input, encoding: 'utf8' } as const;
    const { status, stdout, stderr } = spawnSync(program, args, options);
    return outcome(status, stdout, stderr);
  }

  /** All that the entry prints, for a command or, with none, for the start of a session. */
  async function fire(agent, file, { command = INCIDENT, cwd = project, env: more = {} } = {}) {
    const options = { cwd, env: more };
    if (agent === 'opencode')
      return start('node', ['--input-type=module', '-e', openCodeSession([file], cwd, command)], options).stdout;
    const { hooks } = JSON.parse(readFileSync(file, 'utf8'));
    const event = Object.keys(hooks).find((name) =>
      (command ? /^(PreToolUse|BeforeTool)$/i : /^SessionStart$/i).test(name),
    );
    const [item] = hooks[event ?? ''];
    const handler = item.hooks?.[0] ?? item;
    const call = command ? (await loadAgent(agent)).samplePayload(command) : {};
    const input = JSON.stringify({ ...call, cwd, session_id: 'one' });
    const [program, args] =
      agent === 'claude'
        ? [handler.command, handler.args.map((word) => word.replace(/\$\{CLAUDE_PROJECT_DIR\}/, () => cwd))]
        : ['sh', ['-c', handler.bash ?? handler.command]];
    return start(program, args, { ...options, input }).stdout;
  }

  return {
    ...box,
    home,
    project,
    start,
    fire,
    hooksFolder: join(home, '.drive-litter-hooks'),
    run: (args, options = {}) => box.run(args, { cwd: project, env, ...options }),
    apply: (args, options = {}) => box.run([...args, '--apply', '--yes'], { cwd: project, env, ...options }),
  };
}

/** A module that loads plugins as OpenCode does, and prints what they said of one command. */
export function openCodeSession(files, directory, command) {
  const urls = files.map((file) => {
    writeFile(join(file, '..', '..', 'package.json'), '{ "type": "module" }');
    return pathToFileURL(file).href;
  });
  return `const context = { directory: ${JSON.stringify(directory)} };
    const [system, call, result] = [[], { tool: 'bash', callID: 'one' }, {}];
    for (const url of ${JSON.stringify(urls)}) {
      const plugin = await (await import(url)).DriveLitter(context);
      await plugin['experimental.chat.system.transform']?.({}, { system });
      await plugin['tool.execute.before']?.(call, { args: { command: ${JSON.stringify(command)} } }).catch(console.log);
      await plugin['tool.execute.after']?.(call, result);
    }
    console.log(...system, result.output ?? '');`;
}
