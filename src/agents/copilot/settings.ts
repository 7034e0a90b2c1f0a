import { join } from 'node:path';
import type { JsonObject } from '../../json/plain.ts';
import { type AgentSettings, TIMEOUT_SECONDS } from '../agent-settings.ts';
import { type HookCommand, NEVER_FAIL, shellLine } from '../hook-command.ts';
import { jsonSettings } from '../json-settings.ts';
import { shellToolsOf } from '../protocol.ts';
import { agent, TOOLS } from './agent.ts';

const WITHOUT_HOOKS = '{\n  "version": 1\n}\n';

/** Through a shell, since with `exec` a hook that cannot start would deny every call. */
export function copilotKeys(command: Omit<HookCommand, 'agent'>, projectVariable: string): JsonObject {
  const line = shellLine({ ...command, agent: 'copilot' }, projectVariable) + NEVER_FAIL;
  return { bash: line, powershell: line };
}

const json = jsonSettings({
  // Only with the camelCase events does it say which shell runs a command.
  triggers: {
    'session-start': [{ event: 'sessionStart' }],
    'pre-tool-use': [{ event: 'preToolUse', tools: Object.keys(TOOLS) }],
    'post-tool-use': [{ event: 'postToolUse', tools: shellToolsOf(TOOLS) }],
  },
  isGrouped: false,
  launch: (command) => copilotKeys(command, 'COPILOT_PROJECT_DIR'),
  defaults: (hook) => ({ timeoutSec: TIMEOUT_SECONDS[hook] }),
});

export const settings: AgentSettings = {
  pathOf: (scope, environment) =>
    join(
      scope === 'user' ? agent.homeFolder(environment) : join(environment.cwd, '.github'),
      'hooks',
      'drive-litter.json',
    ),

  ...json,
  edit(text, hook, program) {
    const edited = json.edit(text.trim() ? text : WITHOUT_HOOKS, hook, program);
    return edited.replaceAll('\r', '') === WITHOUT_HOOKS ? '' : edited;
  },

  accepts: { byteOrderMark: false, comments: false },

  switches(environment) {
    const inProject = ['.github/copilot', '.claude'].flatMap((folder) =>
      ['settings.local.json', 'settings.json'].map((name) => join(environment.cwd, folder, name)),
    );
    const inHome = ['settings.json', 'config.json'].map((name) => join(agent.homeFolder(environment), name));
    // In a file of hooks, the same key stops that file's alone.
    const own = (['project', 'user'] as const).map((scope) => [settings.pathOf(scope, environment)]);
    return [[...inProject, ...inHome], ...own].map((files) => ({
      key: 'disableAllHooks',
      files,
      isOff: (value) => value === true,
    }));
  },

  firstUse: 'Start a new Copilot CLI session in a trusted folder to use it',
};
