import { defineGroup } from '../command.ts';
import { guardCheckCommand } from './guard-check.ts';
import { guardDiffCommand } from './guard-diff.ts';
import { guardLintCommand } from './guard-lint.ts';
import { guardMeasureCommand } from './guard-measure.ts';
import { guardRulesCommand } from './guard-rules.ts';

export const guardCommand = defineGroup('guard', 'Judge shell commands and scripts without running them', [
  guardCheckCommand,
  guardRulesCommand,
  guardLintCommand,
  guardDiffCommand,
  guardMeasureCommand,
]);
