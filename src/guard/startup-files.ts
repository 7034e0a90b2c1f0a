// The files that a shell sources before it runs a command, and what they export. They are parsed, never run.
import { basename, dirname, join, resolve } from 'node:path';
import { type Environment, homeFolder } from '../host/environment.ts';
import { causeOf } from '../host/errors.ts';
import { diskReader, exists, namesIn } from '../host/file-system.ts';
import { readTextFile } from '../host/text-file.ts';
import { readDrivePath } from '../paths/spellings.ts';
import type { Variables } from '../shell/model.ts';
import { ARG_CONV_EXCL, BASH_START_FILES, NO_PATHCONV, WATCHED_VARIABLES } from '../shell/variables.ts';

type StartupShell = 'bash' | 'powershell';

/** A suppressor that a start-up file, or one that it sources, leaves exported. */
export interface StartupExport {
  file: string;
  /** The first line that names it, if the file itself does. */
  line: number | undefined;
  name: string;
  value: string;
  shell: StartupShell;
}

export interface StartupFiles {
  /** How many were read. */
  count: number;
  exports: StartupExport[];
  unreadable: { file: string; reason: string }[];
}

const POWERSHELL_FOLDERS = ['Documents/PowerShell', 'Documents/WindowsPowerShell', '.config/powershell'];
const POWERSHELL_FILES = ['profile.ps1', 'Microsoft.PowerShell_profile.ps1', 'Microsoft.VSCode_profile.ps1'];

const NEXT_COMMAND = 'drive-litter-next-command';

/** Reads the user's and Git Bash's start-up files, the one that BASH_ENV names, and those in `alsoSourced`. */
export async function readStartupFiles(environment: Environment, alsoSourced: string[] = []): Promise<StartupFiles> {
  const home = homeFolder(environment);
  // Without the rest of the environment, so that what is inherited is not blamed on every file.
  const bare = { ...environment, cwd: home, env: { HOME: environment.env.HOME, USERPROFILE: home } };
  const found: StartupFiles = { count: 0, exports: [], unreadable: [] };
  for (const file of startupPaths(environment, alsoSourced)) {
    try {
      const { bytes, text } = readTextFile(file);
      if (!bytes) continue;
      const shell = file.endsWith('.ps1') ? 'powershell' : 'bash';
      const variables = await variablesAfter(shell, text, bare);
      found.count++;
      for (const name of suppressorsAmong((wanted) => variables?.get(wanted)?.value)) {
        const line = text.split('\n').findIndex((one) => !/^\s*#/.test(one) && one.toUpperCase().includes(name)) + 1;
        found.exports.push({ file, line: line || undefined, name, value: variables?.get(name)?.value ?? '', shell });
      }
    } catch (error) {
      found.unreadable.push({ file, reason: causeOf(error) });
    }
  }
  return found;
}

/** MSYS_NO_PATHCONV counts with any value, even an empty one. */
export function suppressorsAmong(valueOf: (name: string) => unknown): string[] {
  return [
    ...(valueOf(NO_PATHCONV) === undefined ? [] : [NO_PATHCONV]),
    ...(valueOf(ARG_CONV_EXCL) ? [ARG_CONV_EXCL] : []),
  ];
}

/** The environment of a Bash command that runs after `file` has been sourced. */
export async function afterSourcing(file: string, environment: Environment): Promise<Environment> {
  const variables = await variablesAfter('bash', readTextFile(pathOnHost(file, environment)).text, environment);
  if (!variables) return environment;
  const watched = [...WATCHED_VARIABLES].map((name) => [name, variables.get(name)?.value] as const);
  return { ...environment, env: { ...environment.env, ...Object.fromEntries(watched) } };
}

/**
 * The watched variables that a command would inherit once its shell has sourced `script`, or undefined if the script
 * cannot change them. An export inside a subshell, or in a function that is only defined, does not reach the command.
 */
async function variablesAfter(
  shell: StartupShell,
  script: string,
  environment: Environment,
): Promise<Variables | undefined> {
  // Most of these files only extend PATH, and are not worth loading a parser for.
  const mayMatter = new RegExp(`${[...WATCHED_VARIABLES].join('|')}|(?:^|[\\s;&|])(?:source|eval|\\.)\\s`, 'i');
  if (!mayMatter.test(script)) return undefined;
  const { analyse } = await import('./analysis.ts');
  const { localContext } = await import('./local-context.ts');
  const { DEFAULT_CONFIG } = await import('../config/load.ts');

  // The reader knows `~` only when it lies on a drive, and these scripts source their neighbours through it.
  const home = (environment.env.HOME || homeFolder(environment)).replaceAll("'", "'\\''");
  const command = `${shell === 'bash' ? `HOME='${home}'\n` : ''}${script}\n\n${NEXT_COMMAND}\n`;
  const { commands, exports, budgetExhausted } = analyse({ shell, command }, localContext(environment, DEFAULT_CONFIG));
  if (budgetExhausted) throw new Error('it is too long or too deeply nested to read');
  const next = commands.findLast(({ program }) => program === NEXT_COMMAND);
  // After a syntax error the end is never reached, but what was exported before it stands.
  return next?.env ?? new Map(exports.map(({ name, variable }) => [name, variable]));
}

function startupPaths(environment: Environment, alsoSourced: string[]): Set<string> {
  const { env } = environment;
  const within = (folders: (string | undefined)[], names: string[]): string[] =>
    folders.flatMap((folder) => (folder ? names.map((name) => join(pathOnHost(folder, environment), name)) : []));
  const home = homeFolder(environment);
  return new Set([
    ...within([...new Set([env.HOME, home])], BASH_START_FILES),
    ...gitBashFiles(environment),
    ...within(within([home, env.OneDrive ?? env.ONEDRIVE], POWERSHELL_FOLDERS), POWERSHELL_FILES),
    ...[env.BASH_ENV, ...alsoSourced].flatMap((path) => (path ? pathOnHost(path, environment) : [])),
  ]);
}

/** Git Bash's own. Its launchers set EXEPATH to the install folder, or to the `bin` inside it. */
function gitBashFiles({ env: { EXEPATH, PROGRAMFILES, ProgramFiles = PROGRAMFILES } }: Environment): string[] {
  const launcherFolder = EXEPATH && (basename(EXEPATH) === 'bin' ? dirname(EXEPATH) : EXEPATH);
  const root = launcherFolder || (ProgramFiles && join(ProgramFiles, 'Git'));
  if (!root || !exists(diskReader, root)) return [];
  const etc = join(root, 'etc');
  const scripts = namesIn(diskReader, join(etc, 'profile.d')).filter((name) => name.endsWith('.sh'));
  return [join(etc, 'profile'), join(etc, 'bash.bashrc'), ...scripts.map((name) => join(etc, 'profile.d', name))];
}

/** On Windows, a variable such as BASH_ENV may hold Git Bash's spelling. */
function pathOnHost(path: string, { cwd, platform }: Environment): string {
  return resolve(cwd, (platform === 'win32' && readDrivePath(path)?.path) || path);
}
