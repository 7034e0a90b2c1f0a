// The names that a config file may use. They live here because the config is checked before any rule is loaded.

export const RULE_NAMES = [
  'exported-suppressor',
  'unconverted-path',
  'drive-root-tmp',
  'nul-redirect',
  'backslash-path',
  'phantom-removal',
  'worktree-prune',
  'mangled-argument',
  'worktree-inside-repo',
  'dangerous-git',
  'no-verify',
  'commit-convention',
  'noncanonical-commit',
  'hook-bypass',
] as const;
export type RuleName = (typeof RULE_NAMES)[number];

export const RULE_LEVELS = ['off', 'warn', 'deny'] as const;
export type RuleLevel = (typeof RULE_LEVELS)[number];

export const ALLOW_TOKENS = [
  'ps-unparsable-dynamic-invocation',
  'ps-unparsable-launcher',
  'ps-unparsable-special-construct',
  'ps-unparsable-herestring-unbalanced',
  'ps-unparsable-herestring-subexpr',
] as const;
export type AllowToken = (typeof ALLOW_TOKENS)[number];

export interface Config {
  /** Absolute paths, in whichever spelling the user wrote them. */
  ignore: string[];
  rules: Partial<Record<string, RuleLevel>>;
  allow: AllowToken[];
  commitSubjectPattern?: RegExp | undefined;
}
