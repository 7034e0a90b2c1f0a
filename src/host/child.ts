import type { ChildProcess, SpawnOptions } from 'node:child_process';
import { constants } from 'node:os';
import { delimiter, resolve as resolvePath } from 'node:path';
import { isatty } from 'node:tty';
import spawn from 'cross-spawn';
import type { Environment } from './environment.ts';
import { causeOf, errorCode, UserError } from './errors.ts';
import { diskReader } from './file-system.ts';

export interface ChildExit {
  /** As a shell reports it: 128 plus the signal's number if one ended the command. */
  exitCode: number;
  signal: NodeJS.Signals | null;
}

const KEYBOARD_SIGNALS: NodeJS.Signals[] = ['SIGINT', 'SIGQUIT', 'SIGBREAK'];
const OTHER_SIGNALS: NodeJS.Signals[] = ['SIGTERM', 'SIGHUP'];

const START_FAILURES: Partial<Record<string, string>> = {
  ENOENT: 'no such program was found',
  EACCES: 'it is not a program that you may run',
};

/** Runs a command on this process's own streams, and outlives a Ctrl-C that ends it. */
export async function runChild([program = '', ...args]: readonly string[], host: Environment): Promise<ChildExit> {
  const options: SpawnOptions = { stdio: 'inherit', cwd: host.cwd, env: host.env };
  let child: ChildProcess | undefined;
  // A terminal signals the child as well, and many programs take a second Ctrl-C as "quit without cleaning up".
  const alreadyReachesChild = (signal: NodeJS.Signals): boolean =>
    host.platform === 'win32' || (KEYBOARD_SIGNALS.includes(signal) && [0, 1, 2].some(isatty));
  const relay = (signal: NodeJS.Signals): void => {
    if (!alreadyReachesChild(signal)) child?.kill(signal);
  };

  const signals = [...KEYBOARD_SIGNALS, ...OTHER_SIGNALS];
  for (const signal of signals) process.on(signal, relay);
  try {
    if (host.platform === 'win32') requireProgram(program, host);
    return await new Promise((resolve, reject) => {
      child = spawn(program, args, options)
        .on('error', reject)
        .on('exit', (code, signal) =>
          resolve({ exitCode: code ?? 128 + (signal ? constants.signals[signal] : 0), signal }),
        );
    });
  } catch (error) {
    const isWholeLine = errorCode(error) === 'ENOENT' && args.length === 0 && /\s/.test(program);
    throw new UserError(
      `Cannot start ${program}: ${START_FAILURES[errorCode(error) ?? ''] ?? causeOf(error)}`,
      isWholeLine ? 'No shell reads the command: give its words separately, or start with bash -c.' : undefined,
    );
  } finally {
    for (const signal of signals) process.off(signal, relay);
  }
}

/** cross-spawn hands a program that it cannot find to cmd.exe, whose failure would pass for the command's own. */
function requireProgram(program: string, { env, cwd }: Environment): void {
  const variable = (wanted: string): string[] =>
    Object.entries(env).flatMap(([name, value]) => (name.toUpperCase() === wanted && value?.split(delimiter)) || []);
  const folders = /[/\\]/.test(program) ? [cwd] : [cwd, ...variable('PATH')];
  const extensions = ['', ...variable('PATHEXT'), '.exe', '.cmd', '.bat', '.com'];
  const paths = folders.map((folder) => resolvePath(cwd, folder.replace(/^"(.*)"$/, '$1'), program));
  const isFound = paths.some((path) => extensions.some((extension) => isProgram(path + extension)));
  if (!isFound) throw Object.assign(new Error(program), { code: 'ENOENT' });
}

function isProgram(path: string): boolean {
  try {
    // Not stat, which fails on the aliases by which Store apps such as python are started.
    return !diskReader.lstatSync(path).isDirectory();
  } catch {
    return false;
  }
}
