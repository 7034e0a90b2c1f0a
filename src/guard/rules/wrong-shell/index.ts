import type { Analysis, Hit, Rule } from '../../rule.ts';
import { foreignCommands } from './commands.ts';
import { foreignSyntaxInPowerShell } from './in-powershell.ts';
import { powerShellVariables } from './powershell-variables.ts';
import { unexpandedPaths } from './unexpanded-paths.ts';
import { unsetVariables } from './unset-variables.ts';

export const wrongShell: Rule = {
  kind: 'litter',
  level: 'deny',
  summary: "Another shell's variables, commands or syntax (a loud failure only warns)",
  check,
  respellings: { bash: ['single-quotes'] },
};

function* check(analysis: Analysis): Iterable<Hit> {
  yield* unexpandedPaths(analysis);
  yield* powerShellVariables(analysis);
  yield* foreignCommands(analysis);
  yield* foreignSyntaxInPowerShell(analysis);
  yield* unsetVariables(analysis);
}
