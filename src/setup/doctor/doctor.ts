import { dirname } from 'node:path';
import { configPath, loadConfig } from '../../config/load.ts';
import { CATALOGUE } from '../../guard/catalogue.ts';
import { driveSource } from '../../host/drive-source.ts';
import type { Environment } from '../../host/environment.ts';
import { causeOf } from '../../host/errors.ts';
import { diskReader } from '../../host/file-system.ts';
import { createGit } from '../../host/git.ts';
import type { Check } from './text.ts';
import { HOOK_NAMES } from '../install/hook-names.ts';
import { readAgentSettings } from './agent-settings.ts';
import { checkHook } from './installed-hooks.ts';
import { checkStartupFiles } from './startup-files.ts';
import { checkEnvironment } from './suppressors.ts';

/** The first with `git worktree list -z`. */
const OLDEST_GIT = { major: 2, minor: 36 };

/** Every check, in the order to show them. One that fails stops no other. */
export async function runChecks(environment: Environment): Promise<Check[]> {
  const { files, checks: settingsChecks } = readAgentSettings(environment);
  return [
    await orProblem('git', () => checkGit(environment)),
    await orProblem('config', () => checkConfig(environment)),
    ...checkEnvironment(environment.env),
    ...(await checkStartupFiles(environment, files)),
    ...settingsChecks,
    ...HOOK_NAMES.flatMap((hook) => checkHook(hook, files, environment)),
  ];
}

async function orProblem(topic: Check['topic'], check: () => Promise<string>): Promise<Check> {
  try {
    return { topic, status: 'ok', message: await check() };
  } catch (error) {
    return { topic, status: 'problem', message: causeOf(error) };
  }
}

async function checkGit({ env }: Environment): Promise<string> {
  const version = (await createGit(env)(['version'], { cwd: dirname(process.execPath) })).trim();
  const [major = 0, minor = 0] = version.match(/\d+/g)?.map(Number) ?? [];
  if (major > OLDEST_GIT.major || (major === OLDEST_GIT.major && minor >= OLDEST_GIT.minor)) return version;
  throw new Error(`${version} is too old: ${OLDEST_GIT.major}.${OLDEST_GIT.minor} or later is needed`);
}

async function checkConfig(environment: Environment): Promise<string> {
  const config = await loadConfig(environment, diskReader, CATALOGUE);
  const source = driveSource(environment, diskReader);
  if (source?.candidates.length === 0) throw new Error(`No drives found in ${source.mountRoot}`);
  const path = configPath(environment);
  const found = config.files.length === 0 ? `Using the defaults: there is no ${path}` : `${path} is valid`;
  return source ? found : `${found}. This is not Windows, so only policy rules apply`;
}
