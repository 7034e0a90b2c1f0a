import { configPath, loadConfig } from '../../config/load.ts';
import { gitVersion } from '../../git/repository.ts';
import { CATALOGUE } from '../../guard/catalogue.ts';
import { driveSource } from '../../host/drive-source.ts';
import type { Environment } from '../../host/environment.ts';
import { causeOf } from '../../host/errors.ts';
import { diskReader } from '../../host/file-system.ts';
import { createGit } from '../../host/git.ts';
import { readAgentSetups } from './agent-setup.ts';
import type { Check } from './check.ts';
import { checkHooks } from './installed-hooks.ts';
import { checkEnvironment, checkSettings, checkStartupFiles } from './suppressors.ts';
import { checkSwitches } from './switches.ts';

/** The first with `git worktree list -z`. */
const OLDEST_GIT = { major: 2, minor: 36 };

/** Every check, in the order to show them. One that fails stops no other. */
export async function runChecks(environment: Environment): Promise<Check[]> {
  const setups = await readAgentSetups(environment);
  return [
    ...(await checkGit(environment).catch(asProblem('git'))),
    ...(await checkConfig(environment).catch(asProblem('config'))),
    ...checkEnvironment(environment),
    ...(await checkStartupFiles(environment, setups).catch(asProblem('startup-files'))),
    ...checkSettings(setups),
    ...setups.filter(({ isPresent }) => isPresent).flatMap((setup) => checkSwitches(setup, environment)),
    ...(await checkHooks(setups, environment).catch(asProblem('agents'))),
  ];
}

function asProblem(topic: Check['topic']): (error: unknown) => Check[] {
  return (error) => [{ topic, status: 'problem', message: causeOf(error) }];
}

async function checkGit({ env }: Environment): Promise<Check[]> {
  const version = await gitVersion(createGit(env));
  const [major = 0, minor = 0] = version.match(/\d+/g)?.map(Number) ?? [];
  if (major > OLDEST_GIT.major || (major === OLDEST_GIT.major && minor >= OLDEST_GIT.minor))
    return [{ topic: 'git', status: 'ok', message: version }];
  throw new Error(`${version} is too old: ${OLDEST_GIT.major}.${OLDEST_GIT.minor} or later is needed`);
}

async function checkConfig(environment: Environment): Promise<Check[]> {
  const topic = 'config';
  const { files, leftOut, projectFault } = await loadConfig(environment, diskReader, CATALOGUE);
  const source = driveSource(environment, diskReader);
  if (source?.candidates.length === 0) throw new Error(`No drives found in ${source.mountRoot}`);
  const found =
    files.length === 0
      ? `Using the defaults: there is no ${configPath(environment)}`
      : `${files.join(' and ')} ${files.length > 1 ? 'are' : 'is'} valid`;
  return [
    { topic, status: 'ok', message: source ? found : `${found}. This is not Windows, so only policy rules apply` },
    ...leftOut.map((message): Check => ({ topic, status: 'warning', message })),
    ...(projectFault ? asProblem(topic)(projectFault) : []),
  ];
}
