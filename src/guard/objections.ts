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

/** What the enabled rules have against a call: refusals first, each once, and at most `limit` for each rule and level. */
export function objectionsTo(scene: Scene, limit = Number.POSITIVE_INFINITY): Objection[] {
  const rules = enabledRules(scene.context);
  const found = rules.flatMap((rule) => objectionsOf(rule, scene, limit));
  if (scene.budgetExhausted && rules.length > 0) found.unshift(BUDGET_EXHAUSTED);
  return [...found.filter(({ level }) => level === 'deny'), ...found.filter(({ level }) => level === 'warn')];
}

function objectionsOf(rule: RuleName, scene: Scene, limit: number): Objection[] {
  const denies = levelOf(rule, scene.context) === 'deny';
  const found = { deny: new Map<string, Objection>(), warn: new Map<string, Objection>() };
  for (const hits of [RULES[rule](scene), unreadableHits(rule, scene)]) {
    for (const hit of hits) {
      const level = denies && !hit.mild ? 'deny' : 'warn';
      if (found[level].size < limit) found[level].set(`${hit.span.start} ${hit.message}`, { ...hit, rule, level });
      else if (level === 'deny') break;
    }
  }
  return [...found.deny.values(), ...found.warn.values()];
}
