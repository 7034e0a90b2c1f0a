import { posixDrivePrefix } from '../paths/phantom.ts';
import { readDrivePath } from '../paths/spellings.ts';
import type { WindowsPath } from '../paths/windows-path.ts';
import type { Variable, Variables } from './model.ts';

export const NO_PATHCONV = 'MSYS_NO_PATHCONV';
export const ARG_CONV_EXCL = 'MSYS2_ARG_CONV_EXCL';

/** The two variables that stop Git Bash from converting arguments. */
export const SUPPRESSORS: readonly string[] = [NO_PATHCONV, ARG_CONV_EXCL];

/** Where a user may export one for every Git Bash, relative to the home folder. */
export const BASH_START_FILES = [
  '.bashrc',
  '.bash_profile',
  '.bash_login',
  '.profile',
  '.zshenv',
  '.zprofile',
  '.zshrc',
  '.config/git/git-prompt.sh',
];

/** Every command carries its environment, so the model keeps only these, and a few that hold a path such as `/d/x`. */
export const WATCHED_VARIABLES: ReadonlySet<string> = new Set([
  ...SUPPRESSORS,
  'HUSKY',
  'LEFTHOOK',
  'GIT_CONFIG_PARAMETERS',
  'GIT_CONFIG_KEY_0',
  'GIT_CONFIG_KEY_1',
  'GIT_CONFIG_KEY_2',
]);

/** Kept only once a script has set them, so that a child shell sees the change. */
export const HOME_VARIABLES: readonly string[] = ['HOME', 'USERPROFILE'];

const MOST_VARIABLES = 16;

/** The runtime converts these whatever is suppressed, or they are Bash's own. */
const ALWAYS_CONVERTED = /^(?:PATH|HOME|TMP|TEMP|TMPDIR|PWD|OLDPWD)$/;

/** A copy with one variable set, or removed if undefined. Names are case-sensitive: upper-case a Windows shell's first. */
export function withVariable(env: Variables, name: string, variable: Variable | undefined): Variables {
  const holdsPath = variable && posixDrivePrefix(variable.value.slice(0, 16)) && !ALWAYS_CONVERTED.test(name);
  const isKept =
    variable &&
    (WATCHED_VARIABLES.has(name) || HOME_VARIABLES.includes(name) || (holdsPath && env.size < MOST_VARIABLES));
  if (!isKept && !env.has(name)) return env;
  const copy = new Map(env);
  if (isKept) copy.set(name, variable);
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

/** The variables that are kept because each holds a path such as `/d/x`. */
export function pathVariables(env: Variables): [string, Variable][] {
  return [...env].filter(([name]) => !WATCHED_VARIABLES.has(name) && !HOME_VARIABLES.includes(name));
}

export function homeIn({ HOME = '', USERPROFILE = '' }: NodeJS.ProcessEnv): WindowsPath | undefined {
  return (readDrivePath(HOME) ?? readDrivePath(USERPROFILE))?.path;
}
