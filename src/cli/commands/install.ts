import { HOOK_NAMES } from '../../agents/agent.ts';
import { SETTINGS_SCOPES } from '../../agents/agent-settings.ts';
import { AGENT_NAMES, DEFAULT_AGENT } from '../../agents/index.ts';
import { homeFolder } from '../../host/environment.ts';
import type { Request } from '../../setup/install/choices.ts';
import type { Direction, SettingsPlan } from '../../setup/install/plan.ts';
import { planLines, upkeepLines } from '../../setup/install/text.ts';
import { type Context, defineCommand, EXIT } from '../command.ts';
import { confirmEdit } from '../settings-edit.ts';
import { APPLY_OPTIONS, type ApplyOptions, JSON_OPTION, requireWayToConfirm } from '../shared-options.ts';

const OPTIONS = {
  agent: {
    type: 'string',
    array: true,
    choices: AGENT_NAMES,
    defaultDescription: DEFAULT_AGENT,
    requiresArg: true,
    describe: 'Which agents',
  },
  detected: {
    type: 'boolean',
    conflicts: 'agent',
    describe: 'Every agent that has a folder in your home',
  },
  scope: {
    type: 'string',
    choices: SETTINGS_SCOPES,
    defaultDescription: 'local',
    requiresArg: true,
    describe: 'Which settings: your own for this project, those it shares, or your own for every project',
  },
  all: { type: 'boolean', conflicts: 'only', describe: 'Also post-tool-use, which notices litter after each command' },
  only: { type: 'string', choices: HOOK_NAMES, requiresArg: true, describe: 'Just this hook' },
  ...APPLY_OPTIONS,
  ...JSON_OPTION,
} as const;

const AGENTS = { type: 'string', array: true, choices: AGENT_NAMES, describe: 'The same as --agent' } as const;

const WORDING = {
  install: {
    unchanged: 'is already installed',
    done: (plans: SettingsPlan[]): string[] => [
      'Installed.',
      ...new Set(plans.map(({ firstUse }) => `${firstUse}.`)),
      'Run drive-litter doctor to test it.',
    ],
  },
  uninstall: { unchanged: 'is not in this file (--scope picks another)', done: (): string[] => ['Removed.'] },
};

type Options = Request & ApplyOptions & { json?: boolean | undefined };

export const installCommand = defineCommand({
  usage: 'install [agents..]',
  summary: "Add the hooks to a coding agent's settings",
  options: (cli) =>
    cli
      .positional('agents', AGENTS)
      .options(OPTIONS)
      .option('repair', {
        type: 'boolean',
        conflicts: ['agent', 'detected', 'scope', 'all', 'only'],
        describe: 'Mend every hook that doctor finds missing, broken or outdated',
      }),
  examples: [
    ['install', "Show the change to this project's settings"],
    ['install --apply', 'Make it'],
    ['install --detected --scope user --apply', 'Guard every agent that you have, in every project'],
  ],
  run: (options, context) => run('install', options, context),
});

export const uninstallCommand = defineCommand({
  usage: 'uninstall [agents..]',
  summary: "Remove the hooks from a coding agent's settings",
  options: (cli) => cli.positional('agents', AGENTS).options(OPTIONS),
  examples: [
    ['uninstall', "Show the change to this project's settings"],
    ['uninstall --detected --scope user --apply', "Take the hooks out of every agent's settings in your home"],
  ],
  run: (options, context) => run('uninstall', options, context),
});

async function run(direction: Direction, options: Options, context: Context): Promise<typeof EXIT.ok> {
  requireWayToConfirm(options, context);
  const work = (): Promise<void> => planAndEdit(direction, options, context);
  const { inTurn } = await import('../../host/run-lock.ts');
  // The plan is made inside the turn, so that it starts from what a parallel call has written.
  await (options.apply ? inTurn(`hooks of ${homeFolder(context)}`, 'the hooks', work) : work());
  return EXIT.ok;
}

async function planAndEdit(direction: Direction, options: Options, context: Context): Promise<void> {
  const { choicesFor } = await import('../../setup/install/choices.ts');
  const { applySettings, planSettings } = await import('../../setup/install/plan.ts');
  const { upkeepForInstall, upkeepForUninstall } = await import('../../setup/install/upkeep.ts');
  const choices = await choicesFor(options, context);
  const plans = await Promise.all(choices.map((choice) => planSettings(direction, choice, context)));
  const before = direction === 'install' && plans.length > 0 ? upkeepForInstall(plans, context) : [];
  const after = direction === 'uninstall' ? await upkeepForUninstall(plans, context) : [];
  const upkeep = [...before, ...after];
  const { style } = context.terminal;
  const { unchanged, done } = WORDING[direction];

  const isInPlace = await confirmEdit(options, context, {
    lines: [...plans.flatMap((plan) => planLines(plan, unchanged, style)), ...upkeepLines(upkeep, style)],
    heading: {
      path: plans[0]?.file.path ?? null,
      scope: choices[0]?.scope ?? null,
      ownFiles: upkeep.map(({ path, change }) => ({ path, change })),
    },
    items: plans.flatMap(({ agent, file: { path }, changes }) => changes.map((item) => ({ agent, path, ...item }))),
    hasMore: upkeep.length > 0,
    async write() {
      const needed = plans.filter(({ file, text }) => text !== file.text);
      for (const step of before) await step.apply();
      for (const plan of needed) await applySettings(plan);
      for (const step of after) await step.apply();
      return done(needed);
    },
  });
  if (direction === 'install' && options.apply && isInPlace) {
    await (await import('../../setup/install/hooks-folder.ts')).ensureCodeCaches(context);
  }
}
