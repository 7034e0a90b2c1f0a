import { mayFire } from '../guard/fast-path.ts';
import { DEFAULT_CONFIG, loadConfig } from '../host/config.ts';
import { driveSource, MOUNT_ROOT_VARIABLE } from '../host/drive-source.ts';
import type { Environment } from '../host/environment.ts';
import { UserError } from '../host/errors.ts';
import { diskReader } from '../host/file-system.ts';
import { describeFailure } from './failure.ts';
import { type Invocation, parsePayload, type Reply, toolCallIn } from './protocol.ts';

export async function preToolUse({ input, options, environment }: Invocation): Promise<Reply> {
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

function rejectUnknownOption(options: readonly string[]): void {
  const unknown = options.find((option) => option !== '--assume-windows');
  if (unknown !== undefined) throw new UserError(`hook pre-tool-use has no option ${unknown}`);
}
