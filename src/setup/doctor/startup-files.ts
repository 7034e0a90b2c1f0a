import { basename, dirname, join } from 'node:path';
import { type Environment, homeFolder } from '../../host/environment.ts';
import { causeOf } from '../../host/errors.ts';
import { diskReader, namesIn } from '../../host/file-system.ts';
import { readTextFile } from '../../host/text-file.ts';
import type { Check } from './text.ts';
import { counted } from '../../report/format.ts';
import { shellPathOnHost } from '../../hooks/shell-path.ts';
import { variablesAfter } from '../../hooks/startup-script.ts';
import { type ScopedSettings, variableIn } from './agent-settings.ts';
import { orOk, suppressorChecks } from './suppressors.ts';

const BASH_FILES = [
  '.bashrc',
  '.bash_profile',
  '.bash_login',
  '.profile',
  '.zshenv',
  '.zprofile',
  '.zshrc',
  '.config/git/git-prompt.sh',
];
const POWERSHELL_FOLDERS = ['Documents/PowerShell', 'Documents/WindowsPowerShell', '.config/powershell'];
const POWERSHELL_FILES = ['profile.ps1', 'Microsoft.PowerShell_profile.ps1', 'Microsoft.VSCode_profile.ps1'];
const FILE_VARIABLES = ['BASH_ENV', 'CLAUDE_ENV_FILE'];

const topic = 'startup-files';

/** Reads each as its shell would, along with the files that it sources. None is run. */
export function checkStartupFiles(environment: Environment, settings: ScopedSettings[]): Check[] {
  const home = homeFolder(environment);
  // Without the rest of the environment, so that what is inherited is not blamed on every file.
  const bare = { ...environment, cwd: home, env: { HOME: environment.env.HOME, USERPROFILE: home } };
  let read = 0;
  const found = startupFiles(environment, settings).flatMap((path): Check[] => {
    try {
      const { bytes, text } = readTextFile(path);
      if (!bytes) return [];
      const variables = variablesAfter(path.endsWith('.ps1') ? 'powershell' : 'bash', text, bare);
      read++;
      return suppressorChecks(topic, (name) => variables.get(name)?.value, `by ${path}`);
    } catch (error) {
      return [{ topic, status: 'problem', message: `Cannot read ${path}: ${causeOf(error)}` }];
    }
  });
  return orOk(found, topic, `Read ${counted(read, 'shell start-up file')}; nothing turns conversion off`);
}

function startupFiles(environment: Environment, settings: ScopedSettings[]): string[] {
  const { env } = environment;
  const within = (folders: (string | undefined)[], names: string[]): string[] =>
    folders.flatMap((folder) => (folder ? names.map((name) => join(shellPathOnHost(folder, environment), name)) : []));
  const home = homeFolder(environment);
  const named = FILE_VARIABLES.flatMap((name) => [env[name], ...settings.map((file) => variableIn(file, name))]);
  const paths = [
    ...within([env.HOME, home], BASH_FILES),
    ...gitBashFiles(environment),
    ...within(within([home, env.OneDrive], POWERSHELL_FOLDERS), POWERSHELL_FILES),
    ...named.filter((path) => typeof path === 'string' && path !== ''),
  ] as string[];
  return [...new Set(paths.map((path) => shellPathOnHost(path, environment)))];
}

/** Git Bash's own. Its launchers set EXEPATH to the install folder, or to the `bin` inside it. */
function gitBashFiles({ env: { EXEPATH, ProgramFiles } }: Environment): string[] {
  const root = EXEPATH
    ? basename(EXEPATH) === 'bin'
      ? dirname(EXEPATH)
      : EXEPATH
    : ProgramFiles && join(ProgramFiles, 'Git');
  if (!root) return [];
  const scripts = namesIn(diskReader, join(root, 'etc', 'profile.d')).filter((name) => name.endsWith('.sh'));
  return ['profile', 'bash.bashrc', ...scripts.map((name) => join('profile.d', name))].map((name) =>
    join(root, 'etc', name),
  );
}
