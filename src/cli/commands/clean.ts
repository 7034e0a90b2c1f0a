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
          'Findings, parts of them or worktrees; * matches within a name. With none: what is plainly litter and holds no work',
      })
      .options({
        safe: { type: 'boolean', describe: 'Take only what has a second copy right now, and name the rest' },
        'older-than': {
          type: 'string',
          requiresArg: true,
          describe: "Only the paths, or a named finding's children, that have not changed for this long, such as 30d",
        },
        worktree: { type: 'boolean', describe: 'The paths are linked worktrees, anywhere and on any OS' },
        merged: {
          type: 'boolean',
          conflicts: ['worktree', 'project', 'since'],
          describe: 'Take the worktrees that `worktrees` calls removable. The paths are folders to search',
        },
        all: { type: 'boolean', describe: 'With --merged: search the whole machine' },
        'delete-branch': {
          type: 'boolean',
          describe: "Also delete each merged worktree's branch; undo brings it back",
        },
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
    ['clean ../old --apply', 'Deregister and quarantine a worktree that is not litter'],
    ['clean --merged --all --apply', 'Quarantine every finished worktree on the machine'],
    ['clean nul --apply', 'Quarantine one piece of litter in a project'],
    ['clean --project . --apply', 'Quarantine the litter inside this project'],
  ],
  async run(options, context) {
    const { paths = [], safe, worktree, merged, all, olderThan, deleteBranch } = options;
    if (worktree && paths.length === 0)
      throw new UserError('--worktree needs the path of a worktree', 'drive-litter worktrees lists them.');
    if (all && !merged) throw new UserError('--all goes with --merged', 'With no path, clean looks at every drive.');
    const olderThanMs = olderThan === undefined ? undefined : parseAge(olderThan);
    const { runChoices } = await import('../run-choices.ts');
    const action = merged ? 'clean-merged' : worktree ? 'clean-worktree' : 'clean';
    return runChoices([{ action, all, paths, safe, olderThanMs, deleteBranch }], options, context);
  },
});
