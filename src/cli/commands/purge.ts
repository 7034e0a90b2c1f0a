import { UserError } from '../../host/errors.ts';
import { parseAge } from '../../scan/since.ts';
import { defineCommand } from '../command.ts';
import { RUNS_OF_PROJECT_OPTION, SCOPE_OPTIONS } from '../scope.ts';
import { APPLY_OPTIONS, JSON_OPTION, VERBOSE_OPTION } from '../shared-options.ts';

export const purgeCommand = defineCommand({
  usage: 'purge [names..]',
  summary: 'Empty the quarantine of what has a second copy; the only command that deletes',
  options: (cli) =>
    cli
      .positional('names', {
        type: 'string',
        array: true,
        describe: 'Runs from history, or paths as they were before the clean; * matches within a name',
      })
      .options({
        'older-than': { type: 'string', requiresArg: true, describe: 'Only the runs older than this, such as 30d' },
        safe: { type: 'boolean', conflicts: 'discard-work', describe: 'Keep what has no second copy, without asking' },
        'discard-work': { type: 'boolean', describe: 'Also delete only copies, and uncommitted or unpushed work' },
        repo: {
          ...SCOPE_OPTIONS.repo,
          describe: 'Also check whether this repository borrows from a quarantined clone',
        },
        ...APPLY_OPTIONS,
        ...RUNS_OF_PROJECT_OPTION,
        ...VERBOSE_OPTION,
        ...JSON_OPTION,
      }),
  examples: [
    ['purge --older-than 30d', 'Print what would be deleted'],
    ['purge 9f2c --apply', 'Purge the run whose id ends in 9f2c, and ask about its only copies'],
    ['purge D:/wt/a/node_modules --apply', 'Purge one folder, and keep the rest of its run'],
    ['purge --older-than 30d --apply --yes', 'For a scheduled job: only copies stay'],
  ],
  async run(options, context) {
    const { names = [], olderThan, discardWork, repo: repos } = options;
    if (olderThan === undefined && names.length === 0)
      throw new UserError('Name the runs or paths to purge, or give --older-than', 'drive-litter history lists them.');
    const cutOffMs = olderThan === undefined ? undefined : Date.now() - parseAge(olderThan);
    const { runPurge } = await import('../run-purge.ts');
    return runPurge(names, { cutOffMs, discardWork, repos }, options, context);
  },
});
