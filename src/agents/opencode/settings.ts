// The file that `install` writes only loads our plugin from the package, so an upgrade of the package upgrades both.
import { join } from 'node:path';
import { asciiJson } from '../../json/plain.ts';
import { HOOK_NAMES, type HookName } from '../agent.ts';
import type { AgentSettings, HookEntry } from '../agent-settings.ts';
import type { Program } from '../hook-command.ts';
import { agent } from './agent.ts';

/** From `.opencode/plugins`. */
const TO_PROJECT = '../../';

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
    const script = plugin.replace(/opencode\.cjs$/, 'drive-litter.cjs');
    const program: Program = script.startsWith(TO_PROJECT)
      ? { kind: 'project', script: script.slice(TO_PROJECT.length) }
      : { kind: 'path', node: 'node', script };
    const entriesFor = (hook: HookName): HookEntry[] =>
      TRIGGERS[hook].map(({ event }) => ({
        program,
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
    if (!program || program.kind === 'runner') return hooks.length > 0 ? loaderText({ ...old, hooks }) : '';
    const script = program.kind === 'project' ? TO_PROJECT + program.script : program.script;
    return loaderText({ plugin: script.replace(/drive-litter\.cjs$/, 'opencode.cjs'), hooks });
  },

  mergesRepeats: false,
  firstUse: 'Start OpenCode again to use it',
};

function loaderText({ plugin, hooks }: Loader): string {
  return `// Written by \`drive-litter install --agent opencode\`, and removed by \`drive-litter uninstall --agent opencode\`.
import { createRequire } from "node:module";

const PLUGIN = ${asciiJson(plugin)};
const HOOKS = ${asciiJson(hooks)};

export const DriveLitter = async (context) => {
  try {
    return createRequire(import.meta.url)(PLUGIN).createPlugin(context, HOOKS);
  } catch {
    // OpenCode must keep working when drive-litter is gone.
    return {};
  }
};
`;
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
