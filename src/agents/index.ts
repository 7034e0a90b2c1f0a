import type { Agent } from './agent.ts';

/** Each is loaded only when it is asked for, so that a hook call pays for one. */
const AGENTS = {
  claude: () => import('./claude/agent.ts'),
  codex: () => import('./codex/agent.ts'),
  gemini: () => import('./gemini/agent.ts'),
  copilot: () => import('./copilot/agent.ts'),
  opencode: () => import('./opencode/agent.ts'),
} satisfies Record<string, () => Promise<{ agent: Agent }>>;

export type AgentName = keyof typeof AGENTS;
export const AGENT_NAMES = Object.keys(AGENTS) as AgentName[];

/** The one meant when no `--agent` is given. */
export const DEFAULT_AGENT: AgentName = 'claude';

export interface NamedAgent extends Agent {
  name: AgentName;
}

export function isAgentName(name: string | undefined): name is AgentName {
  return AGENT_NAMES.includes(name as AgentName);
}

export async function loadAgent(name: AgentName): Promise<NamedAgent> {
  return { ...(await AGENTS[name]()).agent, name };
}

export function loadAgents(): Promise<NamedAgent[]> {
  return Promise.all(AGENT_NAMES.map(loadAgent));
}
