import type { Check } from './text.ts';
import { ARG_CONV_EXCL, NO_PATHCONV } from '../../shell/variables.ts';

/** `where` completes "NAME is set…". MSYS_NO_PATHCONV counts with any value, even an empty one. */
export function suppressorChecks(topic: Check['topic'], valueOf: (name: string) => unknown, where: string): Check[] {
  const names = [valueOf(NO_PATHCONV) !== undefined && NO_PATHCONV, Boolean(valueOf(ARG_CONV_EXCL)) && ARG_CONV_EXCL];
  return names
    .filter((name) => name !== false)
    .map((name) => ({
      topic,
      status: 'problem',
      message: `${name} is set ${where}, so Git Bash may hand /d/x to a Windows program unconverted`,
      fix: `Remove it, and put ${NO_PATHCONV}=1 before only the commands that need it.`,
    }));
}

export function checkEnvironment(env: NodeJS.ProcessEnv): Check[] {
  const found = suppressorChecks('environment', (name) => env[name], 'in the environment');
  return orOk(found, 'environment', `Neither ${NO_PATHCONV} nor ${ARG_CONV_EXCL} is set`);
}

export function orOk(found: Check[], topic: Check['topic'], message: string): Check[] {
  return found.length > 0 ? found : [{ topic, status: 'ok', message }];
}
