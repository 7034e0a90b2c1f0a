// OpenCode runs no hook commands itself. The plugin that `install` writes passes on its events' `input` and `output`.
import { join, resolve } from 'node:path';
import { homeFolder } from '../../host/environment.ts';
import type { JsonObject } from '../../json/plain.ts';
import type { Agent } from '../agent.ts';
import { COMMON_EVENTS, jsonReply, readHookCall, textOf, type ToolForm, type ToolForms } from '../protocol.ts';

export const TOOLS: ToolForms = {
  // Its name for every shell.
  bash: { field: 'command', shell: 'native', folder: 'workdir' },
  write: { field: 'filePath' },
  edit: { field: 'filePath' },
  apply_patch: { field: 'patchText', isPatch: true },
};

export const agent: Agent = {
  title: 'OpenCode',
  homeFolder: (environment) =>
    resolve(environment.cwd, environment.env.XDG_CONFIG_HOME || join(homeFolder(environment), '.config'), 'opencode'),

  readCall({ cwd, shell: setting, input, output }, environment) {
    const { tool, sessionID, callID, args = Object(output).args }: JsonObject = Object(input);
    const payload = { cwd, tool_name: tool, tool_input: args, session_id: sessionID, tool_use_id: callID };
    // Its `shell` setting comes first, and then SHELL, which is set when it is started from Git Bash.
    const shell = shellNamed(textOf(setting) || environment.env.SHELL);
    const tools = { ...TOOLS, bash: { field: 'command', shell, folder: 'workdir' } };
    // A plugin can only stop a call or let it go on.
    return readHookCall(payload, tools, environment, { corrects: true, seesPastPrefix: false, asks: false });
  },

  writeReply: (reply, hook, { output }) => ({ json: jsonReply(reply, COMMON_EVENTS[hook], Object(output).args) }),

  samplePayload: (command) => ({ input: { tool: 'bash' }, output: { args: { command } } }),
};

function shellNamed(path: string | undefined): ToolForm['shell'] {
  if (!path) return 'native';
  if (/(?:^|[/\\])(?:ba|z)?sh(?:\.exe)?$/i.test(path)) return 'bash';
  return /(?:^|[/\\])(?:pwsh|powershell)(?:\.exe)?$/i.test(path) ? 'powershell' : 'any';
}
