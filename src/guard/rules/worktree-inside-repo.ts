import { win32 } from 'node:path';
import { spell } from '../../paths/spellings.ts';
import { quoteForAnyShell } from '../../shell/paste-quote.ts';
import { resolvePath } from '../../shell/words.ts';
import { replaceSpan } from '../edits.ts';
import { type Analysis, type Hit, type Rule, shown } from '../rule.ts';

export const worktreeInsideRepo: Rule = {
  kind: 'litter',
  level: 'off',
  summary: 'A new worktree inside another checkout',
  check,
  needsDisk: true,
};

function* check({ gitCommands, context }: Analysis): Iterable<Hit> {
  for (const { verb, operands, command, cwd } of gitCommands) {
    const word = verb === 'worktree add' ? operands[0] : undefined;
    const target = word && resolvePath(command.shell, word.value, cwd);
    const checkout = target && context.disk.checkoutAround(target);
    if (!word || !target || !checkout) continue;
    const sibling = quoteForAnyShell(spell(`${checkout}-${win32.basename(target)}`, 'slash'));
    yield {
      span: word,
      message:
        `${shown(target)} lies inside the checkout ${shown(checkout)}, whose searches, builds and git clean would ` +
        'reach into it. Put the worktree beside the checkout.',
      correction: sibling ? replaceSpan(word, sibling) : undefined,
    };
  }
}
