import { resolve } from 'node:path';
import { homeFolder } from '../../host/environment.ts';
import type { Agent } from '../agent.ts';
import { correctedInput, jsonReply, readHookCall, startingIn, textOf, type ToolForms } from '../protocol.ts';

export const TOOLS: ToolForms = {
  run_shell_command: { field: 'command', shell: 'native', folder: 'dir_path' },
  write_file: { field: 'file_path' },
  replace: { field: 'file_path' },
};

export const EVENTS = { 'session-start': 'SessionStart', 'pre-tool-use': 'BeforeTool', 'post-tool-use': 'AfterTool' };

export const agent: Agent = {
  title: 'Gemini CLI',
  homeFolder: (environment) =>
    resolve(environment.cwd, environment.env.GEMINI_CLI_HOME || homeFolder(environment), '.gemini'),

  readCall(payload, environment) {
    // A hook's question takes the place of its policy's answer, so it would offer the person a forbidden command.
    const call = readHookCall(payload, TOOLS, environment, { corrects: true, seesPastPrefix: false, asks: false });
    const phase = payload.hook_event_name === 'AfterTool' ? 'after' : 'before';
    return { ...startingIn(textOf(Object(payload.tool_input).dir_path), call), phase };
  },

  // Nothing but a refusal reaches the model from BeforeTool. So pre-tool-use is run again after the call, to warn.
  writeReply(reply, hook, payload) {
    const { context, message, refusal } = reply;
    if (hook !== 'pre-tool-use') return { json: jsonReply(reply, EVENTS[hook]) };
    if (payload.hook_event_name === 'AfterTool') return { json: jsonReply({ context }, 'AfterTool') };
    const forThePerson = [context, message].filter(Boolean).join('\n') || undefined;
    const json = jsonReply({ refusal, message: forThePerson }, 'BeforeTool');
    const input = correctedInput(payload.tool_input, reply);
    return { json: input ? { ...json, hookSpecificOutput: { hookEventName: 'BeforeTool', tool_input: input } } : json };
  },

  samplePayload: (command) => ({
    hook_event_name: 'BeforeTool',
    tool_name: 'run_shell_command',
    tool_input: { command },
  }),
};
