import { join, resolve } from 'node:path';
import { homeFolder } from '../../host/environment.ts';
import type { Agent } from '../agent.ts';
import { COMMON_EVENTS, jsonReply, readHookCall, type ToolForms } from '../protocol.ts';

export const TOOLS: ToolForms = {
  // Its name for every shell.
  Bash: { field: 'command', shell: 'native' },
  apply_patch: { field: 'command', isPatch: true },
};

export const agent: Agent = {
  title: 'Codex',
  homeFolder: (environment) =>
    resolve(environment.cwd, environment.env.CODEX_HOME || join(homeFolder(environment), '.codex')),

  readCall: (payload, environment) => readHookCall(payload, TOOLS, environment),

  // It drops a reply that has a field which it does not know.
  writeReply: (reply, hook) => ({ json: jsonReply(reply, COMMON_EVENTS[hook]) }),

  samplePayload: (command) => ({ hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command } }),
};
