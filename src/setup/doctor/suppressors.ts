// The three places where a variable that turns off path conversion may be set.
import { counted } from '../../collections/wording.ts';
import { readStartupFiles, suppressorsAmong } from '../../guard/startup-files.ts';
import type { Environment } from '../../host/environment.ts';
import { ARG_CONV_EXCL, NO_PATHCONV } from '../../shell/variables.ts';
import { type AgentSetup, variablesOf } from './agent-setup.ts';
import { type Check, orOk } from './check.ts';

export function checkEnvironment({ env }: Environment): Check[] {
  const found = suppressorsAmong((name) => env[name]).map((name) => isSet('environment', name, 'in the environment'));
  return orOk(found, 'environment', `Neither ${NO_PATHCONV} nor ${ARG_CONV_EXCL} is set`);
}

export async function checkStartupFiles(environment: Environment, setups: AgentSetup[]): Promise<Check[]> {
  const topic = 'startup-files';
  // An agent's settings can name a file too, through a variable that they set.
  const named = setups.flatMap(({ agent, files }) =>
    [environment.env, ...files.map(variablesOf)].flatMap((env) => [
      ...(env.BASH_ENV ? [env.BASH_ENV] : []),
      ...(agent.sourcedFiles?.({ ...environment, env }) ?? []).map(({ path }) => path),
    ]),
  );
  const { count, exports, unreadable } = await readStartupFiles(environment, named);
  const found = [
    ...exports.map(({ file, name, line }) => isSet(topic, name, `by ${file}${line ? `, line ${line}` : ''}`)),
    ...unreadable.map(
      ({ file, reason }): Check => ({ topic, status: 'problem', message: `Cannot read ${file}: ${reason}` }),
    ),
  ];
  return orOk(found, topic, `Read ${counted(count, 'shell start-up file')}; nothing turns conversion off`);
}

export function checkSettings(setups: AgentSetup[]): Check[] {
  const topic = 'agent-settings';
  const found = setups.flatMap(({ agent, files, unreadable }) => [
    ...files.flatMap((file) =>
      suppressorsAmong((name) => variablesOf(file)[name]).map((name) => ({
        ...isSet(topic, name, `under "env" in ${file.path}`),
        agent: agent.name,
      })),
    ),
    ...Array.from(unreadable.values(), (message): Check => ({ topic, status: 'problem', agent: agent.name, message })),
  ]);
  const count = setups.flatMap(({ files }) => files).length;
  return orOk(found, topic, `Read ${counted(count, 'settings file')}; nothing turns conversion off`);
}

function isSet(topic: Check['topic'], name: string, where: string): Check {
  return {
    topic,
    status: 'problem',
    message: `${name} is set ${where}, so Git Bash may hand /d/x to a Windows program unconverted`,
    fix: `Remove it, and put ${NO_PATHCONV}=1 before only the commands that need it.`,
  };
}
