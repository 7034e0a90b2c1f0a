import type { Variable } from '../../shell/model.ts';
import { optionsNamed } from '../../shell/options.ts';
import { dropOption, dropVariable } from '../corrections.ts';
import type { Correction } from '../edits.ts';
import type { GitCommand } from '../git-command.ts';
import type { Analysis, Hit, Rule } from '../rule.ts';
import { mayRunGit } from '../unreadable.ts';

export const noVerify: Rule = {
  kind: 'policy',
  level: 'off',
  summary: "A commit or push that skips git's hooks",
  check,
  riskInUnread: mayRunGit,
};

const HOOKS_PATH = /core\.hookspath/i;

function* check({ gitCommands }: Analysis): Iterable<Hit> {
  for (const call of gitCommands) {
    if (call.verb !== 'commit' && call.verb !== 'push') continue;
    for (const [bypass, correction] of bypassesOf(call)) {
      const message = `${bypass} skips the hooks that check this ${call.verb}. Run them, and mend what they report.`;
      yield { span: call.command, message, correction };
    }
  }
}

function* bypassesOf(call: GitCommand): Iterable<[string, Correction]> {
  for (const option of optionsNamed(call, `--no-verify --no-verif --no-veri${call.verb === 'commit' ? ' -n' : ''}`)) {
    yield [option.name, dropOption(option)];
  }
  for (const option of optionsNamed(call.globals, '-c --config-env')) {
    if (HOOKS_PATH.test(option.value?.value ?? '')) yield ['Overriding core.hooksPath', dropOption(option)];
  }
  for (const [name, variable] of call.command.env) {
    if (turnsHooksOff(name, variable)) yield [`Setting ${name}`, dropVariable(name, variable)];
  }
}

/** An inherited variable is the user's own choice, not the command's. */
function turnsHooksOff(name: string, { value, scope }: Variable): boolean {
  if (scope === 'inherited') return false;
  return name === 'HUSKY' || name === 'LEFTHOOK' ? /^(?:0|false)$/i.test(value) : HOOKS_PATH.test(value);
}
