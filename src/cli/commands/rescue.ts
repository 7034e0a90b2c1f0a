import { defineCommand } from '../command.ts';
import { SCOPE_OPTIONS } from '../scope.ts';
import { APPLY_OPTIONS, JSON_OPTION, VERBOSE_OPTION } from '../shared-options.ts';

export const rescueCommand = defineCommand({
  usage: 'rescue <paths..>',
  summary: 'Move litter to where it was meant to go, overwriting nothing',
  options: (cli) =>
    cli
      .positional('paths', {
        type: 'string',
        array: true,
        demandOption: true,
        describe: 'Findings, or things inside them; * matches within a name',
      })
      .options({
        prefer: {
          choices: ['litter', 'intended', 'newer'] as const,
          requiresArg: true,
          describe: 'Where a file differs from the one at its intended path, keep this one and quarantine the other',
        },
        diff: { type: 'boolean', describe: 'Show how each such file differs' },
        to: { type: 'string', requiresArg: true, describe: 'Move each path into this folder instead' },
        'hold-back': {
          type: 'boolean',
          describe: 'Leave files that were deleted on purpose, or that would come alive as configuration',
        },
        ...APPLY_OPTIONS,
        ...SCOPE_OPTIONS,
        ...VERBOSE_OPTION,
        ...JSON_OPTION,
      }),
  examples: [
    ['rescue D:/d --diff', 'Show what is missing, identical or different at the intended path'],
    ['rescue D:/d/wt/a --apply', 'Move one worktree to D:\\wt\\a, still registered'],
    ['rescue C:/c --prefer newer --apply', 'Of two files that differ, keep the newer'],
    ['rescue C:/tmp/agent-1 --to D:/repos --apply', 'Move a clone to D:\\repos\\agent-1'],
  ],
  async run(options, context) {
    const { paths, prefer, to, holdBack } = options;
    const { runChoices } = await import('../run-choices.ts');
    return runChoices([{ action: 'rescue', paths, prefer, to, holdBack }], options, context);
  },
});
