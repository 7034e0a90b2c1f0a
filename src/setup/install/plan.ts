import { isDeepStrictEqual } from 'node:util';
import { HOOK_NAMES, type HookName } from '../../agents/agent.ts';
import type { AgentSettings, HookEntry, SettingsScope } from '../../agents/agent-settings.ts';
import { type Program, startsDependency } from '../../agents/hook-command.ts';
import { type AgentName, loadAgent } from '../../agents/index.ts';
import { disk } from '../../host/disk.ts';
import type { Environment } from '../../host/environment.ts';
import { entryAt } from '../../host/file-system.ts';
import { replaceText, requireReplaceable } from '../../host/text-file.ts';
import { listsDependency, runsFromDependency } from '../program.ts';
import { readSettingsFile, type SettingsFile, whyIgnored } from '../settings-file.ts';
import { relayScript } from './hooks-folder.ts';

export type Direction = 'install' | 'uninstall';

/** Which hooks to change in one settings file. */
export interface FileChoice {
  agent: AgentName;
  scope: SettingsScope;
  only: HookName[] | undefined;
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
  /** Why the agent will not read the file. Its form is the user's, so it is not changed. */
  ignoredBecause: string | undefined;
  firstUse: string;
}

export async function planSettings(
  direction: Direction,
  { agent, scope, only, all }: FileChoice,
  environment: Environment,
): Promise<SettingsPlan> {
  const settings = await (await loadAgent(agent)).loadSettings();
  const path = settings.pathOf(scope, environment);
  const file = readSettingsFile(settings, path);
  const reach = reachOf(path, settings, environment);
  const program = direction === 'install' ? programFor(file.entries, reach, environment) : undefined;

  // An optional hook that is there already is upgraded or removed with the others.
  const isWanted = (hook: HookName): boolean =>
    only ? only.includes(hook) : all || hook !== 'post-tool-use' || shownEntries(file.entries, hook).length > 0;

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
    sharesOwnPath: reach === 'project' && program?.kind === 'path',
    ignoredBecause: program && whyIgnored(settings, { ...file, text }),
    firstUse: settings.firstUse,
  };
}

function shownEntries(entries: HookEntry[], hook: HookName): object[] {
  return entries.filter((entry) => entry.hook === hook).map(({ shown }) => shown);
}

/** One file can serve several scopes, and the widest counts. */
function reachOf(path: string, settings: AgentSettings, environment: Environment): SettingsScope {
  return (['user', 'project'] as const).find((scope) => settings.pathOf(scope, environment) === path) ?? 'local';
}

/** In a file that teammates get too, anything that works for them is better than a path on this machine. */
function programFor(entries: HookEntry[], reach: SettingsScope, environment: Environment): Program {
  const own: Program = { kind: 'path', node: 'node', script: relayScript(environment) };
  if (reach === 'user') return own;
  const portable = entries.map(({ program }) => program).filter(({ kind }) => kind !== 'path');
  if (reach === 'local') return runsFromDependency(environment.cwd) ? { kind: 'dependency' } : own;
  if (listsDependency(environment.cwd) || portable.some(startsDependency)) return { kind: 'dependency' };
  return portable[0] ?? own;
}

export async function applySettings({ file, text }: SettingsPlan): Promise<void> {
  if (text === file.text) return;
  // Emptied first, since that refuses a file that was saved after the plan was made.
  await replaceText(file, text);
  if (text === '' && entryAt(disk, file.path)?.isFile()) disk.unlinkSync(file.path);
}
