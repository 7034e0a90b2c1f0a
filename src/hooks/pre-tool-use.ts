import type { ToolCall } from '../guard/context.ts';
import { mayFire } from '../guard/fast-path.ts';
import { DEFAULT_CONFIG, loadConfig } from '../host/config.ts';
import { driveSource, MOUNT_ROOT_VARIABLE } from '../host/drive-source.ts';
import type { Environment } from '../host/environment.ts';
import { UserError } from '../host/errors.ts';
import { diskReader } from '../host/file-system.ts';
import { GUARDED_TOOLS } from './catalog.ts';
import { describeFailure } from './failure.ts';
import { isObject, type JsonObject } from './json-object.ts';
import { parsePayload, type Reply } from './protocol.ts';

/** Far above the guard's own limit on a command, since the payload of a Write also carries the file. */
export const MAX_PAYLOAD_BYTES = 16 * 1024 * 1024;

/** `input` is undefined when it is over the limit. */
export async function preToolUse(
  input: string | undefined,
  options: readonly string[],
  environment: Environment,
): Promise<Reply> {
  if (input === undefined) return refuse('(budget-exhausted): it is larger than 16 MiB. Split it up.');
  const payload = parsePayload(input);
  if (!payload) return refuse('because its input is not a JSON object, so it could not be checked.');
  const call = toolCallIn(payload);
  if (!call) return {};

  // A faulty setting is reported and left out. It neither blocks the call nor switches the guard off.
  const faults: string[] = [];
  async function unlessFaulty<Value>(read: () => Value | Promise<Value>, fallback: Value): Promise<Value> {
    try {
      return await read();
    } catch (error) {
      faults.push(describeFailure(error, 'checked this call without one of its settings'));
      return fallback;
    }
  }
  const cwd = typeof payload.cwd === 'string' ? payload.cwd : environment.cwd;
  const config = await unlessFaulty(() => loadConfig(environment, diskReader), DEFAULT_CONFIG);
  const mountRoot = await unlessFaulty(() => driveSource(environment, diskReader)?.mountRoot, undefined);
  const hasDrives = environment.platform === 'win32' || Boolean(environment.env[MOUNT_ROOT_VARIABLE]);
  const windows = options.includes('--assume-windows') || hasDrives;
  await unlessFaulty(() => rejectUnknownOption(options), undefined);

  let local: Environment = { ...environment, cwd, env: { ...environment.env, [MOUNT_ROOT_VARIABLE]: mountRoot } };
  if (local.env.CLAUDE_ENV_FILE && 'shell' in call && call.shell === 'bash') {
    const { afterEnvFile } = await import('./env-file.ts');
    local = await unlessFaulty(() => afterEnvFile(local), local);
  }

  const reply = mayFire(call, { config, env: local.env, windows })
    ? (await import('./judgement.ts')).judgeCall(call, local, config, windows)
    : {};
  return { ...reply, message: faults.join('\n') };
}

function refuse(why: string): Reply {
  return { refusal: `drive-litter refused this call ${why}` };
}

/** Undefined for a tool that the guard does not read, and for a call with nothing to read. */
function toolCallIn({ tool_name: name, tool_input: input }: JsonObject): ToolCall | undefined {
  const [, tool] = Object.entries(GUARDED_TOOLS).find(([toolName]) => toolName === name) ?? [];
  const text = tool && isObject(input) ? input[tool.field] : undefined;
  if (!tool || typeof text !== 'string') return undefined;
  return 'shell' in tool ? { shell: tool.shell, command: text } : { filePath: text };
}

function rejectUnknownOption(options: readonly string[]): void {
  const unknown = options.find((option) => option !== '--assume-windows');
  if (unknown !== undefined) throw new UserError(`hook pre-tool-use has no option ${unknown}`);
}
