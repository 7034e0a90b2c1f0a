// The hooks bundle. Each call loads only the parts that it needs.
import type { Environment } from '../host/environment.ts';
import { failureReply } from './failure.ts';
import type { Invocation, Reply } from './protocol.ts';
import { respond } from './stdio.ts';

export async function main(invocation: Invocation): Promise<never> {
  const { hook } = invocation;
  return respond(hook, await answer(invocation).catch((error: unknown) => failureReply(hook, error)));
}

async function answer(invocation: Invocation): Promise<Reply> {
  return invocation.hook === 'session-start'
    ? (await import('./session-start.ts')).sessionStart(invocation.environment)
    : (await import('./pre-tool-use.ts')).preToolUse(invocation);
}

export async function warmUp(environment: Environment): Promise<void> {
  await (await import('./warm-up.ts')).answerSamples(answer, environment);
}
