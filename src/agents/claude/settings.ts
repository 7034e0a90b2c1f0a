import { join } from 'node:path';
import { disk } from '../../host/disk.ts';
import { type Environment, systemFolder } from '../../host/environment.ts';
import { namesIn } from '../../host/file-system.ts';
import { isObject, type JsonObject } from '../../json/plain.ts';
import {
  type AgentSettings,
  type HookEntry,
  SETTINGS_SCOPES,
  type SettingsScope,
  TIMEOUT_SECONDS,
} from '../agent-settings.ts';
import { copilotKeys } from '../copilot/settings.ts';
import {
  argumentsOf,
  dependencyArguments,
  type HookCommand,
  readHookCommand,
  shellLine,
  wordsOf,
} from '../hook-command.ts';
import { jsonSettings } from '../json-settings.ts';
import { shellToolsOf, textOf } from '../protocol.ts';
import { agent, FAILURE_EVENT, PROJECT_VARIABLE } from './agent.ts';
import { GUARDED_TOOLS } from './tools.ts';

const SHELL_TOOLS = shellToolsOf(GUARDED_TOOLS);

/** `folderVariable` names the project's folder, or the plugin's. */
export function claudeSettings(folderVariable: string): AgentSettings {
  return {
    pathOf,

    ...jsonSettings({
      triggers: {
        'session-start': [{ event: 'SessionStart' }],
        'pre-tool-use': [{ event: 'PreToolUse', tools: Object.keys(GUARDED_TOOLS) }],
        'post-tool-use': ['PostToolUse', FAILURE_EVENT].map((event) => ({ event, tools: SHELL_TOOLS })),
      },
      isGrouped: true,
      launch: (command) => ({
        ...ownKeys({ ...command, agent: undefined }, folderVariable),
        // Copilot CLI reads these settings too. It ignores `args`, and denies every call when a bare `node` fails.
        ...copilotKeys(command, folderVariable),
      }),
      defaults: (hook) => ({ timeout: TIMEOUT_SECONDS[hook] }),
      inspectHandler: (handler) => ({ otherReader: effectOnCopilot(handler) }),
      inspectFile: ({ env, enabledPlugins }) => ({
        variables: isObject(env) ? env : {},
        enablesPlugin: pluginState(enabledPlugins),
      }),
    }),

    accepts: { byteOrderMark: true, comments: false },

    switches(environment) {
      const managed = managedFiles(environment);
      const own = SETTINGS_SCOPES.map((scope) => pathOf(scope, environment));
      return [
        { key: 'disableAllHooks', files: [...managed, ...own], isOff: (value) => value === true },
        { key: 'allowManagedHooksOnly', files: managed, isOff: (value) => value === true },
        {
          key: 'strictPluginOnlyCustomization',
          files: managed,
          isOff: (value, names) => names.length > 0 && (value === true || [value].flat().includes('hooks')),
        },
      ];
    },
    offVariables: ['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE'],

    firstUse: 'Start a new Claude Code session to use it',
  };
}

export const settings = claudeSettings(PROJECT_VARIABLE);

function pathOf(scope: SettingsScope, environment: Environment): string {
  if (scope === 'user') return join(agent.homeFolder(environment), 'settings.json');
  return join(environment.cwd, '.claude', scope === 'local' ? 'settings.local.json' : 'settings.json');
}

/** An organisation's, the one that overrides the others first. */
function managedFiles(environment: Environment): string[] {
  const folder = systemFolder(environment, 'ProgramFiles', { windows: 'ClaudeCode', etc: 'claude-code' });
  const parts = join(folder, 'managed-settings.d');
  const names = disk.existsSync(parts) ? namesIn(disk, parts).filter((name) => /^[^.].*\.json$/.test(name)) : [];
  return [
    ...names
      .toSorted()
      .toReversed()
      .map((name) => join(parts, name)),
    join(folder, 'managed-settings.json'),
  ];
}

/** With `args` no shell runs, so nothing can mangle the path. A package runner is a batch file on Windows, and needs one. */
function ownKeys(command: HookCommand, folderVariable: string): JsonObject {
  const { program } = command;
  if (program.kind === 'runner') return { command: shellLine(command) };
  const start =
    program.kind === 'dependency'
      ? dependencyArguments(folderVariable)
      : [program.kind === 'path' ? program.script : `\${${folderVariable}}/${program.script}`];
  return { command: 'node', args: [...start, ...argumentsOf(command)] };
}

function effectOnCopilot({ args, bash, powershell }: JsonObject): HookEntry['otherReader'] {
  const reader = { agent: 'copilot', scopes: ['local', 'project'] } satisfies Partial<HookEntry['otherReader']>;
  const lines = [bash, powershell].map(textOf);
  if (lines.every((line) => readHookCommand(wordsOf(line ?? ''))?.agent === 'copilot'))
    return { ...reader, effect: 'guards' };
  return args && lines.includes(undefined) ? { ...reader, effect: 'disables' } : undefined;
}

/** Each key is `plugin@marketplace`. */
function pluginState(enabledPlugins: unknown): boolean | undefined {
  const states = Object.entries(Object(enabledPlugins)).filter(([key]) => key.startsWith('drive-litter@'));
  return states.length > 0 ? states.some(([, isOn]) => isOn === true) : undefined;
}
