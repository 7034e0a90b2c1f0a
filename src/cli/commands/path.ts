import { UserError } from '../../host/errors.ts';
import { askCygpath, toWindowsForm } from '../../host/windows-form.ts';
import { isPrintable } from '../../paths/printable.ts';
import { defineCommand, EXIT } from '../command.ts';
import { JSON_OPTION } from '../shared-options.ts';

export const pathCommand = defineCommand({
  usage: 'path [paths..]',
  summary: 'Print paths in the form that Windows programs need',
  options: (cli) =>
    cli.positional('paths', { type: 'string', array: true, describe: 'In any spelling' }).options({
      windows: { type: 'boolean', alias: 'w', describe: 'Use backslashes' },
      ...JSON_OPTION,
    }),
  examples: [
    ['path /d/work', 'Prints D:/work on Windows, and /d/work elsewhere'],
    ['path -w /mnt/d/work', 'Prints D:\\work'],
  ],
  async run({ paths: inputs = [], windows, json }, context) {
    if (inputs.length === 0) throw new UserError('Name at least one path');
    if (inputs.includes('')) throw new UserError('A path cannot be empty');

    async function convert(input: string): Promise<string> {
      if (context.platform !== 'win32') return input;
      const path = await toWindowsForm(input, context, askCygpath);
      return windows ? path : path.replaceAll('\\', '/');
    }
    const results = await Promise.all(inputs.map(async (input) => ({ input, path: await convert(input) })));

    // Scripts use these lines as paths, so one cannot be escaped for the terminal's sake.
    const unprintable = results.find(({ path }) => !isPrintable(path));
    if (json) context.terminal.printJson({ paths: results });
    else if (unprintable) throw new UserError(`${unprintable.input} holds a control character`, '--json can print it.');
    else context.terminal.print(results.map(({ path }) => path));
    return EXIT.ok;
  },
});
