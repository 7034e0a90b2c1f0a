// The part of a hook call that is bundled into the entry. Most calls end here, so it must stay small.
import { statSync } from 'node:fs';
import { mayFire } from '../guard/fast-path.ts';
import { loadBundle } from '../bundles/code-cache.ts';
import { DEFAULT_CONFIG, configPath } from '../config/load.ts';
import { driveSource } from '../host/drive-source.ts';
import { diskReader } from '../host/file-system.ts';
import type { HookName } from '../agents/hook-names.ts';
import { failureReply } from './failure.ts';
import type * as Hooks from './main.ts';
import { type Invocation, MAX_PAYLOAD_BYTES, parsePayload, toolCallIn } from './protocol.ts';
import { readInput, respond } from './stdio.ts';

/** Answers one call and ends the process. No failure of ours blocks the agent, and none is hidden from the person. */
export async function startHook(hook: HookName, options: readonly string[]): Promise<never> {
  try {
    const environment = { env: process.env, cwd: currentFolder(), platform: process.platform };
    const invocation = {
      hook,
      options,
      environment,
      input: hook === 'pre-tool-use' ? readInput(MAX_PAYLOAD_BYTES) : '',
    };
    if (isPlainlyHarmless(invocation)) process.exit(0);
    return await (loadBundle(__dirname, 'hooks', require).exports as typeof Hooks).main(invocation);
  } catch (error) {
    return respond(hook, failureReply(hook, error));
  }
}

/** An agent may well have deleted the folder that it was working in. */
function currentFolder(): string {
  try {
    return process.cwd();
  } catch {
    return __dirname;
  }
}

/** True only when `preToolUse` is sure to say nothing: no setting is in play, and no default rule can fire. */
function isPlainlyHarmless({ hook, options, environment, input }: Invocation): boolean {
  const { env } = environment;
  const payload = hook === 'pre-tool-use' && input !== undefined && parsePayload(input);
  if (!payload || options.length > 0 || env.CLAUDE_ENV_FILE) return false;
  try {
    if (statSync(configPath(environment), { throwIfNoEntry: false })) return false;
    const call = toolCallIn(payload);
    const windows = driveSource(environment, diskReader) !== undefined;
    return !call || !mayFire(call, { config: DEFAULT_CONFIG, env, windows });
  } catch {
    // The full path meets the same fault, and reports it.
    return false;
  }
}
