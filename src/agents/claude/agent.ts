import { join, resolve } from 'node:path';
import { type Environment, homeFolder } from '../../host/environment.ts';
import { diskReader, exists, namesIn } from '../../host/file-system.ts';
import type { Agent, SourcedFile } from '../agent.ts';
import { COMMON_EVENTS, eventOutput, readHookCall } from '../protocol.ts';
import { GUARDED_TOOLS } from './tools.ts';

export const PROJECT_VARIABLE = 'CLAUDE_PROJECT_DIR';

/** Raised instead of PostToolUse when a command fails. */
export const FAILURE_EVENT = 'PostToolUseFailure';

export const agent: Agent = {
  title: 'Claude Code',
  hookVariable: PROJECT_VARIABLE,
  homeFolder: (environment) =>
    resolve(environment.cwd, environment.env.CLAUDE_CONFIG_DIR || join(homeFolder(environment), '.claude')),

  readCall: (payload, environment) => readHookCall(payload, GUARDED_TOOLS, environment),

  writeReply(reply, hook, payload) {
    const { message, refusal } = reply;
    const hasFailed = hook === 'post-tool-use' && payload.hook_event_name === FAILURE_EVENT;
    const event = hasFailed ? FAILURE_EVENT : COMMON_EVENTS[hook];
    const json = { systemMessage: message, hookSpecificOutput: eventOutput(reply, event) };
    // After exit 2 only stderr is read. A `pwsh -Command` wrapper turns that exit into 1, and then the JSON decides.
    return refusal ? { json, stderr: `${refusal}\n${message ? `${message}\n` : ''}`, exitCode: 2 } : { json };
  },

  sourcedFiles(environment, sessionId) {
    const path = environment.env.CLAUDE_ENV_FILE;
    return [...(path ? [{ path, namedBy: 'CLAUDE_ENV_FILE' }] : []), ...writtenByHooks(environment, sessionId)];
  },

  samplePayload: (command) => ({ hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command } }),
};

/** Each SessionStart hook gets a numbered file of its own to export variables in. */
function writtenByHooks(environment: Environment, sessionId = ''): SourcedFile[] {
  if (!/^[\w-]+$/.test(sessionId)) return [];
  const folder = join(agent.homeFolder(environment), 'session-env', sessionId);
  const names = exists(diskReader, folder) ? namesIn(diskReader, folder) : [];
  const padded = (name: string): string => name.replace(/\d+/g, (digits) => digits.padStart(9, '0'));
  return names
    .filter((name) => name.endsWith('.sh'))
    .sort((left, right) => (padded(left) < padded(right) ? -1 : 1))
    .map((name) => ({ path: join(folder, name) }));
}
