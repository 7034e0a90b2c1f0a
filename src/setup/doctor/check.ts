import type { HookName } from '../../agents/agent.ts';
import type { SettingsScope } from '../../agents/agent-settings.ts';
import type { AgentName } from '../../agents/index.ts';

export interface Check {
  topic: 'git' | 'config' | 'environment' | 'startup-files' | 'agent-settings' | 'agents' | HookName;
  /** Only a problem fails `doctor`. */
  status: 'ok' | 'warning' | 'problem';
  message: string;
  fix?: string | undefined;
  agent?: AgentName | undefined;
  /** What `install --repair` does about it. */
  repair?: Repair | undefined;
}

/** Hooks to be written anew. */
export interface Repair {
  agent: AgentName;
  scope: SettingsScope;
  hooks: HookName[];
}

export const REPAIR_COMMAND = 'drive-litter install --repair --apply';

/** What was found or, if nothing was, one check that says so. */
export function orOk(found: Check[], topic: Check['topic'], message: string): Check[] {
  return found.length > 0 ? found : [{ topic, status: 'ok', message }];
}
