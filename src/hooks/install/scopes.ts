import { join, resolve } from 'node:path';
import { type Environment, homeFolder } from '../../host/environment.ts';

export const SETTINGS_SCOPES = ['local', 'project', 'user'] as const;
export type SettingsScope = (typeof SETTINGS_SCOPES)[number];

export function settingsPath(scope: SettingsScope, environment: Environment): string {
  const { env, cwd } = environment;
  if (scope === 'user')
    return resolve(cwd, env.CLAUDE_CONFIG_DIR || join(homeFolder(environment), '.claude'), 'settings.json');
  return join(cwd, '.claude', scope === 'local' ? 'settings.local.json' : 'settings.json');
}
