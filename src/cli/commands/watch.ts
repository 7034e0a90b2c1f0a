import { causeOf, UserError } from '../../host/errors.ts';
import { asJson } from '../../report/terminal.ts';
import { defineCommand, EXIT } from '../command.ts';
import { openScope, scopeArguments } from '../scope.ts';

const OPTIONS = {
  strict: {
    type: 'boolean',
    describe: 'Also fail on any other new root folder, and on writes to the likes of C:\\home',
  },
  project: { type: 'string', requiresArg: true, describe: 'Also watch for mangled names inside this folder' },
  json: { type: 'boolean', describe: "Print one JSON document, after the command's own output" },
  'json-file': { type: 'string', requiresArg: true, describe: 'Write the JSON document to this file' },
} as const;

export const watchCommand = defineCommand({
  usage: 'watch [command..]',
  summary: 'Run a command, and fail if litter is made or written to meanwhile',
  options: (cli) =>
    cli
      .positional('command', {
        type: 'string',
        array: true,
        describe: 'The program and its arguments. Options go before it',
      })
      .options(OPTIONS),
  examples: [
    ['watch -- npm test', "Exit 1 on litter, else with the command's own code"],
    ['watch --strict -- npm test', 'Allow no new root folder at all'],
    ['watch --project . -- npm test', 'Also catch a nul or a flattened path in this project'],
  ],
  takesCommand: { options: OPTIONS },
  async run(options, context) {
    const { terminal } = context;
    const { jsonFile } = options;
    const command = (options['--'] ?? []) as string[];
    if (!command[0]) throw new UserError('Give the command to run, as in: drive-litter watch -- npm test');
    // The modules load a turn later, while another process is probing the drives.
    const [{ scanner, scope }, [{ watchRun }, { watchFolder }, { runChild }, report]] = await Promise.all([
      openScope({ project: options.project }, context),
      new Promise((resolve) => setImmediate(resolve)).then(() =>
        Promise.all([
          import('../../trace/watch/watch.ts'),
          import('../../host/folder-watch.ts'),
          import('../../host/child.ts'),
          import('../../report/watch-report.ts'),
        ]),
      ),
    ]);
    // Emptied first, so that a bad path costs no run and an old report cannot pass for this one.
    if (jsonFile !== undefined) await saveReport(jsonFile, '');
    const isStrict = Boolean(options.strict);
    const settings = { project: scope.project, isStrict };
    const result = await watchRun(scanner, watchFolder, () => runChild(command, context), settings);

    const document = report.watchDocument(result, command);
    if (options.json) terminal.printJson(document);
    else
      terminal.printError(
        report.watchLines(result, isStrict, {
          style: terminal.style,
          now: Date.now(),
          scopeArguments: scopeArguments(scope),
        }),
      );
    if (jsonFile !== undefined) await saveReport(jsonFile, `${asJson({ schemaVersion: 1, ...document })}\n`);
    return result.litter.length > 0 || (isStrict && result.newFolders.length > 0) ? EXIT.found : result.exitCode;
  },
});

async function saveReport(path: string, text: string): Promise<void> {
  const { default: fs } = await import('fs-extra');
  try {
    await fs.outputFile(path, text);
  } catch (error) {
    throw new UserError(`--json-file cannot write ${path}: ${causeOf(error)}`);
  }
}
