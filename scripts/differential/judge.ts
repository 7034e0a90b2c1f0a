// Each tree runs its own copy of this file, on its own rules. Keep Request and Reply compatible with older copies.
import { readFileSync } from 'node:fs';
import { toolCallOf } from '../../src/agents/claude/tools.ts';
import type { GuardAnswer } from '../../src/trace/diff/tally.ts';
import { localContext } from '../../src/guard/local-context.ts';
import { judge } from '../../src/guard/verdict.ts';
import { DEFAULT_CONFIG } from '../../src/config/load.ts';
import type { AllowToken } from '../../src/config/vocabulary.ts';
import { RULE_NAMES } from '../../src/guard/catalogue.ts';
import type { ToolName } from '../../src/agents/claude/tools.ts';

/** One call, put to one rule alone. */
export interface RuleQuestion {
  tool: ToolName;
  text: string;
  rule: string;
  allow: AllowToken[];
}

export interface Request {
  cwd: string;
  questions: RuleQuestion[];
}

export interface Reply {
  rules: readonly string[];
  /** Its hook corrects commands, and its config has `autoFix`. */
  corrects?: boolean;
  outcomes: GuardAnswer[];
}

const { cwd, questions } = JSON.parse(readFileSync(0, 'utf8')) as Request;
const context = localContext({ env: process.env, cwd, platform: process.platform }, DEFAULT_CONFIG);
const reply: Reply = { rules: RULE_NAMES, corrects: true, outcomes: questions.map(answer) };
process.stdout.write(JSON.stringify(reply));

function answer({ tool, text, rule, allow }: RuleQuestion): GuardAnswer {
  const rules = Object.fromEntries(RULE_NAMES.map((name) => [name, name === rule ? 'deny' : 'off'] as const));
  try {
    const { decision } = judge(toolCallOf({ tool, text }), { ...context, config: { ...DEFAULT_CONFIG, rules, allow } });
    return decision === 'deny' ? 'refused' : 'allowed';
  } catch {
    return 'crashed';
  }
}
