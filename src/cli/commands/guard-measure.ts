import { UserError } from '../../host/errors.ts';
import { findTypedPath } from '../../host/locate.ts';
import { SHELLS } from '../../shell/model.ts';
import { defineCommand, EXIT } from '../command.ts';
import { openScope } from '../scope.ts';
import { FULL_COMMANDS_OPTION, JSON_OPTION } from '../shared-options.ts';

export const guardMeasureCommand = defineCommand({
  usage: 'measure [paths..]',
  summary: 'Show how often each rule fires on your own commands',
  options: (cli) =>
    cli
      .positional('paths', {
        type: 'string',
        array: true,
        describe: 'Transcripts, folders of them, shell history or a corpus',
        defaultDescription: 'your own transcripts',
      })
      .options({
        shell: {
          choices: SHELLS,
          defaultDescription: 'bash',
          describe: 'The shell of commands that do not name their own',
        },
        samples: {
          type: 'string',
          requiresArg: true,
          default: '3',
          describe: 'How many samples to show for each rule',
        },
        ...FULL_COMMANDS_OPTION,
        ...JSON_OPTION,
      } as const),
  examples: [
    ['guard measure', "On your agents' transcripts"],
    ['guard measure ~/.bash_history --samples 20', 'On your shell history, with more to judge'],
  ],
  async run({ paths = [], shell, samples, fullCommands = false, json }, context) {
    const { terminal } = context;
    if (!/^\d{1,3}$/.test(samples)) throw new UserError(`--samples takes a number from 0 to 999, not "${samples}"`);
    const { findRecordFiles } = await import('../../trace/records/files.ts');
    const { measure } = await import('../../trace/measure/measure.ts');
    const { measureDocument, measureLines } = await import('../../report/measure-report.ts');
    const { readingProgress } = await import('../../report/record-text.ts');
    const { scanner, say, withProgress } = await openScope({}, context);
    const { machine } = scanner;

    const named = paths.map((path) => findTypedPath(machine, path, context.cwd));
    const records = await withProgress(() =>
      findRecordFiles(context, {
        named: named.length > 0 ? named : undefined,
        shell,
        onFile: (path) => say(`Opening ${path}`),
      }),
    );
    if (records.found.length === 0) {
      const [failure] = [...records.unreadable, ...records.unsupported];
      throw new UserError(
        failure
          ? `Cannot read ${failure.path}: ${failure.reason}`
          : `No transcripts were found in ${records.searched.join(', ')}`,
        'Name a transcript, a folder of them, a shell history file or a corpus.',
      );
    }
    const measurement = await withProgress(async () =>
      measure(machine, records, Number(samples), readingProgress(say)),
    );
    if (json) terminal.printJson(measureDocument(measurement, fullCommands));
    else terminal.print(measureLines(measurement, fullCommands, terminal.style));
    return EXIT.ok;
  },
});
