import { MAX_NESTING } from '../shell/budget.ts';
import { partForWindows } from './analysis.ts';
import { CATALOGUE, enabledRules, levelOf, type RuleName } from './catalogue.ts';
import type { Hit, Analysis } from './rule.ts';
import { unreadableHits } from './unreadable.ts';

export interface Objection extends Hit {
  rule: RuleName | 'budget-exhausted';
  level: 'warn' | 'deny';
  /** It would be a refusal, but for a comment in the call. */
  isWaived?: boolean;
}

export const BUDGET_EXHAUSTED: Objection = {
  rule: 'budget-exhausted',
  level: 'deny',
  span: { start: 0, end: 0, text: '' },
  message: `This is too long (1 MiB at most), too deeply nested (${MAX_NESTING} levels) or too much work to check. Split it up.`,
};

/**
 * What the enabled rules have against an analysis, added to the objections to `earlier` parts of the same call.
 * Refusals come first, and there are at most `limit` for each rule and level.
 */
export function objectionsTo(
  analysis: Analysis,
  limit = Number.POSITIVE_INFINITY,
  earlier: Objection[] = [],
): Objection[] {
  const rules = enabledRules(analysis.context);
  const found = { deny: new Map<string, Objection>(), warn: new Map<string, Objection>() };
  if (analysis.budgetExhausted && rules.length > 0) found.deny.set('budget', BUDGET_EXHAUSTED);
  const onWindows = partForWindows(analysis);
  for (const rule of rules) {
    const denies = levelOf(rule, analysis.context) === 'deny';
    const room = { deny: limit, warn: limit };
    for (const hit of hitsOf(rule, CATALOGUE[rule].kind === 'litter' ? onWindows : analysis, earlier)) {
      const level = denies && !hit.onlyWarns ? 'deny' : 'warn';
      const key = `${hit.span.start} ${rule} ${hit.message}`;
      if (!found[level].has(key) && room[level]-- > 0) found[level].set(key, { ...hit, rule, level });
      if (room[denies ? 'deny' : 'warn'] <= 0) break;
    }
  }
  return [...found.deny.values(), ...found.warn.values()];
}

function hitsOf(rule: RuleName, analysis: Analysis, earlier: Objection[]): Iterable<Hit> {
  // Nearly every call is of this kind, and measuring asks every rule about each.
  if (earlier.length === 0 && analysis.unread.length === 0) return CATALOGUE[rule].check(analysis);
  return inTurn(
    earlier.filter((objection) => objection.rule === rule),
    CATALOGUE[rule].check(analysis),
    unreadableHits(CATALOGUE[rule], analysis),
  );
}

function* inTurn(...sources: Iterable<Hit>[]): Iterable<Hit> {
  for (const source of sources) yield* source;
}
