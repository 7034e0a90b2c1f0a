// What a rule refuses because it could not be read. Every flag is weighed; a token waives only its own.
import type { AllowToken, RuleName } from '../host/config-vocabulary.ts';
import type { Flag, Unread } from '../shell/model.ts';
import { CATALOGUE } from './catalogue.ts';
import { type Hit, type Scene, shown } from './rule.ts';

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

export function* unreadableHits(rule: RuleName, { unread, context }: Scene): Iterable<Hit> {
  const reported = new Set<Flag>();
  for (const part of unread) {
    const token = tokenFor(part.flag);
    if (reported.has(part.flag) || (token && context.config.allow.includes(token))) continue;
    const risk = riskOf(rule, part);
    if (!risk) continue;
    reported.add(part.flag);
    const waiver = token ? `, or add ${token} to "allow" in the config` : '';
    const problem = `${shown(part.text)} cannot be checked, because ${CAUSES[part.flag]} (${part.flag}), and ${risk}`;
    yield { span: part, message: `${problem}. Write the command out plainly${waiver}.` };
  }
}

function riskOf(rule: RuleName, { flag, text, runsAnything }: Unread): string | undefined {
  const letters = text.replace(/['"`^]/g, '');
  if (rule === 'exported-suppressor') {
    return /MSYS_NO_PATHCONV|MSYS2_ARG_CONV_EXCL/i.test(letters) ? 'it may turn path conversion off' : undefined;
  }
  if (CATALOGUE[rule].kind !== 'policy') return undefined;
  const judgesMessages = rule === 'commit-convention' || rule === 'noncanonical-commit';
  if (judgesMessages && flag === 'herestring-comment-char') return 'it may hide a commit message';
  return runsAnything || /\bgit\b/i.test(letters) ? 'it may run git' : undefined;
}
