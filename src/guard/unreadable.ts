// What a rule refuses because it could not be read. Every flag is weighed; a token waives only its own.
import type { AllowToken, RuleName } from '../config/vocabulary.ts';
import type { Command, Flag, Unread } from '../shell/model.ts';
import { SUPPRESSORS } from '../shell/variables.ts';
import { CATALOGUE } from './catalogue.ts';
import { type Hit, type Analysis, shown } from './rule.ts';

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

export function* unreadableHits(rule: RuleName, analysis: Analysis): Iterable<Hit> {
  const { unread, context } = analysis;
  const prefixes = rule === 'exported-suppressor' && unread.length > 0 ? suppressingPrefixes(analysis.commands) : [];
  const reported = new Set<Flag>();
  for (const part of unread) {
    const token = tokenFor(part.flag);
    if (reported.has(part.flag) || (token && context.config.allow.includes(token))) continue;
    const risk = riskOf(rule, part, prefixes);
    if (!risk) continue;
    reported.add(part.flag);
    const waiver = token ? `, or add ${token} to "allow" in the config` : '';
    const problem = `${shown(part.text)} cannot be checked, because ${CAUSES[part.flag]} (${part.flag}), and ${risk}`;
    yield { span: part, message: `${problem}. Write the command out plainly${waiver}.` };
  }
}

function suppressingPrefixes(commands: readonly Command[]): string[] {
  return SUPPRESSORS.filter((name) => commands.some(({ env }) => env.get(name)?.scope === 'prefix'));
}

function riskOf(rule: RuleName, { flag, text, runsAnything }: Unread, prefixes: string[]): string | undefined {
  const letters = text.replace(/['"`^]/g, '');
  if (rule === 'exported-suppressor') {
    // In `MSYS_NO_PATHCONV=1 "$tool"` the mention has been read, and is the safe prefix.
    const read = flag === 'dynamic-invocation' || flag === 'launcher' ? prefixes : [];
    const mentionsOf = (name: string): number => letters.match(new RegExp(name, 'gi'))?.length ?? 0;
    const hasUnread = SUPPRESSORS.some((name) => mentionsOf(name) > (read.includes(name) ? 1 : 0));
    return hasUnread ? 'it may turn path conversion off' : undefined;
  }
  if (CATALOGUE[rule].kind !== 'policy') return undefined;
  const judgesMessages = rule === 'commit-convention' || rule === 'noncanonical-commit';
  if (judgesMessages && flag === 'herestring-comment-char') return 'it may hide a commit message';
  return runsAnything || /\bgit\b/i.test(letters) ? 'it may run git' : undefined;
}
