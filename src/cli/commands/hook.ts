// For `--help`, mostly: a hook's usual command line is taken by bin/drive-litter.ts, and never gets here.
import { HOOK_NAMES } from '../../agents/hook-names.ts';
import { defineCommand } from '../command.ts';

export const hookCommand = defineCommand({
  usage: 'hook <name>',
  summary: 'What Claude Code runs, with a payload on standard input; install sets it up',
  options: (cli) =>
    cli.positional('name', { choices: HOOK_NAMES, demandOption: true, describe: 'Which hook' }).options({
      'assume-windows': { type: 'boolean', describe: 'For pre-tool-use: apply the litter rules on any OS' },
    }),
  examples: [
    ['hook session-start', 'Note any litter; silent when clean, and always exits 0'],
    ['hook pre-tool-use', 'Judge one tool call; exits 2 to refuse it'],
  ],
  async run({ name, assumeWindows }) {
    const { startHook } = await import('../../hooks/start.ts');
    return startHook(name, assumeWindows ? ['--assume-windows'] : []);
  },
});
