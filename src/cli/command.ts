import type { ArgumentsCamelCase, Argv } from 'yargs';
import type { Environment } from '../host/environment.ts';
import { UserError } from '../host/errors.ts';
import type { Terminal } from '../report/terminal.ts';

export const EXIT = { ok: 0, found: 1, error: 2, incomplete: 3 } as const;

export const EXIT_FOR_STATUS = {
  clean: EXIT.ok,
  'not-windows': EXIT.ok,
  litter: EXIT.found,
  incomplete: EXIT.incomplete,
} as const;

export interface Context extends Environment {
  terminal: Terminal;
  /** What `--config` names. */
  configFile?: string | undefined;
}

/** What it takes to tell our own options from the words of a command that follows them. */
export interface CommandSyntax {
  options: Record<string, { type?: string; choices?: unknown }>;
  /** Such a word is the whole command, so options may follow it. */
  isWhole?(word: string): boolean;
}

interface Definition<Options> {
  /** As yargs takes it: `clean [paths..]`, or that and its aliases. */
  usage: string | string[];
  summary: string;
  options(cli: Argv): Argv<Options>;
  /** Pairs of a command line, without the program's name, and what it does. */
  examples: [string, string][];
  /** It reads `--` and what follows for itself. Otherwise those words join its list of paths or runs. */
  takesCommand?: CommandSyntax;
  /** Left out of the list of commands, since no person runs it. */
  hidden?: boolean;
  /** Resolves to the exit code. */
  run(options: ArgumentsCamelCase<Options>, context: Context): Promise<number> | number;
}

export interface Subcommand {
  name: string;
  summary: string;
  takesCommand?: CommandSyntax | undefined;
  /** Those of a verb such as `guard`, which only holds others. */
  members?: Subcommand[];
  /** Only with `allowDefault` may it also be the command that runs when none is named. */
  addTo(cli: Argv, context: Context, allowDefault?: boolean): void;
}

export function defineCommand<Options>(definition: Definition<Options>): Subcommand {
  const { usage, summary, examples, hidden, takesCommand } = definition;
  const addTo: Subcommand['addTo'] = (cli, context, allowDefault = false) =>
    cli.command({
      command: [usage].flat().filter((form) => allowDefault || !form.startsWith('$0')),
      describe: hidden ? false : summary,
      builder: (parser) =>
        definition
          .options(hidden ? parser.usage(`$0 ${String(usage)}\n\n${summary}`) : parser)
          .example(examples.map(([line, effect]) => [`$0 ${line}`, effect])),
      async handler(options) {
        if (!takesCommand) joinWordsAfterDashes(options, String(usage));
        process.exitCode = await definition.run(options, {
          ...context,
          configFile: options.config as string | undefined,
        });
      },
    });
  return { name: String(usage).replace(/[ ,].*/, ''), summary, takesCommand, addTo };
}

/** Dropping them would turn `clean -- PATH` into a clean of everything. */
function joinWordsAfterDashes(options: Record<string, unknown>, usage: string): void {
  const words = (options['--'] ?? []) as string[];
  if (words.length === 0) return;
  const list = /(\w+)\.\.[\]>]/.exec(usage)?.[1];
  if (!list) throw new UserError(`Unexpected argument after --: ${words.join(' ')}`);
  options[list] = [...((options[list] ?? []) as string[]), ...words];
  options['--'] = [];
}

export function defineGroup(name: string, summary: string, members: Subcommand[]): Subcommand {
  const addTo: Subcommand['addTo'] = (cli, context) =>
    cli.command(name, summary, (parser) => {
      for (const member of members) member.addTo(parser, context);
      return parser.demandCommand(1, `Name one of the ${name} commands`);
    });
  return { name, summary, members, addTo };
}
