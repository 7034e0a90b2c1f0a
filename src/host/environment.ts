/** What a command learns from the process it runs in. */
export interface Environment {
  env: NodeJS.ProcessEnv;
  cwd: string;
  platform: NodeJS.Platform;
}

export function homeFolder({ env, platform }: Pick<Environment, 'env' | 'platform'>): string {
  // Loaded late: every hook call comes through here.
  return (platform === 'win32' ? env.USERPROFILE : env.HOME) || process.getBuiltinModule('node:os').homedir();
}
