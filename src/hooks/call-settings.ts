import type { ToolCall } from '../guard/context.ts';
import { DEFAULT_CONFIG, loadConfig } from '../config/load.ts';
import type { Config } from '../config/vocabulary.ts';
import { driveSource, MOUNT_ROOT_VARIABLE } from '../host/drive-source.ts';
import type { Environment } from '../host/environment.ts';
import { UserError } from '../host/errors.ts';
import { diskReader } from '../host/file-system.ts';
import type { Invocation } from './protocol.ts';

/** What one tool call is judged under. Its `cwd` and `env` are the call's, which may differ from the hook's. */
export interface CallSettings extends Environment {
  config: Config;
  windows: boolean;
  /** Why a setting was left out. A faulty one neither blocks the call nor switches the guard off. */
  faults: unknown[];
}

const ASSUME_WINDOWS = '--assume-windows';

export async function settingsFor(call: ToolCall, cwd: string, invocation: Invocation): Promise<CallSettings> {
  const { options, environment } = invocation;
  const { env, platform } = environment;
  const faults: unknown[] = options
    .filter((option) => option !== ASSUME_WINDOWS)
    .map((option) => new UserError(`hook pre-tool-use has no option ${option}`));

  async function unlessFaulty<Value>(read: () => Value | Promise<Value>, fallback: Value): Promise<Value> {
    try {
      return await read();
    } catch (error) {
      faults.push(error);
      return fallback;
    }
  }

  const windows = platform === 'win32' || Boolean(env[MOUNT_ROOT_VARIABLE]) || options.includes(ASSUME_WINDOWS);
  const config = await unlessFaulty(() => loadConfig(environment, diskReader), DEFAULT_CONFIG);
  const mountRoot = await unlessFaulty(() => driveSource(environment, diskReader)?.mountRoot, undefined);
  let inherited: Environment = { cwd, platform, env: { ...env, [MOUNT_ROOT_VARIABLE]: mountRoot } };
  if (env.CLAUDE_ENV_FILE && 'shell' in call && call.shell === 'bash') {
    const { afterEnvFile } = await import('./env-file.ts');
    inherited = await unlessFaulty(() => afterEnvFile(inherited), inherited);
  }
  return { ...inherited, config, windows, faults };
}
