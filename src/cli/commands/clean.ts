import { UserError } from '../../host/errors.ts';
import { parseAge } from '../../scan/since.ts';
import { defineCommand } from '../command.ts';
import { SCOPE_OPTIONS } from '../scope.ts';
import { APPLY_OPTIONS, JSON_OPTION, VERBOSE_OPTION } from '../shared-options.ts';

export const cleanCommand = defineCommand({
  usage: 'clean [paths..]',
  summary: 'Deregister worktrees and quarantine litter; undo brings it back',
  options: (cli) =>
    cli
      .positional('paths', {
        type: 'string',
        array: true,
        describe:
          'Findings or things inside them; * matches within a name. With none: what is beyond doubt and holds no work',
      })
      .options({
        safe: { type: 'boolean', describe: 'Take only what has a second copy right now, and name the rest' },
        'older-than': {
          type: 'string',
          requiresArg: true,
          describe: "Only the paths, or a named finding's children, that have not changed for this long, such as 30d",
        },
        worktree: { type: 'boolean', describe: 'The paths are linked worktrees, anywhere and on any OS' },
        ...APPLY_OPTIONS,
        ...SCOPE_OPTIONS,
        ...VERBOSE_OPTION,
        ...JSON_OPTION,
      }),
  examples: [
    ['clean', 'Print the plan for everything that is plainly litter'],
    ['clean D:/d --apply', 'Quarantine one phantom, with the work in it'],
    ['clean "C:/tmp/build-*" --apply', 'Quarantine some children of a temp sink'],
    ['clean C:/tmp --older-than 30d --apply', 'Quarantine those that have lain untouched'],
    ['clean --safe --apply --yes', 'For a scheduled job: only what has a second copy'],
    ['clean --worktree ../old --apply', 'Deregister and quarantine a worktree that is not litter'],
    ['clean --project . --apply', 'Quarantine the litter inside this project'],
  ],
  async run(options, context) {
    const { paths = [], safe, worktree, olderThan } = options;
    if (worktree && paths.length === 0)
      throw new UserError('--worktree needs the path of a worktree', 'drive-litter worktrees lists them.');
    const olderThanMs = olderThan === undefined ? undefined : parseAge(olderThan);
    const { runChoices } = await import('../run-choices.ts');
    return runChoices([{ action: worktree ? 'clean-worktree' : 'clean', paths, safe, olderThanMs }], options, context);
  },
});
