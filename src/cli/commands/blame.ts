import { findTypedPath } from '../../host/locate.ts';
import { NOT_WINDOWS } from '../../report/scan-text.ts';
import { hasPlaceToLook, statusOf, surveyScope } from '../../scan/scan.ts';
import { defineCommand, EXIT_FOR_STATUS } from '../command.ts';
import { openScope, SCOPE_OPTIONS } from '../scope.ts';
import { FULL_COMMANDS_OPTION, JSON_OPTION, VERBOSE_OPTION } from '../shared-options.ts';

const { drives, project, since } = SCOPE_OPTIONS;

export const blameCommand = defineCommand({
  usage: 'blame [paths..]',
  summary: 'Find the commands that made the litter',
  options: (cli) =>
    cli
      .positional('paths', {
        type: 'string',
        array: true,
        describe: 'Findings, or paths inside them; * matches within a name',
        defaultDescription: 'every finding',
      })
      .options({
        transcripts: {
          type: 'string',
          array: true,
          requiresArg: true,
          describe: 'Read this folder or file instead of your own transcripts',
        },
        drives,
        project,
        since,
        ...FULL_COMMANDS_OPTION,
        ...VERBOSE_OPTION,
        ...JSON_OPTION,
      }),
  examples: [
    ['blame', 'Search your transcripts and shell history for every finding'],
    ['blame D:/d/worktrees/measure', 'Only for one path inside a finding'],
    ['blame --project .', 'For the mangled names inside this project'],
  ],
  async run(options, context) {
    const { terminal, cwd } = context;
    const { findRecordFiles } = await import('../../trace/records/files.ts');
    const { blame } = await import('../../trace/blame/blame.ts');
    const { subjectsIn } = await import('../../trace/blame/subjects.ts');
    const { blameDocument } = await import('../../report/blame-json.ts');
    const { blameLines } = await import('../../report/blame-text.ts');
    const { readingProgress } = await import('../../report/record-text.ts');
    const { scanner, scope, say, withProgress } = await openScope(options, context);
    const { machine } = scanner;

    const named = options.transcripts?.map((path) => findTypedPath(machine, path, cwd));
    const survey = await withProgress(() => surveyScope(scanner, scope));
    const { unreadable } = survey;
    const subjects = subjectsIn(machine, survey, options.paths ?? [], scope.project);
    const result = await withProgress(async () => {
      const search = { named, withHistory: true, isListOnly: subjects.length === 0 };
      const records = await findRecordFiles(context, { ...search, onFile: (path) => say(`Opening ${path}`) });
      return blame(machine, subjects, records, readingProgress(say));
    });

    const hasScope = hasPlaceToLook(machine, scope);
    const status = hasScope ? statusOf(subjects, unreadable) : 'not-windows';
    const showsFullCommands = Boolean(options.fullCommands);
    const view = { style: terminal.style, now: Date.now(), verbose: Boolean(options.verbose), showsFullCommands };
    if (options.json) terminal.printJson({ status, ...blameDocument(result, unreadable, showsFullCommands) });
    else
      terminal.print(
        hasScope ? blameLines(result, unreadable, { ...view, machine, project: scope.project }) : NOT_WINDOWS,
      );
    return EXIT_FOR_STATUS[status];
  },
});
