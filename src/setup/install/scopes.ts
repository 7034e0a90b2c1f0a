import { join } from 'node:path';
import { agentFolder, type Environment } from '../../host/environment.ts';

export const SETTINGS_SCOPES = ['local', 'project', 'user'] as const;
export type SettingsScope = (typeof SETTINGS_SCOPES)[number];

export function settingsPath(scope: SettingsScope, environment: Environment): string {
  if (scope === 'user') return join(agentFolder(environment), 'settings.json');
  return join(environment.cwd, '.claude', scope === 'local' ? 'settings.local.json' : 'settings.json');
}
