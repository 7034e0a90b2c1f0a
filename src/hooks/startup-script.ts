import { localContext } from '../guard/local-context.ts';
import { analyse } from '../guard/analysis.ts';
import { DEFAULT_CONFIG } from '../config/load.ts';
import { type Environment, homeFolder } from '../host/environment.ts';
import type { Shell, Variables } from '../shell/model.ts';
import { quoteForAnyShell } from '../shell/paste-quote.ts';

const NEXT_COMMAND = 'drive-litter-next-command';

/**
 * The watched variables that a command would inherit once its shell has sourced `script`. An export inside a
 * subshell, or in a function that the script only defines, does not reach it.
 */
export function variablesAfter(shell: Shell, script: string, environment: Environment): Variables {
  // The reader knows `~` only when it lies on a drive, and these scripts source their neighbours through it.
  const home = quoteForAnyShell(environment.env.HOME || homeFolder(environment));
  const command = `${shell === 'bash' && home ? `HOME=${home}\n` : ''}${script}\n\n${NEXT_COMMAND}\n`;
  const { commands, exports, budgetExhausted } = analyse({ shell, command }, localContext(environment, DEFAULT_CONFIG));
  if (budgetExhausted) throw new Error('it is too long or too deeply nested to read');
  const next = commands.findLast(({ program }) => program === NEXT_COMMAND);
  // After a syntax error the end is never reached, but what was exported before it stands.
  return next?.env ?? new Map(exports.map(({ name, variable }) => [name, variable]));
}
