import type { Analysis } from '../../guard/rule.ts';
import { suppressorOf } from '../../shell/conversion.ts';
import type { Variable } from '../../shell/model.ts';

/** In an interactive shell an export outlasts its line. History does not say where one shell ends and the next begins. */
export class StandingExports {
  readonly #variables = new Map<string, Variable & { line: number }>();

  /** Whether a command has to be analysed to keep this up to date. */
  static mayChange(text: string): boolean {
    return text.includes('MSYS');
  }

  follow({ exports, commands }: Analysis, line: number): void {
    for (const { name, variable } of exports) this.#variables.set(name, { ...variable, line });
    const removals = commands.filter(
      ({ program, args }) => program === 'unset' || (program === 'export' && args[0]?.value === '-n'),
    );
    for (const { value } of removals.flatMap(({ args }) => args)) this.#variables.delete(value);
  }

  suppressing(argument: string): { name: string; line: number } | undefined {
    const name = suppressorOf(argument, this.#variables) ?? '';
    const variable = this.#variables.get(name);
    return variable && { name, line: variable.line };
  }
}
