import type { Environment } from '../host/environment.ts';
import { causeOf, UserError } from '../host/errors.ts';
import { readTextFile } from '../host/text-file.ts';
import { WATCHED_VARIABLES } from '../shell/variables.ts';
import { shellPathOnHost } from './shell-path.ts';

/** Most of these files only extend PATH, and are not worth loading a parser for. */
const MAY_MATTER = new RegExp(`${[...WATCHED_VARIABLES].join('|')}|(?:^|[\\s;&|])(?:source|eval|\\.)\\s`);

/** The environment of a Bash call: Claude Code sources the file that CLAUDE_ENV_FILE names before each one. */
export async function afterEnvFile(environment: Environment): Promise<Environment> {
  const path = environment.env.CLAUDE_ENV_FILE ?? '';
  try {
    const { text } = readTextFile(shellPathOnHost(path, environment));
    if (!MAY_MATTER.test(text)) return environment;
    const variables = (await import('./startup-script.ts')).variablesAfter('bash', text, environment);
    const watched = [...WATCHED_VARIABLES].map((name) => [name, variables.get(name)?.value] as const);
    return { ...environment, env: { ...environment.env, ...Object.fromEntries(watched) } };
  } catch (error) {
    throw new UserError(`Cannot read CLAUDE_ENV_FILE, ${path}: ${causeOf(error)}`);
  }
}
