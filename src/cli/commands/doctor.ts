import { REPAIR_COMMAND } from '../../setup/doctor/check.ts';
import { doctorLines } from '../../setup/doctor/text.ts';
import { defineCommand, EXIT } from '../command.ts';
import { JSON_OPTION } from '../shared-options.ts';

export const doctorCommand = defineCommand({
  usage: 'doctor',
  summary: 'Find what turns path conversion off, and test the installed hooks',
  options: (cli) => cli.options(JSON_OPTION),
  examples: [['doctor', 'Run it in the folder where you start your agent']],
  async run({ json }, { terminal, ...environment }) {
    const { runChecks } = await import('../../setup/doctor/doctor.ts');
    const checks = await runChecks(environment);
    const ok = checks.every(({ status }) => status !== 'problem');
    if (json)
      terminal.printJson({
        ok,
        checks: checks.map(({ repair, fix = null, agent = null, ...check }) => ({
          ...check,
          fix: repair ? REPAIR_COMMAND : fix,
          agent,
        })),
      });
    else terminal.print(doctorLines(checks, terminal.style));
    return ok ? EXIT.ok : EXIT.found;
  },
});
