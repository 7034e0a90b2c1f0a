import { join } from 'node:path';
import { type AgentSettings, TIMEOUT_SECONDS } from '../agent-settings.ts';
import { NEVER_FAIL, shellLine } from '../hook-command.ts';
import { jsonSettings } from '../json-settings.ts';
import { shellToolsOf } from '../protocol.ts';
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
    inspectFile({ hooksConfig }) {
      const { enabled } = Object(hooksConfig);
      const hookSwitch = { setting: '"hooksConfig.enabled" is false', isOff: enabled === false };
      return enabled === undefined ? {} : { hookSwitch };
    },
  }),

  firstUse: 'Start a new Gemini CLI session in a trusted folder to use it',
};
