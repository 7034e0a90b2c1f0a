import type { HookCall, HookName } from '../agents/agent.ts';
import {
  AGENT_NAMES,
  type AgentName,
  DEFAULT_AGENT,
  isAgentName,
  loadAgent,
  type NamedAgent,
} from '../agents/index.ts';
import type { Environment } from '../host/environment.ts';
import { causeOf, UserError } from '../host/errors.ts';
import type { JsonObject } from '../json/plain.ts';
import { printable } from '../paths/printable.ts';

/** One run of a hook, as its command line describes it. */
export interface Invocation {
  hook: HookName;
  agent: NamedAgent;
  environment: Environment;
  /** False when a person or a script may have started it. */
  isFromAgent: boolean;
  assumesWindows: boolean;
  /** What `--config` names. */
  configFile: string | undefined;
  /** What was wrong with the options. A faulty one neither blocks the call nor switches the hook off. */
  faults: unknown[];
}

/** `options` are the words after the hook's name. They are read by hand, since yargs costs more than a hook may. */
export async function readInvocation(
  hook: HookName,
  options: readonly string[],
  environment: Environment,
): Promise<Invocation> {
  const faults: UserError[] = [];
  let name: AgentName | undefined;
  let assumesWindows = false;
  let configFile: string | undefined;
  const words = options.flatMap((option) => /^(--agent|--config)=(.*)/s.exec(option)?.slice(1) ?? option);
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (word === '--assume-windows') assumesWindows = true;
    else if (word === '--config') configFile = words.shift() ?? '';
    else if (word !== '--agent') faults.push(new UserError(`hook ${hook} has no option ${word}`));
    else if (isAgentName(words[0])) name = words.shift() as AgentName;
    else faults.push(new UserError(`--agent must be one of ${AGENT_NAMES.join(', ')}, not "${words.shift() ?? ''}"`));
  }
  const agent = await loadAgent(name ?? DEFAULT_AGENT);
  const isFromAgent = name !== undefined || (agent.hookVariable ?? '') in environment.env;
  return { hook, agent, isFromAgent, environment, assumesWindows, configFile, faults };
}

/** False for a call on Linux, even where a mount root makes the litter rules apply. */
function runsOnWindows({ environment, assumesWindows }: Invocation, cwd: unknown): boolean {
  return (
    environment.platform === 'win32' || assumesWindows || (typeof cwd === 'string' && /^(?:[a-z]:|\\\\)/i.test(cwd))
  );
}

export function callIn(payload: JsonObject, invocation: Invocation): HookCall {
  const { agent, environment } = invocation;
  const platform = runsOnWindows(invocation, payload.cwd) ? 'win32' : environment.platform;
  return agent.readCall(payload, { ...environment, platform });
}

/** Tells the person what went wrong inside a hook, and with what `consequence`. */
export function describeFailure(error: unknown, consequence: string): string {
  const isExpected = error instanceof UserError || (error as NodeJS.ErrnoException | undefined)?.syscall;
  const cause = isExpected ? causeOf(error) : `This is a bug in it; please report it: ${String(error)}`;
  return printable(`drive-litter ${consequence}. ${cause.slice(0, 1000)}`);
}
