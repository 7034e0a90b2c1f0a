import type { Environment } from '../host/environment.ts';
import { causeOf, errorCode, UserError } from '../host/errors.ts';
import { diskReader } from '../host/file-system.ts';
import { asTypedPath } from '../host/git-bash.ts';
import { printable } from '../paths/printable.ts';
import { openTerminal } from '../report/terminal.ts';
import { type Context, EXIT } from './command.ts';
import { COMMANDS } from './commands/index.ts';
import { helpLines } from './help.ts';
import { createParser, ownArguments, withCommandMarked } from './parser.ts';

export async function main(received: string[]): Promise<void> {
  const args = argumentsAsMeant(received);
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

/** Undoes what npm's shims and Git Bash do to a command line. */
function argumentsAsMeant(received: string[]): string[] {
  const args = withCommandMarked(received, COMMANDS);
  // The command that `watch` runs gets what Git Bash would have given it.
  const ours = ownArguments(args).includes('watch') ? ownArguments(args).length : args.length;
  return args.map((arg, index) => (index < ours && process.platform === 'win32' ? asTypedPath(diskReader, arg) : arg));
}

/** Only what runs here ends up in the CLI's code cache. */
export function warmUp(environment: Environment): Promise<void> {
  return run(['scan'], { ...environment, terminal: { ...openTerminal({}), print: () => undefined } });
}

async function run(args: string[], context: Context): Promise<void> {
  if (/^(?:--help|-h|help)$/.test(args.join(' '))) return context.terminal.print(helpLines(context.terminal.style));
  const parser = createParser(args);
  // A bare word is a command, or a slip for one. Taken as a path to scan, it would get no suggestion.
  const allowDefault = !/^(?:[a-z][\w-]*|--help|-h)$/i.test(args[0] ?? '');
  for (const command of COMMANDS) command.addTo(parser, context, allowDefault);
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
