import { HOOK_NAMES } from '../../setup/install/hook-names.ts';
import type { Direction } from '../../setup/install/plan.ts';
import { SETTINGS_SCOPES, settingsPath } from '../../setup/install/scopes.ts';
import { changeLines } from '../../setup/install/text.ts';
import { type Subcommand, defineCommand, EXIT } from '../command.ts';
import { APPLY_OPTIONS, JSON_OPTION, mayApply, requireWayToConfirm } from '../shared-options.ts';

const OPTIONS = {
  scope: {
    type: 'string',
    choices: SETTINGS_SCOPES,
    default: 'local',
    requiresArg: true,
    describe: 'Which settings: your own for this project, those it shares, or your own for every project',
  },
  only: { type: 'string', choices: HOOK_NAMES, requiresArg: true, describe: 'Just this hook' },
  ...APPLY_OPTIONS,
  ...JSON_OPTION,
} as const;

const SHARED_FILE_NOTE = 'This file is usually committed, and the path in these hooks holds only on this machine.';

interface Wording {
  summary: string;
  unchanged: string;
  done: string;
}

function settingsCommand(direction: Direction, { summary, unchanged, done }: Wording): Subcommand {
  return defineCommand({
    usage: direction,
    summary,
    options: (cli) => cli.options(OPTIONS),
    examples: [
      [direction, 'Show the change to .claude/settings.local.json'],
      [`${direction} --apply`, 'Make it'],
      [`${direction} --scope user --apply`, 'Make it for every project'],
    ],
    async run(options, context) {
      const { scope, only, json } = options;
      const { terminal } = context;
      requireWayToConfirm(options, context);
      const { planSettings } = await import('../../setup/install/plan.ts');
      const { replaceText } = await import('../../host/text-file.ts');
      const { file, changes, text } = planSettings(direction, settingsPath(scope, context), only ? [only] : HOOK_NAMES);

      const lines = changeLines(file.path, changes, unchanged, terminal.style);
      if (direction === 'install' && scope === 'project') lines.push(SHARED_FILE_NOTE);
      if (!json) terminal.print(lines);
      else if (options.apply && !options.yes) terminal.printError(lines);

      const isNeeded = text !== file.text;
      const applies = isNeeded && (await mayApply(options));
      if (applies) await replaceText(file, text);
      if (direction === 'install' && options.apply && (applies || !isNeeded)) await ensureCodeCaches();

      if (json) {
        const outcome = applies ? 'done' : 'planned';
        const items = changes.map((item) => ({ ...item, outcome: item.change === 'none' ? 'unchanged' : outcome }));
        terminal.printJson({ path: file.path, scope, items });
      } else if (applies) terminal.print([done]);
      else if (!isNeeded) terminal.print(['Nothing to change.']);
      else terminal.print([`Nothing was changed.${options.apply ? '' : ' Add --apply to make this change.'}`]);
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
  summary: "Add the hooks to Claude Code's settings",
  unchanged: 'is already installed',
  done: 'Installed. Start a new Claude Code session to use it, and run drive-litter doctor to test it.',
});

export const uninstallCommand = settingsCommand('uninstall', {
  summary: "Remove the hooks from Claude Code's settings",
  unchanged: 'is not in this file (--scope picks another)',
  done: 'Removed.',
});
