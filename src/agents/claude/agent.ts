import { join, resolve } from 'node:path';
import { type Environment, homeFolder } from '../../host/environment.ts';
import { diskReader, exists, namesIn } from '../../host/file-system.ts';
import type { Agent, SourcedFile } from '../agent.ts';
import { COMMON_EVENTS, eventOutput, readHookCall, textOf, type ToolForms } from '../protocol.ts';
import { GUARDED_TOOLS } from './tools.ts';

export const PROJECT_VARIABLE = 'CLAUDE_PROJECT_DIR';

/** Raised instead of PostToolUse when a command fails. */
export const FAILURE_EVENT = 'PostToolUseFailure';

/** Cursor can load these settings too. It was never run, so it is only refused and warned. */
const CURSOR_TOOLS: ToolForms = { Shell: { field: 'command', shell: 'any', folder: 'working_directory' } };

export const agent: Agent = {
  title: 'Claude Code',
  hookVariable: PROJECT_VARIABLE,
  homeFolder: (environment) =>
    resolve(environment.cwd, environment.env.CLAUDE_CONFIG_DIR || join(homeFolder(environment), '.claude')),

  readCall(payload, environment) {
    if (payload.tool_name !== 'Shell')
      return readHookCall(payload, GUARDED_TOOLS, environment, { corrects: true, seesPastPrefix: true, asks: true });
    // Its `cwd` may be empty, and on Windows a root may be spelled as in a URL.
    const [root] = Array.isArray(payload.workspace_roots) ? payload.workspace_roots : [];
    const cwd = payload.cwd || textOf(root)?.replace(/^\/(?=[a-z]:)/i, '');
    return readHookCall({ ...payload, cwd }, CURSOR_TOOLS, environment, {
      corrects: false,
      seesPastPrefix: false,
      asks: false,
    });
  },

  writeReply(reply, hook, payload) {
    const { message, refusal } = reply;
    const hasFailed = hook === 'post-tool-use' && payload.hook_event_name === FAILURE_EVENT;
    const event = hasFailed ? FAILURE_EVENT : COMMON_EVENTS[hook];
    const json = { systemMessage: message, hookSpecificOutput: eventOutput(reply, event, payload.tool_input) };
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
