import { runInNewContext } from 'node:vm';
import { isKnown, type Word } from '../../shell/model.ts';
import { valuesOf } from '../../shell/options.ts';
import { sourcesOf } from '../corrections.ts';
import { firstOf, insertBefore } from '../edits.ts';
import { commitMessages, type GitCommand } from '../git-command.ts';
import { type Analysis, type Hit, type Rule, shown } from '../rule.ts';
import { mayHideCommit } from '../unreadable.ts';

export const commitConvention: Rule = {
  kind: 'policy',
  level: 'off',
  summary: 'A commit subject that fails commitSubjectPattern',
  check,
  riskInUnread: mayHideCommit,
};

const CONVENTIONAL_COMMITS = /^(?:build|chore|ci|docs|feat|fix|perf|refactor|revert|style|test)(?:\([^()]+\))?!?: \S/;

function* check({ gitCommands, context }: Analysis): Iterable<Hit> {
  const pattern = context.config.commitSubjectPattern ?? CONVENTIONAL_COMMITS;
  const matches = pattern === CONVENTIONAL_COMMITS ? (subject: string) => pattern.test(subject) : timeLimited(pattern);
  for (const call of gitCommands) {
    const word = messageOf(call);
    const [subject = ''] = word?.value.trimStart().split(/\r?\n/, 1) ?? [];
    if (!word || !isKnown(subject) || matches(subject)) continue;
    const canBeTyped = subject !== '' && matches(`chore: ${subject}`);
    const prefix = word.text.endsWith(subject) ? "chore:' '" : 'chore: ';
    yield {
      span: word,
      message: `The commit subject "${shown(subject)}" does not match ${shown(String(pattern))}.`,
      correction: canBeTyped
        ? firstOf(...sourcesOf(word).map((span) => insertBefore({ ...span, text: subject }, prefix)))
        : undefined,
    };
  }
}

function messageOf(call: GitCommand): Word | undefined {
  const readsStdin = call.verb === 'commit' && valuesOf(call, '-F --file').some(({ value }) => value === '-');
  return readsStdin ? call.command.stdin : commitMessages(call)[0];
}

const MATCHING_MS = 200;

/** The pattern may come from a cloned repository, and one that backtracks would outlast the hook. It then fails. */
function timeLimited(pattern: RegExp): (subject: string) => boolean {
  const deadline = performance.now() + MATCHING_MS;
  return (subject) => {
    const timeout = Math.floor(deadline - performance.now());
    try {
      return timeout > 0 && runInNewContext('pattern.test(subject)', { pattern, subject }, { timeout }) === true;
    } catch {
      return false;
    }
  };
}
