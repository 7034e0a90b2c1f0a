import { parseAge } from '../../scan/since.ts';
import { defineCommand, EXIT } from '../command.ts';
import { openScope, SCOPE_OPTIONS, scopeArguments } from '../scope.ts';
import { JSON_OPTION } from '../shared-options.ts';

export const worktreesCommand = defineCommand({
  usage: 'worktrees [folders..]',
  summary: 'List linked worktrees, and which of them are finished',
  options: (cli) =>
    cli
      .positional('folders', {
        type: 'string',
        array: true,
        describe: 'Search these for repositories. With none: the current repository, or outside one, --all',
      })
      .options({
        all: { type: 'boolean', describe: "Search the home folder, the fixed drives and the agents' folders" },
        repo: { ...SCOPE_OPTIONS.repo, describe: 'List the worktrees of this repository instead of the current one' },
        'older-than': { type: 'string', requiresArg: true, describe: 'How long one must be idle, instead of 1d' },
        ...JSON_OPTION,
      })
      .epilogue('Exit codes: 0 listed, 2 error, 3 listed but not everything could be read.'),
  examples: [
    ['worktrees', "The current repository's, largest first"],
    ['worktrees D:/repos', 'Those of every repository in a folder'],
    ['worktrees --all', 'Those of the whole machine, and what failed removals left'],
  ],
  async run(options, context) {
    const { Selection } = await import('../../selection/selection.ts');
    const { isUnread, judgeWorktrees } = await import('../../selection/worktrees.ts');
    const { worktreesDocument, worktreesLines } = await import('../../report/worktrees-report.ts');
    const { terminal } = context;
    const { olderThan } = options;
    const clock = { now: Date.now(), olderThanMs: olderThan === undefined ? undefined : parseAge(olderThan) };
    const { scanner, scope, withProgress } = await openScope(options, context);
    const list = await withProgress(() => judgeWorktrees(new Selection(scanner, scope), options, clock));
    const view = { style: terminal.style, now: Date.now(), scopeArguments: scopeArguments(scope), olderThan };
    if (options.json) terminal.printJson(worktreesDocument(list));
    else terminal.print(worktreesLines(list, view));
    return list.worktrees.some(isUnread) || list.unreadable.length > 0 ? EXIT.incomplete : EXIT.ok;
  },
});
