// The start of each hook's bundle. The build leaves out the other two hooks, so each is imported late.
import type { HookName, Output, Reply } from '../agents/agent.ts';
import type { ConfigEnvironment } from '../config/load.ts';
import type { Environment } from '../host/environment.ts';
import { type JsonObject, parseObject } from '../json/plain.ts';
import { callIn, describeFailure, type Invocation, readInvocation } from './invocation.ts';
import { readInput, readInputWithin, respond } from './stdio.ts';

/** Far above the guard's own limit on a command, since the payload of a file tool also carries the file. */
const MAX_PAYLOAD_BYTES = 16 * 1024 * 1024;

/** An agent ends its input, but a person or a script may not, and the start note can do without it. */
const START_INPUT_WAIT_MS = 100;

/** An agent may divert a string of more than 10,000 characters to a file. */
const MAX_TEXT_LENGTH = 9000;

const UNCHECKED: Record<HookName, string> = {
  'session-start': 'did not check the drives',
  'pre-tool-use': 'did not check this call',
  'post-tool-use': 'did not check the drives after this call',
};

/** Answers one call and ends the process. The input can be read only once, so it passes through `keep`. */
export async function main(
  hook: HookName,
  options: readonly string[],
  keep = (input: string | undefined) => input,
): Promise<never> {
  const environment = { env: process.env, cwd: currentFolder(), platform: process.platform };
  const invocation = await readInvocation(hook, options, environment);
  const read =
    hook === 'session-start' && !invocation.isFromAgent
      ? () => readInputWithin(START_INPUT_WAIT_MS).then(keep)
      : () => keep(readInput(MAX_PAYLOAD_BYTES));
  return respond(await answer(invocation, read));
}

/** No failure of ours blocks the agent, and none is hidden from the person. `read` gives undefined past the limit. */
export async function answer(
  invocation: Invocation,
  read: () => Promise<string | undefined> | string | undefined,
): Promise<Output> {
  const { hook, agent } = invocation;
  let payload: JsonObject | undefined;
  let reply: Reply;
  try {
    if (hook === 'session-start')
      reply = await (await import('./start-note.ts')).startNote(invocation, async () => {
        const input = (await read()) ?? '';
        payload = parseObject(input);
        return input;
      });
    else {
      const input = await read();
      payload = input === undefined ? undefined : parseObject(input);
      reply = payload ? await replyToCall(payload, invocation) : replyToUnreadable(hook, input);
    }
  } catch (error) {
    reply = { message: describeFailure(error, UNCHECKED[hook]) };
  }
  if (payload && (reply.context || reply.message))
    reply = (await import('./say-once.ts')).withoutEchoes(reply, payload, invocation);
  const [context, message, refusal, question] = [reply.context, reply.message, reply.refusal, reply.question].map(
    clipped,
  );
  return agent.writeReply({ context, message, refusal, question, correction: reply.correction }, hook, payload ?? {});
}

async function replyToCall(payload: JsonObject, invocation: Invocation): Promise<Reply> {
  const call = callIn(payload, invocation);
  if (invocation.hook === 'pre-tool-use') return (await import('./pre-tool-use.ts')).preToolUse(call, invocation);
  const {
    toolCalls: [toolCall],
    tool = '',
    ...facts
  } = call;
  if (!toolCall || !('shell' in toolCall)) return {};
  const { agent, environment, configFile } = invocation;
  const { postToolUse } = await import('./post-tool-use.ts');
  const configured: ConfigEnvironment = { ...environment, configFile };
  return postToolUse({ ...facts, ...toolCall, tool, agent: agent.name }, configured);
}

function replyToUnreadable(hook: HookName, input: string | undefined): Reply {
  if (hook !== 'pre-tool-use') return { message: `drive-litter ${UNCHECKED[hook]}. Its input could not be read.` };
  const why =
    input === undefined
      ? '(budget-exhausted): it is larger than 16 MiB. Split it up.'
      : 'because its input is not a JSON object, so it could not be checked.';
  return { refusal: `drive-litter refused this call ${why}` };
}

function clipped(text: string | undefined): string | undefined {
  if (!text) return undefined;
  return text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH).replace(/[\ud800-\udbff]$/, '')}…` : text;
}

/** An agent may well have deleted the folder that it was working in. */
function currentFolder(): string {
  try {
    return process.cwd();
  } catch {
    return __dirname;
  }
}

export async function warmUp(_environment: Environment, hook: HookName): Promise<void> {
  await (await import('./warm-up.ts')).answerSamples(hook, answer);
}
