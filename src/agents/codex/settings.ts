import { join } from 'node:path';
import { systemFolder } from '../../host/environment.ts';
import { type AgentSettings, type HookSwitch, TIMEOUT_SECONDS } from '../agent-settings.ts';
import { shellLine } from '../hook-command.ts';
import { jsonSettings } from '../json-settings.ts';
import { shellToolsOf } from '../protocol.ts';
import { agent, TOOLS } from './agent.ts';

export const settings: AgentSettings = {
  pathOf: (scope, environment) =>
    join(scope === 'user' ? agent.homeFolder(environment) : join(environment.cwd, '.codex'), 'hooks.json'),

  ...jsonSettings({
    triggers: {
      'session-start': [{ event: 'SessionStart' }],
      'pre-tool-use': [{ event: 'PreToolUse', tools: Object.keys(TOOLS) }],
      'post-tool-use': [{ event: 'PostToolUse', tools: shellToolsOf(TOOLS) }],
    },
    isGrouped: true,
    // It drops `args`, and lets a call through when its hook cannot start.
    launch: (command) => ({ command: shellLine({ ...command, agent: 'codex' }) }),
    defaults: (hook) => ({ timeout: TIMEOUT_SECONDS[hook] }),
  }),

  accepts: { byteOrderMark: false, comments: false },

  switches(environment) {
    const system = systemFolder(environment, 'ProgramData', { windows: 'OpenAI/Codex', etc: 'codex' });
    const required = join(system, 'requirements.toml');
    const folders = [join(environment.cwd, '.codex'), agent.homeFolder(environment), system];
    const files = [required, ...folders.map((folder) => join(folder, 'config.toml'))];
    return [
      ...['features.hooks', 'features.codex_hooks'].map(
        (key): HookSwitch => ({ key, files, isOff: (value) => value === false }),
      ),
      { key: 'allow_managed_hooks_only', files: [required], isOff: (value) => value === true },
    ];
  },

  firstUse: 'Codex silently skips a hook that you have not reviewed, so start it and review these with /hooks',
  unseenCondition: 'Codex runs it only once you have reviewed it with /hooks',
};
