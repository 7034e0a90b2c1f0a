import { findTypedPath } from '../../host/locate.ts';
import { NOT_WINDOWS } from '../../report/scan-text.ts';
import { hasPlaceToLook, statusOf, surveyScope } from '../../scan/scan.ts';
import { defineCommand, EXIT_FOR_STATUS } from '../command.ts';
import { openScope, SCOPE_OPTIONS } from '../scope.ts';
import { JSON_OPTION } from '../shared-options.ts';

const { drives, project, since } = SCOPE_OPTIONS;

export const blameCommand = defineCommand({
  usage: 'blame [paths..]',
  summary: 'Find the commands that made the litter',
  options: (cli) =>
    cli
      .positional('paths', {
        type: 'string',
        array: true,
        describe: 'Findings, or paths inside them',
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
        ...JSON_OPTION,
      }),
  examples: [
    ['blame', 'Search your transcripts and shell history for every finding'],
    ['blame D:/d/worktrees/measure', 'Only for one path inside a finding'],
    ['blame --project .', 'For the mangled names inside this project'],
  ],
  async run(options, context) {
    const { terminal, cwd } = context;
    const { findSources, ownHistoryPaths, ownTranscriptFolder } = await import('../../trace/records/sources.ts');
    const { blame } = await import('../../trace/blame/blame.ts');
    const { namedSubject, subjectAt } = await import('../../trace/blame/subjects.ts');
    const { blameDocument, blameLines } = await import('../../report/blame-report.ts');
    const { scanner, scope, withProgress } = await openScope(options, context);
    const { machine } = scanner;

    const transcripts = options.transcripts?.map((path) => findTypedPath(machine, path, cwd));
    const searched = [...new Set([...(transcripts ?? [ownTranscriptFolder(context)]), ...ownHistoryPaths(context)])];
    const { litter, candidates, unreadable } = await withProgress(() => surveyScope(scanner, scope));
    const named = options.paths ?? [];
    const bases = scope.project ? [cwd, scope.project.hostPath] : [cwd];
    const subjects =
      named.length > 0
        ? named.map((typed) => namedSubject(machine, candidates, typed, bases))
        : litter.map(({ candidate }) => subjectAt(machine, candidate));

    const hasScope = hasPlaceToLook(machine, scope);
    const status = hasScope ? statusOf(subjects, unreadable) : 'not-windows';
    const report = {
      ...blame(machine, subjects, findSources(subjects.length > 0 ? searched : [])),
      searched,
      unreadable,
    };
    if (options.json) terminal.printJson({ status, ...blameDocument(report) });
    else terminal.print(hasScope ? blameLines(report, terminal.style, Date.now()) : NOT_WINDOWS);
    return EXIT_FOR_STATUS[status];
  },
});
