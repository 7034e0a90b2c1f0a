// From the options of `install` and `uninstall` to the files and hooks that they change.
import type { HookName } from '../../agents/agent.ts';
import type { SettingsScope } from '../../agents/agent-settings.ts';
import { type AgentName, DEFAULT_AGENT, loadAgents } from '../../agents/index.ts';
import { groupBy } from '../../collections/maps.ts';
import { disk } from '../../host/disk.ts';
import type { Environment } from '../../host/environment.ts';
import { UserError } from '../../host/errors.ts';
import { readAgentSetups } from '../doctor/agent-setup.ts';
import { checkHooks } from '../doctor/installed-hooks.ts';
import type { FileChoice } from './plan.ts';

export interface Request {
  agent?: AgentName[] | undefined;
  agents?: AgentName[] | undefined;
  detected?: boolean | undefined;
  repair?: boolean | undefined;
  scope?: SettingsScope | undefined;
  only?: HookName | undefined;
  all?: boolean | undefined;
}

export async function choicesFor(request: Request, environment: Environment): Promise<FileChoice[]> {
  const { detected, repair, scope = 'local', only, all = false } = request;
  const named = [...new Set([...(request.agent ?? []), ...(request.agents ?? [])])];
  if (named.length > 0 && (detected || repair))
    throw new UserError(`--${repair ? 'repair' : 'detected'} finds the agents itself, so name none`);
  if (repair) return repairs(environment);
  const agents = detected ? await detectedAgents(environment) : named.length > 0 ? named : [DEFAULT_AGENT];
  return agents.map((agent) => ({ agent, scope, only: only && [only], all }));
}

async function detectedAgents(environment: Environment): Promise<AgentName[]> {
  const agents = await loadAgents();
  const found = agents.filter((agent) => disk.existsSync(agent.homeFolder(environment)));
  if (found.length > 0) return found.map(({ name }) => name);
  const folders = agents.map((agent) => agent.homeFolder(environment)).join(', ');
  throw new UserError(`No agent was found, since none of these exists: ${folders}`, 'Name one with --agent.');
}

async function repairs(environment: Environment): Promise<FileChoice[]> {
  const checks = await checkHooks(await readAgentSetups(environment), environment);
  const byFile = groupBy(
    checks.flatMap(({ repair }) => repair ?? []),
    ({ agent, scope }) => `${agent} ${scope}`,
  );
  return Array.from(byFile.values(), (group) => {
    const [{ agent, scope }] = group;
    return { agent, scope, only: group.flatMap(({ hooks }) => hooks), all: false };
  });
}
