import { spell } from '../../paths/spellings.ts';
import { quoteForAnyShell } from '../../shell/paste-quote.ts';
import { replaceSpan } from '../edits.ts';
import { actualPath } from '../paths/uses.ts';
import { type Hit, type Scene, shown } from '../rule.ts';
import { phantomOf, tempSinkOf } from '../sinks.ts';

export function* phantomRemoval({ paths, context }: Scene): Iterable<Hit> {
  for (const use of paths) {
    // `D:\d\*` takes all that `D:\d` holds.
    const tree = use.access === 'remove' ? actualPath(use)?.replace(/\\\*$/, '') : undefined;
    const litter = tree && (phantomOf(tree, context)?.root ?? (tempSinkOf(tree, context) && tree));
    const worktree = tree && litter && context.disk.worktreeIn(tree);
    if (!worktree) continue;
    const argument = quoteForAnyShell(spell(litter, 'slash'));
    yield {
      span: use.word,
      message:
        `Deleting ${shown(tree)} would take the git worktree ${shown(worktree)} with any work in it, and leave it ` +
        'registered. drive-litter clean deregisters it first, and can be undone.',
      correction: use.command && argument ? replaceSpan(use.command, `drive-litter clean ${argument}`) : undefined,
    };
  }
}
