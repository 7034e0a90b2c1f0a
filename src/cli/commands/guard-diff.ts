import { availableParallelism } from 'node:os';
import { GUARDED_TOOLS } from '../../agents/claude/tools.ts';
import { compareGuards } from '../../trace/diff/compare.ts';
import { questionsIn } from '../../trace/diff/questions.ts';
import { isLost, tally } from '../../trace/diff/tally.ts';
import { UserError } from '../../host/errors.ts';
import { diskReader } from '../../host/file-system.ts';
import { describeDifferential } from '../../report/differential-text.ts';
import { showProgress } from '../../report/progress.ts';
import { quote } from '../../report/record-text.ts';
import { SHELLS } from '../../shell/model.ts';
import { defineCommand, EXIT } from '../command.ts';
import { FULL_COMMANDS_OPTION, JSON_OPTION } from '../shared-options.ts';

const REQUIRED = { type: 'string', demandOption: true, requiresArg: true } as const;

export const guardDiffCommand = defineCommand({
  usage: 'diff',
  summary: 'Find the commands that one guard refuses and another lets through',
  options: (cli) =>
    cli.options({
      corpus: { ...REQUIRED, describe: 'A file with one command a line, as a JSON string or object' },
      base: { ...REQUIRED, describe: 'The command line of the PreToolUse hook in use today' },
      branch: { ...REQUIRED, describe: 'The command line of the hook that is to replace it' },
      shell: {
        choices: SHELLS,
        array: true,
        default: ['bash'] as const,
        requiresArg: true,
        describe: 'The shell of lines that name no tool; repeat it for both',
      },
      jobs: { type: 'string', requiresArg: true, describe: 'How many guards to run at once [default: one a core]' },
      timeout: { type: 'string', default: '10', requiresArg: true, describe: 'Seconds to wait for each answer' },
      ...FULL_COMMANDS_OPTION,
      ...JSON_OPTION,
    }),
  examples: [
    [
      'guard diff --corpus commands.jsonl --base "bash old-guard.sh" --branch "drive-litter hook pre-tool-use"',
      'Check a move from an old guard',
    ],
  ],
  async run(options, { env, cwd, terminal }) {
    const jobs = options.jobs === undefined ? availableParallelism() : Math.ceil(positive('jobs', options.jobs, 256));
    const timeoutSeconds = positive('timeout', options.timeout, 3600);
    const blank = (['base', 'branch'] as const).find((side) => options[side].trim() === '');
    if (blank) throw new UserError(`--${blank} needs the command line of a guard`);

    const shared = { env, cwd, timeoutSeconds };
    const guards = { base: { ...shared, command: options.base }, branch: { ...shared, command: options.branch } };
    const questions = questionsIn(options.corpus, options.shell, diskReader);
    const progress = showProgress();
    const onAnswer = (count: number): void =>
      progress.say(`Asked both guards about ${count} of ${questions.length} calls`);
    const answers = await compareGuards(guards, questions, jobs, onAnswer).finally(() => progress.clear());
    const cells = answers.map((cell) => {
      const form = GUARDED_TOOLS[cell.tool];
      const shell = 'shell' in form ? form.shell : undefined;
      return options.fullCommands ? cell : { ...cell, text: quote(shell, { ...cell, offset: 0 }, false).text };
    });

    const differences = cells
      .filter(({ base, branch }) => base !== branch)
      .map(({ place, tool, text, base, branch }) => ({ place, tool, text, base, branch }));
    if (options.json) terminal.printJson({ ...tally(cells), differences });
    else terminal.print(describeDifferential(cells));
    return cells.some(isLost) ? EXIT.found : EXIT.ok;
  },
});

function positive(option: string, text: string, most: number): number {
  const value = Number(text);
  if (value > 0 && value <= most) return value;
  throw new UserError(`--${option} takes a number above 0 and up to ${most}, not "${text}"`);
}
