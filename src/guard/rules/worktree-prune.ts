import { hasOption } from '../../shell/options.ts';
import { insertAfter } from '../edits.ts';
import type { Analysis, Hit, Rule } from '../rule.ts';

export const worktreePrune: Rule = {
  kind: 'litter',
  level: 'warn',
  summary: 'git worktree prune without -n',
  check,
};

function check({ gitCommands }: Analysis): Hit[] {
  return gitCommands
    .filter((call) => call.verb === 'worktree prune' && !hasOption(call, '-n --dry-run -h --help'))
    .map(({ command, verbWord }) => ({
      span: command,
      message:
        'git worktree prune drops every worktree that this git cannot find, live ones too: on an unplugged drive, ' +
        'or made under WSL. See what it would drop with -n; drive-litter clean deregisters just one.',
      correction: insertAfter(verbWord, ' -n'),
    }));
}
