import yargs, { type Argv } from 'yargs';
import { UserError } from '../host/errors.ts';
import type { CommandSyntax, Subcommand } from './command.ts';

declare const PACKAGE_VERSION: string;

/** What yargs hands a check in place of the aliases that its types promise. */
interface DeclaredOptions {
  array: string[];
  boolean: string[];
}

export const CONFIG_OPTION = {
  config: { type: 'string', requiresArg: true, describe: 'Read this config file as well as your own' },
} as const;

/** A strict parser that keeps every value as typed. */
export function createParser(args: string[]): Argv {
  return yargs(args)
    .scriptName('drive-litter')
    .locale('en')
    .parserConfiguration({
      'parse-numbers': false,
      'parse-positional-numbers': false,
      'greedy-arrays': false,
      'dot-notation': false,
      'boolean-negation': false,
      'populate--': true,
    })
    .options(CONFIG_OPTION)
    .strict()
    .recommendCommands()
    .check((options, declared) => rejectAmbiguousOptions(args, options, declared as unknown as DeclaredOptions))
    .version(PACKAGE_VERSION)
    .alias('help', 'h')
    .wrap(Math.min(process.stdout.columns || 110, 110))
    .exitProcess(false)
    .fail((message, error: Error | undefined) => {
      throw error && error.name !== 'YError' ? error : usageError(message, args);
    });
}

function usageError(message: string, args: string[]): UserError {
  if (message.startsWith('Did you mean')) {
    return new UserError(`There is no command ${args.slice(0, args[0] === 'guard' ? 2 : 1).join(' ')}`, message);
  }
  if (message === `Unknown argument: ${args[0]}`) {
    return new UserError(`There is no command ${args[0]}`, 'drive-litter --help lists the commands.');
  }
  return new UserError(message, 'Add --help for usage and examples.');
}

/**
 * Puts `--` before the first word of a command that is to be run or judged. npm's PowerShell shim drops the one that
 * was typed, and the command's own `--version` would then be taken for ours.
 */
export function withCommandMarked(args: string[], commands: Subcommand[]): string[] {
  // The verb may come after options of its own.
  const syntaxes = commands.flatMap((command) => command.members ?? command).flatMap((one) => one.takesCommand ?? []);
  let chosen: Pick<Subcommand, 'members' | 'takesCommand'> | undefined = { members: commands };
  for (const [index, word] of ownArguments(args).entries()) {
    if (word.startsWith('-') || takesValue(args[index - 1] ?? '', syntaxes)) continue;
    if (!chosen?.takesCommand) chosen = chosen?.members?.find(({ name }) => name === word);
    else if (!chosen.takesCommand.isWhole?.(word)) return args.toSpliced(index, 0, '--');
  }
  return args;
}

function takesValue(word: string, syntaxes: CommandSyntax[]): boolean {
  const name = /^--(.+)/.exec(word)?.[1]?.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`) ?? '';
  const known: CommandSyntax['options'][] = [CONFIG_OPTION, ...syntaxes.map(({ options }) => options)];
  return known.some((options) => Object.hasOwn(options, name) && options[name]?.type !== 'boolean');
}

/** The arguments before `--`. What follows belongs to another program, or is a list of paths. */
export function ownArguments(args: string[]): string[] {
  return args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
}

/** Left alone, yargs reads `--apply=yes` as false, turns a repeated option into an array and drops a lone `-`. */
function rejectAmbiguousOptions(args: string[], options: Record<string, unknown>, declared: DeclaredOptions): true {
  const ownArgs = ownArguments(args);
  if (ownArgs.includes('-') && args[0] !== 'guard') throw new UserError('A lone - is not a path or an option here');
  const valued = declared.boolean.find((name) => ownArgs.some((arg) => /^--?([^=]+)=/.exec(arg)?.[1] === name));
  if (valued) throw new UserError(`--${valued} takes no value`);
  const repeated = Object.keys(options).find(
    (name) => name !== '_' && name !== '--' && Array.isArray(options[name]) && !declared.array.includes(name),
  );
  if (repeated) throw new UserError(`--${repeated} was given more than once`);
  return true;
}
