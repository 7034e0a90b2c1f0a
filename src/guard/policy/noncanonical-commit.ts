import { isKnown, type Word } from '../../shell/model.ts';
import { type Correction, replaceSpan } from '../edits.ts';
import { commitMessages } from '../git-command.ts';
import type { Analysis, Hit, Rule } from '../rule.ts';
import { mayHideCommit } from '../unreadable.ts';

export const noncanonicalCommit: Rule = {
  kind: 'policy',
  level: 'off',
  summary: 'A commit message that the shell would expand',
  check,
  riskInUnread: mayHideCommit,
};

function check({ gitCommands }: Analysis): Hit[] {
  return gitCommands
    .flatMap(commitMessages)
    .filter(({ expands, value }) => expands || !isKnown(value))
    .map((word) => ({
      span: word,
      message:
        'The shell would expand $ or backticks in this commit message, and may run part of it. ' +
        'Put it in single quotes, or pass a file with -F.',
      correction: inSingleQuotes(word),
    }));
}

/** Only for prose, in which the expansion is an accident. `-m "$message"` is meant, and quoting it would be wrong. */
function inSingleQuotes(word: Word): Correction | undefined {
  const [, option = '', prose] = /^(-[\w=-]+)?"(?!\$)([^'"\\\u2018-\u201e]*)"$/.exec(word.text) ?? [];
  // PowerShell's `n`n is meant as a blank line.
  return prose && !prose.includes('`n`') ? replaceSpan(word, `${option}'${prose}'`) : undefined;
}
