// For `--help`, mostly: a hook's usual command line is taken by bin/drive-litter.ts, and never gets here.
import { HOOK_NAMES } from '../../agents/agent.ts';
import { AGENT_NAMES } from '../../agents/index.ts';
import { defineCommand } from '../command.ts';

export const hookCommand = defineCommand({
  usage: 'hook <name>',
  summary: 'What an agent runs, with a payload on standard input; install sets it up',
  hidden: true,
  options: (cli) =>
    cli.positional('name', { choices: HOOK_NAMES, demandOption: true, describe: 'Which hook' }).options({
      agent: { type: 'string', choices: AGENT_NAMES, requiresArg: true, describe: 'Whose protocol to speak' },
      'assume-windows': { type: 'boolean', describe: 'For pre-tool-use: apply the litter rules on any OS' },
    }),
  examples: [
    ['hook session-start', 'Note any litter; silent when clean, and always exits 0'],
    ['hook pre-tool-use', 'Judge one tool call; exits 2 to refuse it'],
    ['hook post-tool-use --agent codex', 'Say whether a command has just littered'],
  ],
  async run({ name, agent, assumeWindows }, { configFile }) {
    const { startHook } = await import('../../hooks/start.ts');
    return startHook(name, [
      ...(agent ? ['--agent', agent] : []),
      ...(configFile ? ['--config', configFile] : []),
      ...(assumeWindows ? ['--assume-windows'] : []),
    ]);
  },
});
