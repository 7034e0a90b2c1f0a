import type { Environment } from '../../host/environment.ts';
import { causeOf } from '../../host/errors.ts';
import type { Check } from './text.ts';
import { counted } from '../../report/format.ts';
import { SETTINGS_SCOPES, type SettingsScope, settingsPath } from '../install/scopes.ts';
import { readSettings, type SettingsFile } from '../install/settings.ts';
import { isObject } from '../../host/json.ts';
import { orOk, suppressorChecks } from './suppressors.ts';

export interface ScopedSettings extends SettingsFile {
  scope: SettingsScope;
}

const topic = 'agent-settings';

/** The settings files that exist and can be read, the one that overrides the others first, and what is wrong in any. */
export function readAgentSettings(environment: Environment): { files: ScopedSettings[]; checks: Check[] } {
  const files: ScopedSettings[] = [];
  const found: Check[] = [];
  // In the home folder, the project's file is the user's.
  const scopes = new Map(SETTINGS_SCOPES.map((scope) => [settingsPath(scope, environment), scope]));
  for (const [path, scope] of scopes) {
    try {
      const file = readSettings(path);
      if (file.bytes) files.push({ ...file, scope });
      found.push(...suppressorChecks(topic, (name) => variableIn(file, name), `under "env" in ${path}`));
    } catch (error) {
      found.push({ topic, status: 'problem', message: causeOf(error) });
    }
  }

  const decider = files.find(({ settings }) => 'disableAllHooks' in settings);
  if (decider?.settings.disableAllHooks === true) {
    const message = `"disableAllHooks" is true in ${decider.path}, so no hook runs`;
    found.push({ topic, status: 'problem', message, fix: 'Remove that setting.' });
  }
  return {
    files,
    checks: orOk(found, topic, `Read ${counted(files.length, 'settings file')}; nothing turns conversion off`),
  };
}

/** What the file's `env` gives a variable. Windows ignores the case of its name. */
export function variableIn({ settings: { env } }: SettingsFile, name: string): unknown {
  return isObject(env) ? Object.entries(env).find(([key]) => key.toUpperCase() === name)?.[1] : undefined;
}
