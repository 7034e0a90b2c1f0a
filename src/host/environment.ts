import { homedir } from 'node:os';

/** What a command learns from the process it runs in. */
export interface Environment {
  env: NodeJS.ProcessEnv;
  cwd: string;
  platform: NodeJS.Platform;
}

export function homeFolder({ env, platform }: Pick<Environment, 'env' | 'platform'>): string {
  return (platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();
}

/** The temp-sink names that the user keeps on purpose, in lower case. */
export function ignoredSinks(env: NodeJS.ProcessEnv): Set<string> {
  return new Set(env.DRIVE_ROOT_LITTER_IGNORE_SINKS?.toLowerCase().match(/[^\s,]+/g));
}
