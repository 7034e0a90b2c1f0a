import { defineCommand } from '../command.ts';
import { SCOPE_OPTIONS } from '../scope.ts';
import { APPLY_OPTIONS, JSON_OPTION } from '../shared-options.ts';

export const rescueCommand = defineCommand({
  usage: 'rescue <paths..>',
  summary: 'Move litter to where it was meant to go, overwriting nothing',
  options: (cli) =>
    cli
      .positional('paths', {
        type: 'string',
        array: true,
        demandOption: true,
        describe: 'Findings, or things inside them',
      })
      .options({ ...APPLY_OPTIONS, ...SCOPE_OPTIONS, ...JSON_OPTION }),
  examples: [
    ['rescue D:/d', 'Show what is missing, identical or different at the intended path'],
    ['rescue D:/d/wt/a --apply', 'Move one worktree to D:\\wt\\a, still registered'],
  ],
  async run(options, context) {
    const { rescue } = await import('../changes/new-run.ts');
    return rescue(options.paths, options, context);
  },
});
