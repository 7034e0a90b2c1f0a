import { type AgentSettings, SETTINGS_SCOPES, type SettingsScope } from '../../agents/agent-settings.ts';
import { loadAgents, type NamedAgent } from '../../agents/index.ts';
import type { Environment } from '../../host/environment.ts';
import { causeOf } from '../../host/errors.ts';
import { disk } from '../../host/disk.ts';
import { readSettingsFile, type SettingsFile } from '../settings-file.ts';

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
  /** Why each of the others that exist cannot be read, by its path. */
  unreadable: Map<string, string>;
}

export async function readAgentSetups(environment: Environment): Promise<AgentSetup[]> {
  return Promise.all((await loadAgents()).map((agent) => readAgentSetup(agent, environment)));
}

async function readAgentSetup(agent: NamedAgent, environment: Environment): Promise<AgentSetup> {
  const settings = await agent.loadSettings();
  const files: ScopedFile[] = [];
  const unreadable = new Map<string, string>();
  // One file can serve two scopes: in the home folder, the project's is the user's.
  const scopes = new Map(SETTINGS_SCOPES.map((scope) => [settings.pathOf(scope, environment), scope]));
  for (const [path, scope] of scopes) {
    try {
      const file = readSettingsFile(settings, path);
      if (file.bytes) files.push({ ...file, scope });
    } catch (error) {
      unreadable.set(path, causeOf(error));
    }
  }
  const isPresent = files.length > 0 || disk.existsSync(agent.homeFolder(environment));
  return { agent, settings, isPresent, files, unreadable };
}

/** Windows ignores the case of a variable's name. */
export function variablesOf({ variables = {} }: ScopedFile): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(variables).map(([name, value]) => [name.toUpperCase(), String(value)]));
}
