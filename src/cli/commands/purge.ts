import { defineCommand } from '../command.ts';
import { RUNS_OF_PROJECT_OPTION } from '../scope.ts';
import { APPLY_OPTIONS, JSON_OPTION } from '../shared-options.ts';

export const purgeCommand = defineCommand({
  usage: 'purge [runs..]',
  summary: 'Delete quarantined runs for good; the only command that deletes',
  options: (cli) =>
    cli.positional('runs', { type: 'string', array: true, describe: 'Ids from history' }).options({
      'older-than': { type: 'string', requiresArg: true, describe: 'Every run older than this, such as 30d' },
      'discard-work': { type: 'boolean', describe: 'Also purge runs that hold uncommitted or unpushed work' },
      ...APPLY_OPTIONS,
      ...RUNS_OF_PROJECT_OPTION,
      ...JSON_OPTION,
    }),
  examples: [
    ['purge --older-than 30d', 'Print what would be deleted'],
    ['purge 20260301-143000-9f2c --apply', 'Delete that run'],
  ],
  async run(options, context) {
    const { purgeRuns } = await import('../changes/purge-runs.ts');
    return purgeRuns(options.runs ?? [], options, context);
  },
});
