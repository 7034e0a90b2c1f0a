// For `--help`, mostly: bin/drive-litter.ts hands a hook's usual command line straight to the hooks bundle.
import type { HookName } from '../../hooks/catalog.ts';
import { defineCommand, defineGroup } from '../command.ts';

async function runHook(hook: HookName, options: string[] = []): Promise<never> {
  return (await import('../../hooks/main.ts')).main(hook, options);
}

const sessionStartCommand = defineCommand({
  usage: 'session-start',
  summary: 'Tell the person and the model of any litter; silent when clean, and always exits 0',
  options: (cli) => cli,
  examples: [['hook session-start', 'Print the note that a new session would get']],
  run: () => runHook('session-start'),
});

const preToolUseCommand = defineCommand({
  usage: 'pre-tool-use',
  summary: 'Judge the tool call on standard input; exits 2 to refuse it',
  options: (cli) =>
    cli.options({ 'assume-windows': { type: 'boolean', describe: 'Apply the litter rules on any OS' } }),
  examples: [['hook pre-tool-use < payload.json', 'To try a command by hand, guard check is easier']],
  run: ({ assumeWindows }) => runHook('pre-tool-use', assumeWindows ? ['--assume-windows'] : []),
});

export const hookCommand = defineGroup('hook', 'What Claude Code runs; install sets it up', [
  sessionStartCommand,
  preToolUseCommand,
]);
