import { dirname, join } from 'node:path';
import { systemFolder } from '../../host/environment.ts';
import { type AgentSettings, type HookSwitch, TIMEOUT_SECONDS } from '../agent-settings.ts';
import { NEVER_FAIL, shellLine } from '../hook-command.ts';
import { jsonSettings } from '../json-settings.ts';
import { shellToolsOf, textOf } from '../protocol.ts';
import { agent, TOOLS } from './agent.ts';

export const settings: AgentSettings = {
  pathOf: (scope, environment) =>
    join(scope === 'user' ? agent.homeFolder(environment) : join(environment.cwd, '.gemini'), 'settings.json'),

  ...jsonSettings({
    triggers: {
      'session-start': [{ event: 'SessionStart' }],
      // The second is for warnings, which reach the model only after the call.
      'pre-tool-use': ['BeforeTool', 'AfterTool'].map((event) => ({ event, tools: Object.keys(TOOLS) })),
      'post-tool-use': [{ event: 'AfterTool', tools: shellToolsOf(TOOLS) }],
    },
    isGrouped: true,
    launch: (command) => ({ command: shellLine({ ...command, agent: 'gemini' }, 'GEMINI_PROJECT_DIR') + NEVER_FAIL }),
    defaults: (hook) => ({ timeout: TIMEOUT_SECONDS[hook] * 1000 }),
    inspectHandler: ({ name, command }) => ({ name: textOf(name || command) }),
  }),

  accepts: { byteOrderMark: false, comments: true },

  switches(environment) {
    const { GEMINI_CLI_SYSTEM_SETTINGS_PATH: named, GEMINI_CLI_SYSTEM_DEFAULTS_PATH: defaults } = environment.env;
    const folder = systemFolder(environment, 'ProgramData', { windows: 'gemini-cli', etc: 'gemini-cli' });
    const system = named || join(folder, 'settings.json');
    const own = (['project', 'user'] as const).map((scope) => settings.pathOf(scope, environment));
    const files = [system, ...own, defaults || join(dirname(system), 'system-defaults.json')];
    const listsOurs: HookSwitch['isOff'] = (list, names) =>
      Array.isArray(list) && names.some((name) => list.includes(name));
    return [
      { key: 'hooksConfig.enabled', files, isOff: (value) => value === false },
      // Every file's list counts.
      ...files.map((file) => ({ key: 'hooksConfig.disabled', files: [file], isOff: listsOurs })),
    ];
  },

  firstUse: 'Start a new Gemini CLI session in a trusted folder to use it',
};
