import { listRules } from '../../guard/catalogue.ts';
import { configPath } from '../../config/load.ts';
import { ruleLines } from '../../report/guard-text.ts';
import { defineCommand, EXIT } from '../command.ts';
import { loadCommandConfig } from '../scope.ts';
import { JSON_OPTION } from '../shared-options.ts';

export const guardRulesCommand = defineCommand({
  usage: 'rules',
  summary: 'List the rules, and the level that each is set to',
  options: (cli) => cli.options(JSON_OPTION),
  examples: [['guard rules', 'See which rules are on']],
  async run({ json }, context) {
    const rules = listRules(await loadCommandConfig(context));
    if (json) context.terminal.printJson({ rules });
    else context.terminal.print(ruleLines(rules, configPath(context)));
    return EXIT.ok;
  },
});
