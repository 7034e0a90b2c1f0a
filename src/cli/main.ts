import { causeOf, errorCode, UserError } from '../host/errors.ts';
import { printable } from '../paths/printable.ts';
import { openTerminal } from '../report/terminal.ts';
import { EXIT } from './command.ts';
import { COMMANDS } from './commands/index.ts';
import { createParser } from './parser.ts';

export async function main(args: string[]): Promise<void> {
  const terminal = openTerminal(process.env);
  try {
    const context = { env: process.env, cwd: process.cwd(), platform: process.platform, terminal };
    const parser = createParser(args);
    for (const addCommand of COMMANDS) addCommand(parser, context);
    await parser.parseAsync();
  } catch (error) {
    terminal.printError(describeFailure(error).map(printable));
    process.exitCode = EXIT.error;
  }
  // A git or a PowerShell that was given up on would otherwise keep the process alive.
  await terminal.flush();
  process.exit();
}

function describeFailure(error: unknown): string[] {
  if (error instanceof UserError) {
    return [`drive-litter: ${error.message.replace(/\n +/g, ' ')}`, ...(error.hint ? [error.hint] : [])];
  }
  const { syscall, path, stack } = error as NodeJS.ErrnoException;
  if (syscall && errorCode(error)) return [`drive-litter: ${syscall} ${path ?? ''} failed: ${causeOf(error)}`];
  return ['drive-litter: this is a bug; please report it with the lines below.', ...String(stack ?? error).split('\n')];
}
