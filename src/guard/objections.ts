import type { RuleName } from '../host/config-vocabulary.ts';
import { MAX_NESTING } from '../shell/budget.ts';
import { enabledRules, levelOf } from './catalogue.ts';
import type { Hit, Scene } from './rule.ts';
import { RULES } from './rules/index.ts';
import { unreadableHits } from './unreadable.ts';

export interface Objection extends Hit {
  rule: RuleName | 'budget-exhausted';
  level: 'warn' | 'deny';
}

export const BUDGET_EXHAUSTED: Objection = {
  rule: 'budget-exhausted',
  level: 'deny',
  span: { start: 0, end: 0, text: '' },
  message: `This is too long (1 MiB, once expanded) or too deeply nested (${MAX_NESTING} levels) to check. Split it up.`,
};

/**
 * What the enabled rules have against a scene, added to the objections to `earlier` parts of the same call.
 * Refusals come first, and there are at most `limit` for each rule and level.
 */
export function objectionsTo(scene: Scene, limit = Number.POSITIVE_INFINITY, earlier: Objection[] = []): Objection[] {
  const rules = enabledRules(scene.context);
  const found = { deny: new Map<string, Objection>(), warn: new Map<string, Objection>() };
  if (scene.budgetExhausted && rules.length > 0) found.deny.set('budget', BUDGET_EXHAUSTED);
  for (const rule of rules) {
    const denies = levelOf(rule, scene.context) === 'deny';
    const room = { deny: limit, warn: limit };
    for (const hit of hitsOf(rule, scene, earlier)) {
      const level = denies && !hit.mild ? 'deny' : 'warn';
      const key = `${hit.span.start} ${rule} ${hit.message}`;
      if (!found[level].has(key) && room[level]-- > 0) found[level].set(key, { ...hit, rule, level });
      if (room[denies ? 'deny' : 'warn'] <= 0) break;
    }
  }
  return [...found.deny.values(), ...found.warn.values()];
}

function hitsOf(rule: RuleName, scene: Scene, earlier: Objection[]): Iterable<Hit> {
  // Nearly every call is of this kind, and measuring asks every rule about each.
  if (earlier.length === 0 && scene.unread.length === 0) return RULES[rule](scene);
  return inTurn(
    earlier.filter((objection) => objection.rule === rule),
    RULES[rule](scene),
    unreadableHits(rule, scene),
  );
}

function* inTurn(...sources: Iterable<Hit>[]): Iterable<Hit> {
  for (const source of sources) yield* source;
}
