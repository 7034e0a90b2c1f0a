// The one table of rules. A new rule is a file in rules/ or policy/, and a row here.
import type { Config, RuleLevel } from '../config/vocabulary.ts';
import type { GuardSettings } from './context.ts';
import type { Rule } from './rule.ts';
import { commitConvention } from './policy/commit-convention.ts';
import { dangerousGit } from './policy/dangerous-git.ts';
import { hookBypass } from './policy/hook-bypass.ts';
import { noVerify } from './policy/no-verify.ts';
import { noncanonicalCommit } from './policy/noncanonical-commit.ts';
import { backslashPath } from './rules/backslash-path.ts';
import { driveRootTmp } from './rules/drive-root-tmp.ts';
import { exportedSuppressor } from './rules/exported-suppressor.ts';
import { mangledArgument } from './rules/mangled-argument.ts';
import { nulRedirect } from './rules/nul-redirect.ts';
import { phantomRemoval } from './rules/phantom-removal.ts';
import { silentCmd } from './rules/silent-cmd.ts';
import { unconvertedPath } from './rules/unconverted-path/index.ts';
import { unsafeDelete } from './rules/unsafe-delete/index.ts';
import { worktreeInsideRepo } from './rules/worktree-inside-repo.ts';
import { worktreePrune } from './rules/worktree-prune.ts';
import { wrongShell } from './rules/wrong-shell/index.ts';

/** Findings are reported in this order. */
const RULES = {
  'exported-suppressor': exportedSuppressor,
  'unconverted-path': unconvertedPath,
  'drive-root-tmp': driveRootTmp,
  'nul-redirect': nulRedirect,
  'backslash-path': backslashPath,
  'phantom-removal': phantomRemoval,
  'unsafe-delete': unsafeDelete,
  'silent-cmd': silentCmd,
  'wrong-shell': wrongShell,
  'worktree-prune': worktreePrune,
  'mangled-argument': mangledArgument,
  'worktree-inside-repo': worktreeInsideRepo,
  'dangerous-git': dangerousGit,
  'no-verify': noVerify,
  'commit-convention': commitConvention,
  'noncanonical-commit': noncanonicalCommit,
  'hook-bypass': hookBypass,
} satisfies Record<string, Rule>;

export type RuleName = keyof typeof RULES;

export const CATALOGUE: Record<RuleName, Rule> = RULES;

export const RULE_NAMES = Object.keys(CATALOGUE) as RuleName[];

export function levelOf(rule: RuleName, { config, windows }: GuardSettings): RuleLevel {
  const { kind, level } = CATALOGUE[rule];
  return kind === 'litter' && !windows ? 'off' : (config.rules[rule] ?? level);
}

export function enabledRules(settings: GuardSettings): RuleName[] {
  return RULE_NAMES.filter((rule) => levelOf(rule, settings) !== 'off');
}

export interface ListedRule extends Pick<Rule, 'kind' | 'level' | 'summary'> {
  name: RuleName;
  defaultLevel: RuleLevel;
}

export function listRules({ rules }: Config): ListedRule[] {
  return RULE_NAMES.map((name) => {
    const { kind, level, summary } = CATALOGUE[name];
    return { name, kind, level: rules[name] ?? level, summary, defaultLevel: level };
  });
}
