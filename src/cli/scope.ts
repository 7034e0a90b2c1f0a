// The options that say where to look, shared by every command that starts from a scan.
import { type ConfigEnvironment, type LoadedConfig, loadConfig } from '../config/load.ts';
import { CATALOGUE } from '../guard/catalogue.ts';
import { probeInChildProcess } from '../host/drive-probe.ts';
import { UserError } from '../host/errors.ts';
import { diskReader } from '../host/file-system.ts';
import { createGit, type Git } from '../host/git.ts';
import { findHolders, type HolderFinder } from '../host/processes.ts';
import { placeOf } from '../paths/drive-map.ts';
import { readDrivePath } from '../paths/spellings.ts';
import { isDriveLetter, letterOf, segmentsOf } from '../paths/windows-path.ts';
import { showProgress } from '../report/progress.ts';
import { pathArgument } from '../report/suggest.ts';
import { openMachine } from '../scan/machine.ts';
import { findProject, type Scanner, type Scope } from '../scan/scan.ts';
import { parseSince } from '../scan/since.ts';

const PROJECT_OPTION = {
  project: { type: 'string', requiresArg: true, describe: 'Look inside this folder instead of at drive roots' },
} as const;

export const RUNS_OF_PROJECT_OPTION = {
  project: { ...PROJECT_OPTION.project, describe: 'Only the runs that were made with --project in this folder' },
} as const;

export const SCOPE_OPTIONS = {
  drives: {
    type: 'string',
    array: true,
    requiresArg: true,
    conflicts: 'project',
    describe: 'Only these drives, such as C,D',
  },
  ...PROJECT_OPTION,
  since: {
    type: 'string',
    requiresArg: true,
    describe: 'Only what changed since an age (2h) or a time, plus new root folders',
  },
  repo: {
    type: 'string',
    array: true,
    requiresArg: true,
    describe: 'Also check this repository for stale worktree entries',
  },
} as const;

export interface ScopeOptions {
  drives?: string[] | undefined;
  project?: string | undefined;
  since?: string | undefined;
  repo?: string[] | undefined;
}

type CommandScope = Scope & Pick<ConfigEnvironment, 'configFile'>;

export interface OpenScope {
  scanner: Scanner;
  scope: CommandScope;
  /** Shows how far long work has got. */
  say: (text: string) => void;
  /** Runs work that walks trees, with a progress line that is gone by the time it ends. */
  withProgress: <Result>(work: () => Promise<Result>) => Promise<Result>;
}

/** A hook carries on without a project's faulty file. A command has someone to tell, and stops. */
export async function loadCommandConfig(environment: ConfigEnvironment): Promise<LoadedConfig> {
  const config = await loadConfig(environment, diskReader, CATALOGUE);
  if (config.projectFault) throw config.projectFault;
  return config;
}

export async function openScope(options: ScopeOptions, environment: ConfigEnvironment): Promise<OpenScope> {
  const letters = options.drives?.flatMap(parseLetters);
  const sinceMs = options.since === undefined ? undefined : parseSince(options.since, Date.now());
  const runGit = createGit(environment.env);
  const config = await loadCommandConfig(environment);
  const machine = await openMachine(environment, diskReader, probeInChildProcess, letters, config);
  const project = options.project === undefined ? undefined : findProject(machine, options.project);
  // The project may lie in another repository than the current folder, and only the drives can say where it is.
  if (project) machine.config = await loadCommandConfig({ ...environment, projectFolder: project.hostPath });
  const progress = showProgress();
  let isWorking = false;
  let holders: Promise<HolderFinder> | undefined;
  const git: Git = (args, call) =>
    runGit(args, call).finally(() => {
      if (isWorking) progress.say(`Asking git about ${placeOf(machine.drives, call.cwd).path}`);
    });
  return {
    scanner: { machine, git, keepGoing: progress.update, findHolders: () => (holders ??= findHolders()) },
    scope: { letters, project, sinceMs, repos: options.repo, configFile: environment.configFile },
    say: progress.say,
    withProgress(work) {
      isWorking = true;
      // A question may have been open for hours since the last piece of work.
      holders = undefined;
      return work().finally(() => {
        isWorking = false;
        progress.clear();
      });
    },
  };
}

/** PowerShell passes `C,D` on as `C D`. */
function parseLetters(list: string): string[] {
  const names = list.split(/[\s,;]+/).filter(Boolean);
  if (names.length === 0) throw new UserError('--drives needs at least one letter, such as C,D');
  return names.map((name) => {
    const root = readDrivePath(isDriveLetter(name) ? `${name}:` : name)?.path;
    if (!root || segmentsOf(root).length > 0)
      throw new UserError(`--drives takes letters, such as C,D, and "${name}" is not one`);
    return letterOf(root);
  });
}

/** The options that make another command see the same findings. */
export function scopeArguments({ project, sinceMs, repos = [], configFile }: CommandScope): string[] {
  return [
    ...(project ? ['--project', pathArgument(project)] : []),
    ...(sinceMs === undefined || project ? [] : ['--since', new Date(sinceMs).toISOString()]),
    ...repos.flatMap((repo) => ['--repo', repo]),
    ...(configFile === undefined ? [] : ['--config', configFile]),
  ];
}
