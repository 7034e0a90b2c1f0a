// Runs inside OpenCode, as a bundle of its own, and passes its events to our hooks. An error thrown here blocks the
// call, so only a refusal is.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { type JsonObject, parseObject } from '../../json/plain.ts';
import type { HookName, Reply } from '../agent.ts';
import { TIMEOUT_SECONDS } from '../agent-settings.ts';
import { shellToolsOf, textOf } from '../protocol.ts';
import { TOOLS } from './agent.ts';

interface PluginContext {
  directory: string;
  [TAKEN]?: HookName[];
  client?: { tui?: { showToast(toast: { body: { message: string; variant: 'warning' } }): Promise<unknown> } };
}

interface ToolEvent {
  tool: string;
  callID: string;
}

export interface PluginHooks {
  config(config: { shell?: unknown }): Promise<void>;
  'experimental.chat.system.transform'(input: { sessionID?: string }, output: { system: string[] }): Promise<void>;
  'tool.execute.before'(input: ToolEvent, output: { args: unknown }): Promise<void>;
  'tool.execute.after'(input: ToolEvent, output: { output?: string }): Promise<void>;
}

/** The hooks that one of our plugins already runs. A person's and a team's get the same context, and may be two copies. */
const TAKEN = Symbol.for('drive-litter.hooks');

/** `folder` holds the entry that the hooks are started by. */
export function createPlugin(given: PluginContext, wanted: HookName[], folder = __dirname): PluginHooks {
  const { directory, client, [TAKEN]: taken = [] } = given;
  const hooks = wanted.filter((hook) => !taken.includes(hook));
  Reflect.set(given, TAKEN, [...taken, ...hooks]);
  /** By session. The system prompt is built again for each request. */
  const notes = new Map<string | undefined, Promise<Reply>>();
  /** By call. There is nowhere to put a warning until the call has output. */
  const warnings = new Map<string, string>();
  let settings: { shell?: unknown } = {};

  async function ask(hook: HookName, payload: JsonObject): Promise<Reply> {
    if (!hooks.includes(hook)) return {};
    const input = { cwd: directory, shell: settings.shell, ...payload };
    const reply = await runHook(folder, hook, input).catch((): Reply => ({}));
    if (reply.message) void showToast(reply.message).catch(() => undefined);
    return reply;
  }

  async function showToast(message: string): Promise<void> {
    await client?.tui?.showToast({ body: { message, variant: 'warning' } });
  }

  return {
    async config(config) {
      settings = config;
    },

    async 'experimental.chat.system.transform'({ sessionID }, { system }) {
      const note = notes.get(sessionID) ?? ask('session-start', { session_id: sessionID });
      notes.set(sessionID, note);
      const { context } = await note;
      if (context) system.push(context);
    },

    async 'tool.execute.before'(input, output) {
      if (!Object.hasOwn(TOOLS, input.tool)) return;
      const { refusal, correction, context } = await ask('pre-tool-use', { input, output });
      if (refusal) throw new Error(refusal);
      // OpenCode goes on with the object that it passed, so a new one would be ignored.
      if (correction) Object.assign(Object(output.args), { command: correction });
      if (context) warnings.set(input.callID, context);
    },

    async 'tool.execute.after'(input, output) {
      const { context } = shellToolsOf(TOOLS).includes(input.tool) ? await ask('post-tool-use', { input }) : {};
      const additions = [warnings.get(input.callID), context].filter(Boolean);
      warnings.delete(input.callID);
      if (additions.length > 0) output.output = [output.output, ...additions].join('\n\n');
    },
  };
}

/** `process.execPath` is OpenCode itself here. */
function runHook(folder: string, hook: HookName, payload: JsonObject): Promise<Reply> {
  const args = [join(folder, 'drive-litter.cjs'), 'hook', hook, '--agent', 'opencode'];
  // Windows looks for `node` in the child's folder first, which must not be a cloned repository.
  const options = { cwd: folder, timeout: TIMEOUT_SECONDS[hook] * 1000, windowsHide: true };
  return new Promise((resolve) => {
    const { stdin } = execFile('node', args, options, (_error, stdout) => {
      const { reason, systemMessage, hookSpecificOutput } = parseObject(stdout) ?? {};
      const { additionalContext, updatedInput } = Object(hookSpecificOutput);
      const [context, correction] = [additionalContext, Object(updatedInput).command].map(textOf);
      resolve({ refusal: textOf(reason), message: textOf(systemMessage), context, correction });
    });
    stdin?.on('error', () => undefined).end(JSON.stringify(payload));
  });
}
