import { type AgentSettings, SETTINGS_SCOPES, type SettingsScope } from '../../agents/agent-settings.ts';
import { loadAgents, type NamedAgent } from '../../agents/index.ts';
import type { Environment } from '../../host/environment.ts';
import { causeOf } from '../../host/errors.ts';
import { disk } from '../../host/disk.ts';
import { readSettingsFile, type SettingsFile } from '../settings-file.ts';
import type { Check } from './check.ts';

export interface ScopedFile extends SettingsFile {
  scope: SettingsScope;
}

/** What this machine and this project hold for one agent. */
export interface AgentSetup {
  agent: NamedAgent;
  settings: AgentSettings;
  /** It has a folder in the user's home, or a settings file in the project. */
  isPresent: boolean;
  /** Those that exist and can be read, the one that overrides the others first. */
  files: ScopedFile[];
  /** Files that cannot be read, and hooks that are switched off. */
  checks: Check[];
}

export async function readAgentSetups(environment: Environment): Promise<AgentSetup[]> {
  return Promise.all((await loadAgents()).map((agent) => readAgentSetup(agent, environment)));
}

async function readAgentSetup(agent: NamedAgent, environment: Environment): Promise<AgentSetup> {
  const settings = await agent.loadSettings();
  const files: ScopedFile[] = [];
  const checks: Check[] = [];
  const problem = { topic: 'agent-settings', status: 'problem', agent: agent.name } as const;
  // One file can serve two scopes: in the home folder, the project's is the user's.
  const scopes = new Map(SETTINGS_SCOPES.map((scope) => [settings.pathOf(scope, environment), scope]));
  for (const [path, scope] of scopes) {
    try {
      const file = readSettingsFile(settings, path);
      if (file.bytes) files.push({ ...file, scope });
    } catch (error) {
      checks.push({ ...problem, message: causeOf(error) });
    }
  }

  const decider = files.find(({ hookSwitch }) => hookSwitch);
  if (decider?.hookSwitch?.isOff) {
    const message = `${decider.hookSwitch.setting} in ${decider.path}, so no hook runs`;
    checks.push({ ...problem, message, fix: 'Remove that setting.' });
  }
  const isPresent = files.length > 0 || disk.existsSync(agent.homeFolder(environment));
  return { agent, settings, isPresent, files, checks };
}
