import { isDeepStrictEqual } from 'node:util';
import { HOOK_NAMES, type HookName } from '../../agents/agent.ts';
import type { AgentSettings, HookEntry, SettingsScope } from '../../agents/agent-settings.ts';
import type { Program } from '../../agents/hook-command.ts';
import { type AgentName, loadAgent } from '../../agents/index.ts';
import { disk } from '../../host/disk.ts';
import type { Environment } from '../../host/environment.ts';
import { entryAt } from '../../host/file-system.ts';
import { replaceText, requireReplaceable } from '../../host/text-file.ts';
import { ownScript, projectDependency } from '../program.ts';
import { readSettingsFile, type SettingsFile } from '../settings-file.ts';

export type Direction = 'install' | 'uninstall';

export interface InstallChoices {
  direction: Direction;
  scope: SettingsScope;
  only: HookName | undefined;
  /** With the hook that is otherwise left out. */
  all: boolean;
}

/** What `install` or `uninstall` does to one hook, with the settings entries that go and come. */
export interface HookChange {
  hook: HookName;
  change: 'add' | 'update' | 'remove' | 'none';
  removed: object[];
  added: object[];
}

export interface SettingsPlan {
  agent: AgentName;
  file: SettingsFile;
  changes: HookChange[];
  triggers: AgentSettings['triggers'];
  /** What the file is to hold. Empty when it is our own, and is to go. */
  text: string;
  /** The file is usually committed, and its hooks would work only on this machine. */
  sharesOwnPath: boolean;
  firstUse: string;
}

export async function planSettings(
  agent: AgentName,
  { direction, scope, only, all }: InstallChoices,
  environment: Environment,
): Promise<SettingsPlan> {
  const settings = await (await loadAgent(agent)).loadSettings();
  const path = settings.pathOf(scope, environment);
  const file = readSettingsFile(settings, path);
  const isShared =
    scope !== 'user' &&
    path !== settings.pathOf('user', environment) &&
    path === settings.pathOf('project', environment);
  const program = direction === 'install' ? programFor(file.entries, isShared, environment.cwd) : undefined;

  // An optional hook that is there already is upgraded or removed with the others.
  const isWanted = (hook: HookName): boolean =>
    only ? hook === only : all || hook !== 'post-tool-use' || shownEntries(file.entries, hook).length > 0;

  let { text } = file;
  const changes = HOOK_NAMES.filter(isWanted).map((hook): HookChange => {
    const edited = settings.edit(text, hook, program);
    const removed = shownEntries(file.entries, hook);
    const added = shownEntries(settings.read(edited).entries, hook);
    if (isDeepStrictEqual(removed, added)) return { hook, change: 'none', removed: [], added: [] };
    text = edited;
    return { hook, change: added.length === 0 ? 'remove' : removed.length === 0 ? 'add' : 'update', removed, added };
  });
  if (text !== file.text) requireReplaceable(file);
  return {
    agent,
    file,
    changes,
    triggers: settings.triggers,
    text,
    sharesOwnPath: isShared && program?.kind === 'path',
    firstUse: settings.firstUse,
  };
}

function shownEntries(entries: HookEntry[], hook: HookName): object[] {
  return entries.filter((entry) => entry.hook === hook).map(({ shown }) => shown);
}

/** In a file that teammates get too, anything that works for them is better than a path on this machine. */
function programFor(entries: HookEntry[], isShared: boolean, project: string): Program {
  const portable =
    isShared && (projectDependency(project) ?? entries.find(({ program }) => program.kind === 'runner')?.program);
  return portable || { kind: 'path', node: 'node', script: ownScript() };
}

export async function applySettings({ file, text }: SettingsPlan): Promise<void> {
  if (text === file.text) return;
  // Emptied first, since that refuses a file that was saved after the plan was made.
  await replaceText(file, text);
  if (text === '' && entryAt(disk, file.path)?.isFile()) disk.unlinkSync(file.path);
}
