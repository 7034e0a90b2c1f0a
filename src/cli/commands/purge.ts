import { UserError } from '../../host/errors.ts';
import { parseAge } from '../../scan/since.ts';
import { defineCommand } from '../command.ts';
import { RUNS_OF_PROJECT_OPTION, SCOPE_OPTIONS } from '../scope.ts';
import { APPLY_OPTIONS, JSON_OPTION, VERBOSE_OPTION } from '../shared-options.ts';

export const purgeCommand = defineCommand({
  usage: 'purge [runs..]',
  summary: 'Delete quarantined runs for good; the only command that deletes',
  options: (cli) =>
    cli.positional('runs', { type: 'string', array: true, describe: 'Ids from history, or their endings' }).options({
      'older-than': { type: 'string', requiresArg: true, describe: 'Every run older than this, such as 30d' },
      safe: { type: 'boolean', conflicts: 'discard-work', describe: 'Delete only what has a second copy now' },
      'discard-work': { type: 'boolean', describe: 'Also purge runs that hold uncommitted or unpushed work' },
      repo: { ...SCOPE_OPTIONS.repo, describe: 'Also check whether this repository borrows from a quarantined clone' },
      ...APPLY_OPTIONS,
      ...RUNS_OF_PROJECT_OPTION,
      ...VERBOSE_OPTION,
      ...JSON_OPTION,
    }),
  examples: [
    ['purge --older-than 30d', 'Print what would be deleted'],
    ['purge 9f2c --apply', 'Delete the run whose id ends in 9f2c'],
    ['purge --older-than 30d --safe --apply --yes', 'For a scheduled job: delete only what exists elsewhere too'],
  ],
  async run(options, context) {
    const { runs = [], discardWork, safe, repo: repos } = options;
    const olderThanMs = readAge(runs, options.olderThan);
    const { openHistory, planAndApply } = await import('../plan-and-apply.ts');
    const { planPurge } = await import('../../remediate/purge/plan.ts');
    const { onlyCopyFields } = await import('../../report/only-copies-text.ts');
    const { freedBytes, purgeLines, purgeQuestion, purgeResultLines } = await import('../../report/undo-text.ts');
    const view = { style: context.terminal.style, verbose: options.verbose ?? false };

    return planAndApply(options, context, {
      nothingToDo: 'No run is that old.',
      anywhere: true,
      async propose(host, opened) {
        const plan = await planPurge(host, openHistory(opened), { runs, olderThanMs, discardWork, safe, repos });
        const deletions = plan.runs.flatMap((purged) =>
          purged.deletions.map((each) => ({ ...each, whole: purged.isWhole })),
        );
        return {
          plan: { ...plan, project: opened.scope.project },
          runId: plan.runId,
          planned: deletions.map(({ folder, whole, files, bytes, onlyCopies }) => ({
            path: folder.path,
            whole,
            files,
            bytes,
            ...onlyCopyFields(onlyCopies),
          })),
          refusals: plan.refusals.map(({ onlyCopies, ...refusal }) => ({
            ...refusal,
            ...(onlyCopies && onlyCopyFields(onlyCopies)),
          })),
          summary: (outcomes) => ({ freedBytes: freedBytes(plan, outcomes) }),
          lines: purgeLines(plan, view),
          question: purgeQuestion(plan),
          resultLines: ({ outcomes }) => purgeResultLines(plan, outcomes, view),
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
  return parseAge(olderThan);
}
