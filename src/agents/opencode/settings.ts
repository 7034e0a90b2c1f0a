// The file that `install` writes only loads our plugin from the package, so an upgrade of the package upgrades both.
import { join } from 'node:path';
import { ENTRY_FILE, HOOKS_FOLDER, PLUGIN_FILE } from '../../bundles/installation.ts';
import { asciiJson } from '../../json/plain.ts';
import { HOOK_NAMES, type HookName } from '../agent.ts';
import type { AgentSettings, HookEntry } from '../agent-settings.ts';
import type { Program } from '../hook-command.ts';
import { agent } from './agent.ts';

/** From `.opencode/plugins`. */
const TO_PROJECT = '../../';

const DEPENDENCY_PLUGIN = `node_modules/drive-litter/dist/${PLUGIN_FILE}`;

const TEAM_IMPORTS = `import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";`;

/** The search of `dependencyArguments`. It names no bare package, which Bun might fetch from the registry. */
const TEAM_SEARCH = `
// A fresh worktree has no node_modules, so the main checkout's is tried next, and then your own hooks.
function findPlugin() {
  const project = fileURLToPath(new URL("${TO_PROJECT}", import.meta.url));
  const own = join(homedir(), "${HOOKS_FOLDER}", "${PLUGIN_FILE}");
  return above(project) ?? above(inMainCheckout(project)) ?? own;
}

function above(folder) {
  if (existsSync(join(folder, PLUGIN))) return join(folder, PLUGIN);
  return dirname(folder) === folder ? undefined : above(dirname(folder));
}

function inMainCheckout(cwd) {
  const args = ["rev-parse", "--git-common-dir", "--show-prefix"];
  const { status, stdout } = spawnSync("git", args, { cwd, windowsHide: true });
  const path = String(stdout).replace("\\n", "/../").trim();
  return status === 0 ? resolve(cwd, path) : cwd;
}
`;

const TRIGGERS: AgentSettings['triggers'] = {
  'session-start': [{ event: 'experimental.chat.system.transform' }],
  'pre-tool-use': [{ event: 'tool.execute.before' }],
  'post-tool-use': [{ event: 'tool.execute.after' }],
};

interface Loader {
  /** The path of the plugin's bundle. */
  plugin: string;
  hooks: HookName[];
}

export const settings: AgentSettings = {
  pathOf: (scope, environment) =>
    join(
      scope === 'user' ? agent.homeFolder(environment) : join(environment.cwd, '.opencode'),
      'plugins',
      'drive-litter.js',
    ),

  triggers: TRIGGERS,

  read(text) {
    const { plugin, hooks } = readLoader(text);
    const entriesFor = (hook: HookName): HookEntry[] =>
      TRIGGERS[hook].map(({ event }) => ({
        program: programOf(plugin),
        hook,
        agent: 'opencode',
        options: [],
        event,
        shown: { event, plugin },
      }));
    return { entries: hooks.flatMap(entriesFor) };
  },

  edit(text, hook, program) {
    const old = readLoader(text);
    const hooks = HOOK_NAMES.filter((name) => (name === hook ? program : old.hooks.includes(name)));
    if (!program) return hooks.length > 0 ? loaderText({ ...old, hooks }) : '';
    const plugin =
      program.kind === 'path' ? program.script.slice(0, -ENTRY_FILE.length) + PLUGIN_FILE : DEPENDENCY_PLUGIN;
    return loaderText({ plugin, hooks });
  },

  switches: () => [],
  offVariables: ['OPENCODE_PURE'],

  firstUse: 'Start OpenCode again to use it',
};

function programOf(plugin: string): Program {
  if (plugin === DEPENDENCY_PLUGIN) return { kind: 'dependency' };
  const script = plugin.slice(0, -PLUGIN_FILE.length) + ENTRY_FILE;
  return script.startsWith(TO_PROJECT)
    ? { kind: 'relative', script: script.slice(TO_PROJECT.length) }
    : { kind: 'path', node: 'node', script };
}

function loaderText({ plugin, hooks }: Loader): string {
  const isForTeam = plugin === DEPENDENCY_PLUGIN;
  return `// Written by \`drive-litter install --agent opencode\`, and removed by \`drive-litter uninstall --agent opencode\`.
${isForTeam ? TEAM_IMPORTS : 'import { createRequire } from "node:module";'}

const PLUGIN = ${asciiJson(plugin)};
const HOOKS = ${asciiJson(hooks)};

export const DriveLitter = async (context) => {
  try {
    return createRequire(import.meta.url)(${isForTeam ? 'findPlugin()' : 'PLUGIN'}).createPlugin(context, HOOKS);
  } catch {
    // OpenCode must keep working when drive-litter is gone.
    return {};
  }
};
${isForTeam ? TEAM_SEARCH : ''}`;
}

/** Allows for what a code formatter does to a committed file. Any other difference is someone's own work. */
function readLoader(text: string): Loader {
  if (!text.trim()) return { plugin: '', hooks: [] };
  const [, path = '', list = ''] = /PLUGIN =\s*["'](.*)["'];?\s*const HOOKS = \[([^\]]*)\]/.exec(text) ?? [];
  const loader = { plugin: String(JSON.parse(`"${path}"`)), hooks: HOOK_NAMES.filter((hook) => list.includes(hook)) };
  const [found, written] = [text, loaderText(loader)].map((code) => code.replace(/[\s"',;]/g, ''));
  if (found !== written) throw new Error('it is not as drive-litter wrote it; move it away first');
  return loader;
}
