import type { Analysis } from '../../guard/rule.ts';
import type { StartupExport } from '../../guard/startup-files.ts';
import { suppressorOf } from '../../shell/conversion.ts';
import type { Variable } from '../../shell/model.ts';

/**
 * The exports that a call may have inherited: from a start-up file, or from an earlier line of an interactive shell.
 * Neither is certain. The file may have changed, and history does not say where one shell ends and the next begins.
 */
export class StandingExports {
  readonly #variables = new Map<string, Variable & { reason: string }>();

  constructor(startupExports: readonly StartupExport[]) {
    for (const startup of startupExports) {
      const reason = `${describeExport(startup)}, which its shell may have read`;
      this.#variables.set(startup.name, { value: startup.value, scope: 'inherited', reason });
    }
  }

  /** Whether a command has to be analysed to keep this up to date. */
  static mayChange(text: string): boolean {
    return text.includes('MSYS');
  }

  follow({ exports, commands }: Analysis, line: number): void {
    for (const { name, variable } of exports) {
      const reason = `${name} was exported on line ${line}, perhaps in the same shell`;
      this.#variables.set(name, { ...variable, reason });
    }
    const removals = commands.filter(
      ({ program, args }) => program === 'unset' || (program === 'export' && args[0]?.value === '-n'),
    );
    for (const { value } of removals.flatMap(({ args }) => args)) {
      // The next shell reads its start-up files again.
      if (this.#variables.get(value)?.scope !== 'inherited') this.#variables.delete(value);
    }
  }

  /** Why the argument may have stayed unconverted, as a clause. */
  suppressing(argument: string): string | undefined {
    return this.#variables.get(suppressorOf(argument, this.#variables) ?? '')?.reason;
  }
}

export function describeExport({ name, file, line }: StartupExport): string {
  return `${name} is exported by ${file}${line ? `:${line}` : ''}`;
}
