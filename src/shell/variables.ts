import type { Variable, Variables } from './model.ts';

export const NO_PATHCONV = 'MSYS_NO_PATHCONV';
export const ARG_CONV_EXCL = 'MSYS2_ARG_CONV_EXCL';

/** The two variables that stop Git Bash from converting arguments. */
export const SUPPRESSORS: readonly string[] = [NO_PATHCONV, ARG_CONV_EXCL];

/** Every command carries its environment, so the model keeps only these few. */
export const WATCHED_VARIABLES: ReadonlySet<string> = new Set([
  ...SUPPRESSORS,
  'HUSKY',
  'LEFTHOOK',
  'GIT_CONFIG_PARAMETERS',
  'GIT_CONFIG_KEY_0',
  'GIT_CONFIG_KEY_1',
  'GIT_CONFIG_KEY_2',
]);

/** A copy with one variable set, or removed if undefined. Names are case-sensitive: upper-case a Windows shell's first. */
export function withVariable(env: Variables, name: string, variable: Variable | undefined): Variables {
  if (!WATCHED_VARIABLES.has(name)) return env;
  const copy = new Map(env);
  if (variable) copy.set(name, variable);
  else copy.delete(name);
  return copy;
}

export function inheritedVariables(env: NodeJS.ProcessEnv): Variables {
  const variables = new Map<string, Variable>();
  for (const name of WATCHED_VARIABLES) {
    const value = env[name];
    if (value !== undefined) variables.set(name, { value, scope: 'inherited' });
  }
  return variables;
}
