import { defineCommand } from '../command.ts';
import { SCOPE_OPTIONS } from '../scope.ts';
import { APPLY_OPTIONS, JSON_OPTION } from '../shared-options.ts';

export const cleanCommand = defineCommand({
  usage: 'clean [paths..]',
  summary: 'Deregister worktrees and quarantine litter; undo brings it back',
  options: (cli) =>
    cli
      .positional('paths', {
        type: 'string',
        array: true,
        describe: 'Findings, or things inside them. With none: only what is beyond doubt and holds no work',
      })
      .options({
        ...APPLY_OPTIONS,
        ...SCOPE_OPTIONS,
        verbose: { type: 'boolean', describe: 'List every path and step' },
        ...JSON_OPTION,
      }),
  examples: [
    ['clean', 'Print the plan for everything that is plainly litter'],
    ['clean D:/d --apply', 'Quarantine one phantom, with the work in it'],
    ['clean C:/tmp/build --apply', 'Quarantine one child of a temp sink'],
    ['clean --project . --apply', 'Quarantine the litter inside this project'],
  ],
  async run(options, context) {
    const { runChoices } = await import('../run-choices.ts');
    return runChoices([{ action: 'clean', paths: options.paths ?? [] }], options, context);
  },
});
