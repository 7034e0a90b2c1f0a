import type { Agent } from './agent.ts';
import type { AgentSettings } from './agent-settings.ts';
import type { TranscriptFormat } from './recorded-call.ts';

interface AgentFiles {
  agent(): Promise<{ agent: Agent }>;
  settings(): Promise<{ settings: AgentSettings }>;
  transcript(): Promise<{ transcripts: TranscriptFormat }>;
}

/** Each file is loaded only when it is asked for, so that a hook call pays for one. */
const AGENTS = {
  claude: {
    agent: () => import('./claude/agent.ts'),
    settings: () => import('./claude/settings.ts'),
    transcript: () => import('./claude/transcript.ts'),
  },
  codex: {
    agent: () => import('./codex/agent.ts'),
    settings: () => import('./codex/settings.ts'),
    transcript: () => import('./codex/transcript.ts'),
  },
  gemini: {
    agent: () => import('./gemini/agent.ts'),
    settings: () => import('./gemini/settings.ts'),
    transcript: () => import('./gemini/transcript.ts'),
  },
  copilot: {
    agent: () => import('./copilot/agent.ts'),
    settings: () => import('./copilot/settings.ts'),
    transcript: () => import('./copilot/transcript.ts'),
  },
  opencode: {
    agent: () => import('./opencode/agent.ts'),
    settings: () => import('./opencode/settings.ts'),
    transcript: () => import('./opencode/transcript.ts'),
  },
} satisfies Record<string, AgentFiles>;

export type AgentName = keyof typeof AGENTS;
export const AGENT_NAMES = Object.keys(AGENTS) as AgentName[];

/** The one meant when no `--agent` is given. */
export const DEFAULT_AGENT: AgentName = 'claude';

export interface NamedAgent extends Agent {
  name: AgentName;
  loadSettings(): Promise<AgentSettings>;
  loadTranscripts(): Promise<TranscriptFormat>;
}

export function isAgentName(name: string | undefined): name is AgentName {
  return AGENT_NAMES.includes(name as AgentName);
}

export async function loadAgent(name: AgentName): Promise<NamedAgent> {
  const files = AGENTS[name];
  return {
    ...(await files.agent()).agent,
    name,
    loadSettings: async () => (await files.settings()).settings,
    loadTranscripts: async () => (await files.transcript()).transcripts,
  };
}

export function loadAgents(): Promise<NamedAgent[]> {
  return Promise.all(AGENT_NAMES.map(loadAgent));
}
