// What is known of each rule without loading it.
import { type Config, RULE_NAMES, type RuleLevel, type RuleName } from '../config/vocabulary.ts';
import type { GuardSettings } from './context.ts';

export interface RuleEntry {
  /** Litter rules apply on Windows; policy rules apply anywhere. */
  kind: 'litter' | 'policy';
  level: RuleLevel;
  summary: string;
}

const litter = (level: RuleLevel, summary: string): RuleEntry => ({ kind: 'litter', level, summary });
const policy = (summary: string): RuleEntry => ({ kind: 'policy', level: 'off', summary });

export const CATALOGUE: Record<RuleName, RuleEntry> = {
  'exported-suppressor': litter('deny', 'Path conversion turned off for a whole shell'),
  'unconverted-path': litter('deny', '/d/x reaching a Windows program as it is (a read only warns)'),
  'drive-root-tmp': litter('deny', 'A write to C:\\tmp, or to a /tmp that is not converted'),
  'nul-redirect': litter('deny', '>nul in Bash, which makes a file'),
  'backslash-path': litter('deny', 'An unquoted C:\\x in Bash (a read only warns)'),
  'phantom-removal': litter('deny', 'Deleting a phantom tree that holds a worktree'),
  'worktree-prune': litter('warn', 'git worktree prune without -n'),
  'mangled-argument': litter('warn', 'A <rev>:<path> that Git Bash will rewrite'),
  'worktree-inside-repo': litter('off', 'A new worktree inside another checkout'),
  'dangerous-git': policy('Git commands that discard work or overwrite history'),
  'no-verify': policy("A commit or push that skips git's hooks"),
  'commit-convention': policy('A commit subject that fails commitSubjectPattern'),
  'noncanonical-commit': policy('A commit message that the shell would expand'),
  'hook-bypass': policy('Literal text written into a project file from the shell'),
};

export function levelOf(rule: RuleName, { config, windows }: GuardSettings): RuleLevel {
  const { kind, level } = CATALOGUE[rule];
  return kind === 'litter' && !windows ? 'off' : (config.rules[rule] ?? level);
}

export function enabledRules(settings: GuardSettings): RuleName[] {
  return RULE_NAMES.filter((rule) => levelOf(rule, settings) !== 'off');
}

export interface ListedRule extends RuleEntry {
  name: RuleName;
  defaultLevel: RuleLevel;
}

export function listRules({ rules }: Config): ListedRule[] {
  return RULE_NAMES.map((name) => {
    const entry = CATALOGUE[name];
    return { name, ...entry, level: rules[name] ?? entry.level, defaultLevel: entry.level };
  });
}
