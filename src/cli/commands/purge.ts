import { UserError } from '../../host/errors.ts';
import { parseDuration } from '../../scan/since.ts';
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
    const { runs = [], discardWork } = options;
    const olderThanMs = readAge(runs, options.olderThan);
    const { openHistory, planAndApply } = await import('../plan-and-apply.ts');
    const { planPurge } = await import('../../remediate/purge.ts');
    const { purgeLines } = await import('../../report/plan-text.ts');
    const { outcomeLines } = await import('../../report/step-text.ts');
    const { style } = context.terminal;
    return planAndApply(options, context, {
      nothingToDo: 'No run is that old.',
      anywhere: true,
      async propose(host, opened) {
        const plan = await planPurge(host, openHistory(opened), { runs, olderThanMs, discardWork });
        return {
          plan: { ...plan, project: opened.scope.project },
          runId: plan.runId,
          planned: plan.runs.flatMap(({ parts }) => parts.map(({ folder }) => ({ path: folder.path }))),
          lines: [...purgeLines(plan.runs, style), ...outcomeLines(plan.refusals, 'Purged', style)],
          resultLines: ({ outcomes }) => outcomeLines(outcomes, 'Purged', style),
        };
      },
    });
  },
});

function readAge(runs: string[], olderThan: string | undefined): number | undefined {
  if (olderThan === undefined) {
    if (runs.length > 0) return undefined;
    throw new UserError('Name the runs to purge, or give --older-than', 'drive-litter history lists them.');
  }
  if (runs.length > 0) throw new UserError('Name the runs to purge or give --older-than, not both');
  const age = parseDuration(olderThan);
  if (age === undefined)
    throw new UserError(`--older-than cannot read "${olderThan}"`, 'Give an age such as 12h, 30d or 4w.');
  return age;
}
