// What a config file may say. The rules' names are in guard/catalogue.ts.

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
  /** Names that need no second copy, in the syntax of `.gitignore`. */
  disposable: string[];
  /** When false, the hook only refuses and warns. It is on unless a file says otherwise. */
  autoFix?: boolean | undefined;
  rules: Partial<Record<string, RuleLevel>>;
  allow: AllowToken[];
  commitSubjectPattern?: RegExp | undefined;
}
