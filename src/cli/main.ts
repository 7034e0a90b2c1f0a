import type { Environment } from '../host/environment.ts';
import { causeOf, errorCode, UserError } from '../host/errors.ts';
import { printable } from '../paths/printable.ts';
import { openTerminal } from '../report/terminal.ts';
import { type Context, EXIT } from './command.ts';
import { COMMANDS } from './commands/index.ts';
import { createParser, ownArguments } from './parser.ts';

export async function main(args: string[]): Promise<void> {
  const terminal = openTerminal(process.env);
  try {
    await run(args, { env: process.env, cwd: process.cwd(), platform: process.platform, terminal });
  } catch (error) {
    const { message, hint } = describeFailure(error);
    terminal.printError([`drive-litter: ${message}`, ...(hint?.split('\n') ?? [])].map(printable));
    if (ownArguments(args).includes('--json')) terminal.printJson({ error: { message, hint } });
    process.exitCode = EXIT.error;
  }
  // A git or a PowerShell that was given up on would otherwise keep the process alive.
  await terminal.flush();
  process.exit();
}

/** Only what runs here ends up in the CLI's code cache. */
export function warmUp(environment: Environment): Promise<void> {
  return run(['scan'], { ...environment, terminal: { ...openTerminal({}), print: () => undefined } });
}

const INTRODUCTION = [
  '$0 [command]',
  '',
  'Find the phantom folders that unconverted paths leave on Windows drives, clean them up so that it can be undone, and stop new ones. With no command, it scans. Every command has its own --help.',
].join('\n');

async function run(args: string[], context: Context): Promise<void> {
  const parser = createParser(args).usage(INTRODUCTION);
  // A bare word is a command, or a slip for one. Taken as a path to scan, it would get no suggestion.
  const allowDefault = !/^(?:[a-z][\w-]*|--help|-h)$/i.test(args[0] ?? '');
  for (const addCommand of COMMANDS) addCommand(parser, context, allowDefault);
  await parser.parseAsync();
}

function describeFailure(error: unknown): { message: string; hint: string | null } {
  if (error instanceof UserError) {
    return { message: error.message.replace(/\n +/g, ' '), hint: error.hint ? printable(error.hint) : null };
  }
  const { syscall, path, stack } = error as NodeJS.ErrnoException;
  if (syscall && errorCode(error)) return { message: `${syscall} ${path ?? ''} failed: ${causeOf(error)}`, hint: null };
  return { message: 'this is a bug; please report it with the lines below.', hint: String(stack ?? error) };
}
