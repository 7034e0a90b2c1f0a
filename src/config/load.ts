import { join, resolve } from 'node:path';
import type { Config } from './vocabulary.ts';
import { type Environment, homeFolder } from '../host/environment.ts';
import { causeOf, UserError } from '../host/errors.ts';
import { type FileReader, unlessMissing } from '../host/file-system.ts';

export const DEFAULT_CONFIG: Config = { ignore: [], rules: {}, allow: [] };

const MAX_CONFIG_BYTES = 1024 * 1024;

export function configPath(environment: Environment): string {
  const { env, cwd, platform } = environment;
  if (env.DRIVE_LITTER_CONFIG) return resolve(cwd, env.DRIVE_LITTER_CONFIG);
  const configFolder = platform === 'win32' ? env.APPDATA : env.XDG_CONFIG_HOME;
  return join(configFolder || join(homeFolder(environment), '.config'), 'drive-litter', 'config.json');
}

/** The defaults when there is no file; a UserError that names the cause when there is a bad one. */
export async function loadConfig(environment: Environment, files: FileReader): Promise<Config> {
  const path = configPath(environment);
  try {
    const stats = unlessMissing(() => files.statSync(path, { throwIfNoEntry: false }));
    if (!stats) return DEFAULT_CONFIG;
    if (stats.isDirectory() || stats.isFIFO()) throw new Error('it is not a file');
    if (stats.size > MAX_CONFIG_BYTES) throw new Error('it is larger than 1 MiB');
    // Loaded late: most hook calls have no config file, and should not pay for its parser.
    const { parseConfig } = await import('./schema.ts');
    return parseConfig(files.readFileSync(path));
  } catch (error) {
    throw new UserError(`Cannot use the config file ${path}: ${causeOf(error)}`);
  }
}
