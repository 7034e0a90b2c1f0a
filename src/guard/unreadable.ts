// What a rule refuses because it could not be read. Every flag is weighed; a token waives only its own.
import type { AllowToken } from '../config/vocabulary.ts';
import type { Flag, Unread } from '../shell/model.ts';
import { type Analysis, type Hit, type Rule, shown } from './rule.ts';

const CAUSES: Record<Flag, string> = {
  'dynamic-invocation': 'what it runs is computed',
  launcher: 'it launches a computed command',
  'special-construct': 'its syntax is broken, or not modelled',
  'herestring-unbalanced': 'a here-string never closes',
  'herestring-subexpr': 'a $( ) in a here-string cannot be read',
  'herestring-comment-char': 'a # stands before the opening of a here-string',
};

function tokenFor(flag: Flag): AllowToken | undefined {
  return flag === 'herestring-comment-char' ? undefined : `ps-unparsable-${flag}`;
}

export function* unreadableHits(rule: Rule, analysis: Analysis): Iterable<Hit> {
  const { unread, context } = analysis;
  const reported = new Set<Flag>();
  for (const part of unread) {
    const token = tokenFor(part.flag);
    if (reported.has(part.flag) || (token && context.config.allow.includes(token))) continue;
    const risk = rule.riskInUnread?.(part, analysis);
    if (!risk) continue;
    reported.add(part.flag);
    const waiver = token ? `, or add ${token} to "allow" in the config` : '';
    const problem = `${shown(part.text)} cannot be checked, because ${CAUSES[part.flag]} (${part.flag}), and ${risk}`;
    yield { span: part, message: `${problem}. Write the command out plainly${waiver}.` };
  }
}

/** Without the quotes and escapes that could split a name. */
export function lettersOf({ text }: Unread): string {
  return text.replace(/['"`^]/g, '');
}

export function mayRunGit(part: Unread): string | undefined {
  return part.runsAnything || /\bgit\b/i.test(lettersOf(part)) ? 'it may run git' : undefined;
}

export function mayHideCommit(part: Unread): string | undefined {
  return part.flag === 'herestring-comment-char' ? 'it may hide a commit message' : mayRunGit(part);
}
