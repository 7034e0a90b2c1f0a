import { join, resolve } from 'node:path';
import { checkoutTopOf } from '../host/dot-git.ts';
import { type Environment, homeFolder } from '../host/environment.ts';
import { causeOf, UserError } from '../host/errors.ts';
import { entryAt, type FileReader, unlessMissing } from '../host/file-system.ts';
import type { ConfigLimits } from './schema.ts';
import type { Config, RuleLevel } from './vocabulary.ts';

export const DEFAULT_CONFIG: Config = { ignore: [], disposable: [], rules: {}, allow: [] };

const PROJECT_FILE = '.drive-litter.json';
const MAX_CONFIG_BYTES = 1024 * 1024;

export interface ConfigEnvironment extends Environment {
  /** What `--config` names. */
  configFile?: string | undefined;
  /** A host path in the repository whose file counts, if that is not the current folder. */
  projectFolder?: string | undefined;
}

/** Each rule's default level, by its name. */
export type RuleDefaults = Readonly<Record<string, { level: RuleLevel }>>;

export interface LoadedConfig extends Config {
  /** The files that were used. */
  files: string[];
  /** A sentence for each setting in the project's file that would have loosened the user's protection. */
  leftOut: string[];
  /** Why the project's file was not used. It is not thrown, so that a cloned repository cannot disable a hook. */
  projectFault?: UserError;
}

export function configPath(environment: Environment): string {
  const { env, cwd, platform } = environment;
  if (env.DRIVE_LITTER_CONFIG) return resolve(cwd, env.DRIVE_LITTER_CONFIG);
  const configFolder = platform === 'win32' ? env.APPDATA : env.XDG_CONFIG_HOME;
  return join(configFolder || join(homeFolder(environment), '.config'), 'drive-litter', 'config.json');
}

/**
 * The user's file, then the one that `--config` names, then as much of the project's as is safe. A fault in either of
 * the first two is a UserError. Without `rules`, the names and levels of rules are not weighed.
 */
export async function loadConfig(
  environment: ConfigEnvironment,
  files: FileReader,
  rules?: RuleDefaults,
): Promise<LoadedConfig> {
  const { cwd, configFile, projectFolder = cwd } = environment;
  const ruleNames = rules && Object.keys(rules);
  const ownPath = configPath(environment);
  const own = await readConfig(files, ownPath, { ruleNames });
  let config: LoadedConfig = { ...(own ?? DEFAULT_CONFIG), files: own ? [ownPath] : [], leftOut: [] };

  const namedPath = configFile === undefined ? undefined : resolve(cwd, configFile);
  if (namedPath) {
    const named = await readConfig(files, namedPath, { ruleNames, allowsRelative: true });
    if (!named) throw new UserError(`The config file ${namedPath} does not exist`);
    config = (await import('./merge.ts')).withTrustedFile(config, named, namedPath);
  }

  try {
    const path = projectFileAbove(files, projectFolder);
    const project = path && path !== namedPath && (await readConfig(files, path, { ruleNames, allowsRelative: true }));
    if (!project) return config;
    return (await import('./merge.ts')).withProjectFile(config, project, path, { environment, files, rules });
  } catch (error) {
    const projectFault = new UserError(causeOf(error));
    return { ...config, projectFault };
  }
}

/** A repository whose root cannot be made out has no file of its own. */
function projectFileAbove(files: FileReader, folder: string): string | undefined {
  let path: string | undefined;
  try {
    const root = checkoutTopOf(files, folder);
    path = root && join(root, PROJECT_FILE);
  } catch {
    return undefined;
  }
  // Merely opening a link to a network path would send credentials.
  if (path && entryAt(files, path)?.isSymbolicLink()) throw unusable(path, 'it is a link');
  return path;
}

async function readConfig(files: FileReader, path: string, limits: ConfigLimits): Promise<Config | undefined> {
  try {
    const stats = unlessMissing(() => files.statSync(path, { throwIfNoEntry: false }));
    if (!stats) return undefined;
    if (stats.isDirectory() || stats.isFIFO()) throw new Error('it is not a file');
    if (stats.size > MAX_CONFIG_BYTES) throw new Error('it is larger than 1 MiB');
    // Loaded late: most hook calls have no config file, and should not pay for its parser.
    const { parseConfig } = await import('./schema.ts');
    return parseConfig(files.readFileSync(path), limits);
  } catch (error) {
    throw unusable(path, causeOf(error));
  }
}

function unusable(path: string, cause: string): UserError {
  return new UserError(`Cannot use the config file ${path}: ${cause}`);
}
