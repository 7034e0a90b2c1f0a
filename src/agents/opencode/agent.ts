// OpenCode runs no hook commands itself. The plugin that `install` writes passes on its events' `input` and `output`.
import { join, resolve } from 'node:path';
import { homeFolder } from '../../host/environment.ts';
import type { JsonObject } from '../../json/plain.ts';
import type { Agent } from '../agent.ts';
import { COMMON_EVENTS, jsonReply, readHookCall, type ToolForms } from '../protocol.ts';

export const TOOLS: ToolForms = {
  // Its name for every shell.
  bash: { field: 'command', shell: 'native', folder: 'workdir' },
  write: { field: 'filePath' },
  edit: { field: 'filePath' },
  apply_patch: { field: 'patchText', isPatch: true },
};

const WITH_BASH: ToolForms = { ...TOOLS, bash: { field: 'command', shell: 'bash', folder: 'workdir' } };

export const agent: Agent = {
  title: 'OpenCode',
  homeFolder: (environment) =>
    resolve(environment.cwd, environment.env.XDG_CONFIG_HOME || join(homeFolder(environment), '.config'), 'opencode'),

  readCall({ cwd, input, output }, environment) {
    const { tool, sessionID, callID, args = Object(output).args }: JsonObject = Object(input);
    const payload = { cwd, tool_name: tool, tool_input: args, session_id: sessionID, tool_use_id: callID };
    // It prefers the shell that SHELL names, as it does when it is started from Git Bash.
    const usesBash = /(?:^|[/\\])(?:ba|z)?sh(?:\.exe)?$/i.test(environment.env.SHELL ?? '');
    return readHookCall(payload, usesBash ? WITH_BASH : TOOLS, environment);
  },

  writeReply: (reply, hook) => ({ json: jsonReply(reply, COMMON_EVENTS[hook]) }),

  samplePayload: (command) => ({ input: { tool: 'bash' }, output: { args: { command } } }),
};
