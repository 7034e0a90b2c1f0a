import type { Environment } from '../host/environment.ts';
import type { HookName } from './catalog.ts';
import { describeFailure } from './failure.ts';
import { MAX_PAYLOAD_BYTES, preToolUse } from './pre-tool-use.ts';
import { outputOf, type Reply } from './protocol.ts';
import { readInput, writeAll } from './stdio.ts';

/** Answers one call and ends the process. No failure of ours blocks the agent, and none is hidden from the person. */
export async function main(hook: HookName, options: readonly string[]): Promise<never> {
  const reply = await answer(hook, options).catch((error: unknown) => ({
    message: describeFailure(error, `did not check ${hook === 'session-start' ? 'the drives' : 'this call'}`),
  }));
  const { stdout, stderr, exitCode } = outputOf(hook, reply);
  writeAll(1, stdout);
  writeAll(2, stderr);
  process.exit(exitCode);
}

async function answer(hook: HookName, options: readonly string[]): Promise<Reply> {
  const environment: Environment = { env: process.env, cwd: process.cwd(), platform: process.platform };
  if (hook === 'session-start') return (await import('./session-start.ts')).sessionStart(environment);
  return preToolUse(readInput(MAX_PAYLOAD_BYTES)?.toString(), options, environment);
}
