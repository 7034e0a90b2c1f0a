import { defineCommand } from '../command.ts';
import { RUNS_OF_PROJECT_OPTION } from '../scope.ts';
import { APPLY_OPTIONS, JSON_OPTION } from '../shared-options.ts';

export const undoCommand = defineCommand({
  usage: 'undo [run]',
  summary: 'Reverse a clean or a rescue, even an interrupted one',
  options: (cli) =>
    cli
      .positional('run', { type: 'string', describe: 'An id from history; by default the latest run' })
      .options({ ...APPLY_OPTIONS, ...RUNS_OF_PROJECT_OPTION, ...JSON_OPTION }),
  examples: [
    ['undo', 'Print the plan for reversing the latest run'],
    ['undo 20260301-143000-9f2c --apply', 'Reverse that run'],
  ],
  async run(options, context) {
    const { undoRun } = await import('../changes/undo-run.ts');
    return undoRun(options.run, options, context);
  },
});
