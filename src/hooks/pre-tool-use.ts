import { mayFire } from '../guard/fast-path.ts';
import { settingsFor } from './call-settings.ts';
import { describeFailure } from './failure.ts';
import { type Invocation, parsePayload, type Reply, toolCallIn } from './protocol.ts';

export async function preToolUse(invocation: Invocation): Promise<Reply> {
  const { input, environment } = invocation;
  if (input === undefined) return refuse('(budget-exhausted): it is larger than 16 MiB. Split it up.');
  const payload = parsePayload(input);
  if (!payload) return refuse('because its input is not a JSON object, so it could not be checked.');
  const call = toolCallIn(payload);
  if (!call) return {};

  const settings = await settingsFor(call, typeof payload.cwd === 'string' ? payload.cwd : environment.cwd, invocation);
  const reply = mayFire(call, settings) ? (await import('./judgement.ts')).judgeCall(call, settings) : {};
  const faults = settings.faults.map((fault) =>
    describeFailure(fault, 'checked this call without one of its settings'),
  );
  return { ...reply, message: faults.join('\n') };
}

function refuse(why: string): Reply {
  return { refusal: `drive-litter refused this call ${why}` };
}
