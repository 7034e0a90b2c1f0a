// What `install` and `uninstall` do to our own files, beside the agents' settings.
import { parse } from 'node:path';
import type { HookEntry } from '../../agents/agent-settings.ts';
import { AGENT_NAMES, isAgentName, loadAgent } from '../../agents/index.ts';
import type { Installation } from '../../bundles/installation.ts';
import { disk } from '../../host/disk.ts';
import type { Environment } from '../../host/environment.ts';
import { exists } from '../../host/file-system.ts';
import { logFiles } from '../../trace/observe/log-files.ts';
import { looksFolder } from '../../trace/observe/looks.ts';
import { saidFolder } from '../../hooks/say-once.ts';
import { readSettingsFile } from '../settings-file.ts';
import {
  hooksFolder,
  isWritten,
  nextInstallation,
  readInstallation,
  removeHooksFolder,
  writeHooksFolder,
} from './hooks-folder.ts';
import type { SettingsPlan } from './plan.ts';

export interface Upkeep {
  path: string;
  change: 'add' | 'update' | 'remove';
  /** What it is, for the plan. */
  title: string;
  apply(): Promise<void> | void;
}

const FOLDER_TITLE = 'a copy of drive-litter, for when the package has gone';

/** To be done before the settings name the folder. */
export function upkeepForInstall(plans: SettingsPlan[], environment: Environment): Upkeep[] {
  const installation = nextInstallation(filesOf(plans), environment);
  if (isWritten(installation, environment)) return [];
  const path = hooksFolder(environment);
  const change = exists(disk, path) ? 'update' : 'add';
  return [{ path, change, title: FOLDER_TITLE, apply: () => writeHooksFolder(installation, environment) }];
}

/** To be done after the settings have changed. */
export async function upkeepForUninstall(plans: SettingsPlan[], environment: Environment): Promise<Upkeep[]> {
  const left = await entriesLeft(plans, environment);
  if (!left) return [];
  const removal = (path: string, title: string): Upkeep => {
    return { path, change: 'remove', title, apply: () => disk.rmSync(path, { recursive: true, force: true }) };
  };
  const log = logFiles(environment).map((path) => removal(path, 'the log of post-tool-use'));
  const rest = [
    ...[looksFolder(environment), saidFolder(environment)].map((path) => removal(path, 'notes on recent sessions')),
    { ...removal(hooksFolder(environment), FOLDER_TITLE), apply: () => removeHooksFolder(environment) },
  ];
  const isLogging = left.some(({ hook }) => hook === 'post-tool-use');
  return [...(isLogging ? [] : log), ...(left.length > 0 ? [] : rest)].filter(({ path }) => exists(disk, path));
}

/** In every settings file that is known. Undefined if one cannot be read, as on a drive that is not plugged in. */
async function entriesLeft(plans: SettingsPlan[], environment: Environment): Promise<HookEntry[] | undefined> {
  const userFiles = await Promise.all(
    AGENT_NAMES.map(async (agent) => {
      return { agent, path: (await (await loadAgent(agent)).loadSettings()).pathOf('user', environment) };
    }),
  );
  const entries: HookEntry[] = [];
  const recorded = readInstallation(environment)?.settingsFiles ?? [];
  for (const { agent, path } of [...filesOf(plans), ...userFiles, ...recorded]) {
    if (!isAgentName(agent) || !disk.existsSync(parse(path).root)) return undefined;
    const settings = await (await loadAgent(agent)).loadSettings();
    const planned = plans.find(({ file }) => file.path === path);
    try {
      entries.push(...(planned ? settings.read(planned.text) : readSettingsFile(settings, path)).entries);
    } catch {
      return undefined;
    }
  }
  return entries;
}

function filesOf(plans: SettingsPlan[]): Installation['settingsFiles'] {
  return plans.map(({ agent, file: { path } }) => ({ agent, path }));
}
