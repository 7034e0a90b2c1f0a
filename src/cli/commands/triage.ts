import { UserError } from '../../host/errors.ts';
import { defineCommand } from '../command.ts';
import { SCOPE_OPTIONS } from '../scope.ts';
import { VERBOSE_OPTION } from '../shared-options.ts';

export const triageCommand = defineCommand({
  usage: 'triage',
  summary: 'Go through the litter and the worktrees, and decide what to do with each',
  options: (cli) => cli.options({ ...SCOPE_OPTIONS, ...VERBOSE_OPTION }),
  examples: [
    ['triage', 'Every finding and every worktree on the machine, largest first'],
    ['triage --project .', 'The litter inside this project'],
  ],
  async run(options, context) {
    if (!context.terminal.interactive) {
      throw new UserError(
        'triage asks questions, and there is no terminal to ask on',
        'The same choices are commands: scan and scan PATH to look, then clean, rescue or ignore, with --apply --yes.',
      );
    }
    const { runTriage } = await import('../triage/triage.ts');
    return runTriage(options, context);
  },
});
