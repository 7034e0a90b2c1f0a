// Copilot CLI has two protocols: camelCase for its own hook files, and Claude Code's for the entries that it finds in
// Claude Code's settings and plugins.
import { join, resolve } from 'node:path';
import { homeFolder } from '../../host/environment.ts';
import { parseObject } from '../../json/plain.ts';
import type { Agent } from '../agent.ts';
import { COMMON_EVENTS, correctedInput, decisionOf, jsonReply, readHookCall, type ToolForms } from '../protocol.ts';

export const TOOLS: ToolForms = {
  bash: { field: 'command', shell: 'bash' },
  powershell: { field: 'command', shell: 'powershell' },
  create: { field: 'path' },
  edit: { field: 'path' },
  apply_patch: { field: 'input', isPatch: true },
};

/** The same tools, under the names that it gives them in Claude Code's protocol. */
const RENAMED_TOOLS: ToolForms = {
  Bash: { field: 'command', shell: 'native' },
  Write: { field: 'path' },
  Edit: { field: 'path' },
};

const ABILITIES = { corrects: true, seesPastPrefix: true, asks: true };

export const agent: Agent = {
  title: 'Copilot CLI',
  homeFolder: (environment) =>
    resolve(environment.cwd, environment.env.COPILOT_HOME || join(homeFolder(environment), '.copilot')),

  readCall(payload, environment) {
    const { cwd, sessionId, toolName, toolArgs, tool_name: renamed, tool_input: input } = payload;
    if (renamed === undefined) {
      const fields = { cwd, session_id: sessionId ?? payload.session_id, tool_name: toolName };
      return readHookCall({ ...fields, tool_input: parsedArguments(toolArgs) }, TOOLS, environment, ABILITIES);
    }
    const isPatch = renamed === 'Edit' && typeof input === 'string';
    return readHookCall(
      payload,
      isPatch ? { Edit: { field: 'input', isPatch } } : RENAMED_TOOLS,
      environment,
      ABILITIES,
    );
  },

  writeReply(reply, hook, payload) {
    if (hook === 'pre-tool-use' && 'hook_event_name' in payload)
      return { json: jsonReply(reply, COMMON_EVENTS[hook], payload.tool_input) };
    const modifiedArgs = correctedInput(parsedArguments(payload.toolArgs), reply);
    return {
      json: { ...decisionOf(reply), modifiedArgs, additionalContext: reply.context, systemMessage: reply.message },
    };
  },

  samplePayload: (command) => ({ toolName: 'bash', toolArgs: { command } }),
};

/** Its documentation has the arguments as JSON in a string. */
function parsedArguments(toolArgs: unknown): unknown {
  return (typeof toolArgs === 'string' && parseObject(toolArgs)) || toolArgs;
}
