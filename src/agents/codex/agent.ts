import { join, resolve } from 'node:path';
import { homeFolder } from '../../host/environment.ts';
import type { Agent } from '../agent.ts';
import { COMMON_EVENTS, jsonReply, readHookCall, startingIn, type ToolForms } from '../protocol.ts';

export const TOOLS: ToolForms = {
  // Its name for every shell. The model can pick cmd or Git Bash for a call, and the hook is not told.
  Bash: { field: 'command', shell: 'any' },
  apply_patch: { field: 'command', isPatch: true },
};

export const agent: Agent = {
  title: 'Codex',
  homeFolder: (environment) =>
    resolve(environment.cwd, environment.env.CODEX_HOME || join(homeFolder(environment), '.codex')),

  readCall(payload, environment) {
    // It runs a call that a hook wants the person asked about.
    const call = readHookCall(payload, TOOLS, environment, { corrects: true, seesPastPrefix: false, asks: false });
    // It has already put the call's `workdir`, if there was one, in place of the session's folder.
    return startingIn(call.cwd, call);
  },

  // It drops a reply that has a field which it does not know.
  writeReply(reply, hook, payload) {
    const json = jsonReply(reply, COMMON_EVENTS[hook], payload.tool_input);
    if (reply.correction === undefined) return { json };
    // It ignores a new input without `allow`, which here approves nothing: its rules, prompts and sandbox still apply.
    return {
      json: { ...json, hookSpecificOutput: { ...Object(json.hookSpecificOutput), permissionDecision: 'allow' } },
    };
  },

  samplePayload: (command) => ({ hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command } }),
};
