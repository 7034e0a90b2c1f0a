import type { Analysis, Hit, Rule } from '../../rule.ts';
import { foreignCommands } from './commands.ts';
import { powerShellVariables } from './powershell-variables.ts';
import { unexpandedPaths } from './unexpanded-paths.ts';

export const wrongShell: Rule = {
  kind: 'litter',
  level: 'deny',
  summary: "Another shell's variables or commands (a loud failure only warns)",
  check,
};

function* check(analysis: Analysis): Iterable<Hit> {
  yield* unexpandedPaths(analysis);
  yield* powerShellVariables(analysis);
  yield* foreignCommands(analysis);
}
