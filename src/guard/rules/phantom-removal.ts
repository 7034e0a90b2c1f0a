import { spell } from '../../paths/spellings.ts';
import type { WindowsPath } from '../../paths/windows-path.ts';
import type { Command } from '../../shell/model.ts';
import { quoteForAnyShell } from '../../shell/paste-quote.ts';
import { type Correction, replaceSpan } from '../edits.ts';
import { actualPath } from '../paths/uses.ts';
import { type Analysis, type Hit, type Rule, shown } from '../rule.ts';
import { phantomOf, tempSinkOf } from '../sinks.ts';

export const phantomRemoval: Rule = {
  kind: 'litter',
  level: 'deny',
  summary: 'Deleting a phantom tree that holds a worktree',
  check,
  needsDisk: true,
};

/** No other tree is searched, so deleting an ordinary folder costs no disk access. */
const MAY_BE_LITTER = /^.:\\(?:[a-z]|mnt|cygdrive|tmp)(?:\\|$)/i;

function* check({ paths, context }: Analysis): Iterable<Hit> {
  for (const use of paths) {
    // `D:\d\*` takes all that `D:\d` holds.
    const tree = use.access === 'remove' ? actualPath(use)?.replace(/\\\*$/, '') : undefined;
    const worktree = tree && MAY_BE_LITTER.test(tree) ? context.disk.worktreeIn(tree) : undefined;
    if (!tree || !worktree) continue;
    const litter = tempSinkOf(worktree, context) ? tree : phantomOf(worktree, context)?.root;
    if (!litter) continue;
    const removesMore = (): boolean =>
      paths.some((other) => other !== use && other.command === use.command && other.access === 'remove');
    yield {
      span: use.word,
      message:
        `Deleting ${shown(tree)} would take the git worktree ${shown(worktree)} with any work in it, and leave it ` +
        'registered. drive-litter clean deregisters it first, and can be undone.',
      // Replacing the command would quietly drop its other deletions.
      correction: use.command && !removesMore() ? cleanInstead(use.command, litter) : undefined,
    };
  }
}

function cleanInstead(command: Command, litter: WindowsPath): Correction | undefined {
  const argument = quoteForAnyShell(spell(litter, 'slash'));
  if (!argument) return undefined;
  // Git Bash rewrites `//s` on its way to cmd, so that command's own text is not in the source: take all its words.
  return (source) => {
    const text = source.slice(command.start, command.end);
    return replaceSpan(
      command.shell === 'cmd' ? { ...command, text } : command,
      `drive-litter clean ${argument}`,
    )(source);
  };
}
