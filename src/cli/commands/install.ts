import { HOOK_NAMES } from '../../agents/agent.ts';
import { SETTINGS_SCOPES } from '../../agents/agent-settings.ts';
import { AGENT_NAMES, DEFAULT_AGENT } from '../../agents/index.ts';
import type { Direction, SettingsPlan } from '../../setup/install/plan.ts';
import { planLines } from '../../setup/install/text.ts';
import { defineCommand, EXIT, type Subcommand } from '../command.ts';
import { confirmEdit } from '../settings-edit.ts';
import { APPLY_OPTIONS, JSON_OPTION, requireWayToConfirm } from '../shared-options.ts';

const OPTIONS = {
  agent: {
    type: 'string',
    array: true,
    choices: AGENT_NAMES,
    defaultDescription: DEFAULT_AGENT,
    requiresArg: true,
    describe: 'Which agents',
  },
  scope: {
    type: 'string',
    choices: SETTINGS_SCOPES,
    default: 'local',
    requiresArg: true,
    describe: 'Which settings: your own for this project, those it shares, or your own for every project',
  },
  all: { type: 'boolean', conflicts: 'only', describe: 'Also post-tool-use, which notices litter after each command' },
  only: { type: 'string', choices: HOOK_NAMES, requiresArg: true, describe: 'Just this hook' },
  ...APPLY_OPTIONS,
  ...JSON_OPTION,
} as const;

interface Wording {
  summary: string;
  unchanged: string;
  done: (plans: SettingsPlan[]) => string[];
}

function settingsCommand(direction: Direction, { summary, unchanged, done }: Wording): Subcommand {
  return defineCommand({
    usage: `${direction} [agents..]`,
    summary,
    options: (cli) =>
      cli
        .positional('agents', { type: 'string', array: true, choices: AGENT_NAMES, describe: 'The same as --agent' })
        .options(OPTIONS),
    examples: [
      [direction, "Show the change to this project's settings"],
      [`${direction} --apply`, 'Make it'],
      [`${direction} --agent codex gemini --scope user --apply`, 'Make it for two other agents, in every project'],
    ],
    async run(options, context) {
      const { scope, only, all = false } = options;
      requireWayToConfirm(options, context);
      const { applySettings, planSettings } = await import('../../setup/install/plan.ts');
      const choices = { direction, scope, only, all };
      const named = new Set([...(options.agent ?? []), ...(options.agents ?? [])]);
      const agents = named.size > 0 ? [...named] : [DEFAULT_AGENT];
      const plans = await Promise.all(agents.map((name) => planSettings(name, choices, context)));

      const isInPlace = await confirmEdit(options, context, {
        lines: plans.flatMap((plan) => planLines(plan, unchanged, context.terminal.style)),
        heading: { path: plans[0]?.file.path, scope },
        items: plans.flatMap(({ agent, file: { path }, changes }) => changes.map((item) => ({ agent, path, ...item }))),
        async write() {
          const needed = plans.filter(({ file, text }) => text !== file.text);
          for (const plan of needed) await applySettings(plan);
          return done(needed);
        },
      });
      if (direction === 'install' && options.apply && isInPlace) await ensureCodeCaches();
      return EXIT.ok;
    },
  });
}

/** The build made them, but perhaps for another Node. Where the package's folder is read-only, the hooks do without. */
async function ensureCodeCaches(): Promise<void> {
  const { writeCodeCaches } = await import('../../bundles/write-code-caches.ts');
  await writeCodeCaches(__dirname).catch(() => undefined);
}

export const installCommand = settingsCommand('install', {
  summary: "Add the hooks to a coding agent's settings",
  unchanged: 'is already installed',
  done: (plans) => [
    'Installed.',
    ...plans.map(({ firstUse }) => `${firstUse}.`),
    'Run drive-litter doctor to test it.',
  ],
});

export const uninstallCommand = settingsCommand('uninstall', {
  summary: "Remove the hooks from a coding agent's settings",
  unchanged: 'is not in this file (--scope picks another)',
  done: () => ['Removed.'],
});
