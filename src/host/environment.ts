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

/** Where an administrator keeps a program's settings: below the folder that a variable of Windows names, or else in /etc. */
export function systemFolder(
  { env }: Environment,
  variable: 'ProgramData' | 'ProgramFiles',
  names: { windows: string; etc: string },
): string {
  const folder = env[variable];
  return folder ? `${folder}/${names.windows}` : `/etc/${names.etc}`;
}
