import type { Environment } from '../host/environment.ts';
import { causeOf, errorCode, UserError } from '../host/errors.ts';
import { printable } from '../paths/printable.ts';
import { openTerminal } from '../report/terminal.ts';
import { type Context, EXIT } from './command.ts';
import { COMMANDS } from './commands/index.ts';
import { createParser } from './parser.ts';

export async function main(args: string[]): Promise<void> {
  const terminal = openTerminal(process.env);
  try {
    await run(args, { env: process.env, cwd: process.cwd(), platform: process.platform, terminal });
  } catch (error) {
    terminal.printError(describeFailure(error).map(printable));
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

async function run(args: string[], context: Context): Promise<void> {
  const parser = createParser(args);
  for (const addCommand of COMMANDS) addCommand(parser, context);
  await parser.parseAsync();
}

function describeFailure(error: unknown): string[] {
  if (error instanceof UserError) {
    return [`drive-litter: ${error.message.replace(/\n +/g, ' ')}`, ...(error.hint ? [error.hint] : [])];
  }
  const { syscall, path, stack } = error as NodeJS.ErrnoException;
  if (syscall && errorCode(error)) return [`drive-litter: ${syscall} ${path ?? ''} failed: ${causeOf(error)}`];
  return ['drive-litter: this is a bug; please report it with the lines below.', ...String(stack ?? error).split('\n')];
}
