import { defineCommand, EXIT } from '../command.ts';
import { openScope, SCOPE_OPTIONS, scopeArguments } from '../scope.ts';
import { JSON_OPTION } from '../shared-options.ts';

const REPO_OPTION = {
  repo: { ...SCOPE_OPTIONS.repo, describe: 'List the worktrees of this repository instead of the current one' },
} as const;

export const worktreesCommand = defineCommand({
  usage: 'worktrees',
  summary: 'List linked worktrees, and which are merged and hold nothing',
  options: (cli) =>
    cli
      .options({ ...REPO_OPTION, ...JSON_OPTION })
      .epilogue('Exit codes: 0 listed, 2 error, 3 listed but not everything could be read.'),
  examples: [
    ['worktrees', "The current repository's, largest first"],
    ['worktrees --repo D:/repos/app --repo D:/repos/api', 'Those of two repositories'],
  ],
  async run(options, context) {
    const { Selection } = await import('../../selection/selection.ts');
    const { judgeWorktrees } = await import('../../selection/worktrees.ts');
    const { worktreesDocument, worktreesLines } = await import('../../report/worktrees-report.ts');
    const { terminal } = context;
    const { scanner, scope, withProgress } = await openScope(options, context);
    const worktrees = await withProgress(() => judgeWorktrees(new Selection(scanner, scope)));
    const view = { style: terminal.style, now: Date.now(), scopeArguments: scopeArguments(scope) };
    if (options.json) terminal.printJson(worktreesDocument(worktrees));
    else terminal.print(worktreesLines(worktrees, view));
    const isIncomplete = worktrees.some(
      ({ checkout, unreadable }) => checkout.state === 'unknown' || unreadable.length > 0,
    );
    return isIncomplete ? EXIT.incomplete : EXIT.ok;
  },
});
