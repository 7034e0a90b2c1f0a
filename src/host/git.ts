import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { causeOf, errorCode, UserError } from './errors.ts';

export interface GitCall {
  /** Where git starts. It looks for a repository here, and above only with `searchUpwards`. */
  cwd: string;
  searchUpwards?: boolean;
  /** Naming the git dir skips git's ownership check, so make a call without it first. */
  gitDir?: string;
  workTree?: string;
  /** `key=value` settings for this call. */
  config?: readonly string[];
  /** Variables for this call. */
  env?: Readonly<Record<string, string>>;
  input?: string;
  /** Of the input and the output. With `latin1` each character is one byte. */
  encoding?: 'utf8' | 'latin1';
  /** Takes the output line by line, so that none is kept. Returning false stops git, and the call succeeds. */
  onLine?: (line: string) => boolean | void;
  /** An exit code that is an answer rather than a failure. */
  alsoAccept?: number;
}

/** Resolves to git's standard output. Any failure is a GitError, as is a warning that something was not read. */
export type Git = (args: readonly string[], call: GitCall) => Promise<string>;

export class GitError extends UserError {}

const TIMEOUT_VARIABLE = 'DRIVE_LITTER_GIT_TIMEOUT';
const DEFAULT_TIMEOUT_SECONDS = 20;
/** After this many in a row git itself is taken to hang, and later calls fail at once. */
const MAX_TIMEOUTS = 3;

/** A repository's config must not get to run a program. */
const INERT_CONFIG = [
  'core.fsmonitor=false',
  // Nothing can exist below a file. /dev/null would make git-lfs create dev\null on Windows.
  `core.hooksPath=${join(process.execPath, 'no-hooks')}`,
  'hook.reference-transaction.enabled=false',
  'hook.post-index-change.enabled=false',
];

/** Without it Git for Windows leaves out whatever lies deeper than 260 characters. */
const LONG_PATHS = 'core.longpaths=true';

/** How git says, on its way to exit code 0, that it passed something over. An unread ignore file hides nothing. */
const UNREAD_WARNING =
  /^(warning|error): (could not|cannot|unable to|failed to) (open|read|l?stat)|^(?!warning: unable to access).*: (Permission denied|File ?name too long|Input\/output error|Function not implemented|Invalid argument)$/i;

/** Other GIT_ variables are dropped: they redirect git to another repository, or make it write traces. */
const KEPT_GIT_VARIABLES = /^GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|EXEC_PATH|TEST_ASSUME_DIFFERENT_OWNER)$/i;

export function createGit(env: NodeJS.ProcessEnv): Git {
  const seconds = Number(env[TIMEOUT_VARIABLE] || DEFAULT_TIMEOUT_SECONDS);
  if (!(seconds > 0 && seconds <= 86_400)) throw new UserError(`${TIMEOUT_VARIABLE} must be a number of seconds`);
  const ownEnv = Object.fromEntries(
    Object.entries(env).filter(([name]) => !/^GIT_/i.test(name) || KEPT_GIT_VARIABLES.test(name)),
  );
  const inTurn = limitConcurrency(Math.min(availableParallelism() + 1, 8));
  let timeouts = 0;

  return (args, call) =>
    inTurn(async () => {
      const silence = `git did not answer within ${seconds} s; ${TIMEOUT_VARIABLE} sets how long to wait`;
      const output = timeouts < MAX_TIMEOUTS ? await runGit(args, call, ownEnv, seconds) : undefined;
      timeouts = output === undefined ? timeouts + 1 : 0;
      if (output === undefined) throw new GitError(silence);
      return output;
    });
}

/** Undefined if git fell silent for that many seconds. */
async function runGit(
  args: readonly string[],
  call: GitCall,
  inherited: NodeJS.ProcessEnv,
  seconds: number,
): Promise<string | undefined> {
  const { spawn } = await import('node:child_process');
  const { input = '', encoding = 'utf8', onLine } = call;
  const child = spawn('git', [...optionsFor(call), ...args], {
    // Windows looks for a program in the starting folder first, so never start inside a found tree.
    cwd: dirname(process.execPath),
    env: { ...inherited, ...variablesFor(call) },
    windowsHide: true,
  });
  let [output, errors] = ['', ''];
  let timer: NodeJS.Timeout | undefined;
  try {
    return await new Promise((resolve, reject) => {
      /** False once the caller has had enough. */
      function handOver(lines: readonly string[]): boolean {
        try {
          if (lines.every((line) => onLine?.(line) !== false)) return true;
          resolve('');
        } catch (error) {
          reject(error);
        }
        child.stdout.destroy();
        return false;
      }

      timer = setTimeout(resolve, seconds * 1000, undefined);
      child.on('error', (error) => reject(new GitError(whyNotStarted(error))));
      child.on('close', (exitCode) => {
        const failure = failureOf(exitCode, errors, call);
        if (failure) reject(new GitError(failure));
        else if (!onLine) resolve(output);
        else if (handOver(recordsOf(output))) resolve('');
      });
      // Git may exit without reading its input. Its exit code says whether that is a failure.
      child.stdin.on('error', () => {}).end(input, encoding);
      child.stderr.setEncoding('utf8').on('data', (text: string) => (errors += text));
      child.stdout.setEncoding(encoding).on('data', (text: string) => {
        output += text;
        if (onLine && text.includes('\n')) {
          const lines = output.split('\n');
          output = lines.pop() ?? '';
          if (!handOver(lines)) return;
        }
        timer?.refresh();
      });
    });
  } finally {
    clearTimeout(timer);
    // What git started may outlive it, and would hold the pipes open.
    child.kill();
    for (const stream of child.stdio) stream?.destroy();
    child.unref();
  }
}

function optionsFor({ cwd, gitDir, workTree, config = [] }: GitCall): string[] {
  return [
    ...[...INERT_CONFIG, LONG_PATHS, ...config].flatMap((setting) => ['-c', setting]),
    '-C',
    cwd,
    ...(gitDir ? [`--git-dir=${gitDir}`] : []),
    ...(workTree ? [`--work-tree=${workTree}`] : []),
    '--no-optional-locks',
  ];
}

function variablesFor({ cwd, searchUpwards, env }: GitCall): NodeJS.ProcessEnv {
  return {
    // Its warnings are read, so they must be in English.
    LANGUAGE: 'en',
    GIT_NO_LAZY_FETCH: '1',
    // Keeps an older git off the network too. Unlike protocol.allow, no repository can override it.
    GIT_ALLOW_PROTOCOL: 'none',
    GIT_CEILING_DIRECTORIES: searchUpwards ? '' : dirname(cwd),
    ...env,
  };
}

function whyNotStarted(error: Error): string {
  return errorCode(error) === 'ENOENT' ? 'git was not found on the PATH' : `git could not start: ${causeOf(error)}`;
}

function failureOf(exitCode: number | null, stderr: string, { alsoAccept }: GitCall): string | undefined {
  const lines = stderr.trim().split(/\r?\n/);
  if (exitCode === 0 || exitCode === alsoAccept) {
    const warning = lines.find((line) => UNREAD_WARNING.test(line));
    return warning && `git could not read everything: ${warning.replace(/^warning: /, '')}`;
  }
  const complaint = lines.find((line) => line.startsWith('fatal:')) ?? lines[0];
  return `git ${exitCode === null ? 'was killed' : `failed with exit code ${exitCode}`}${complaint ? `: ${complaint}` : ''}`;
}

function limitConcurrency(limit: number): <Result>(task: () => Promise<Result>) => Promise<Result> {
  const waiting: (() => void)[] = [];
  let running = 0;
  return async (task) => {
    if (running < limit) running++;
    else await new Promise<void>((resolve) => waiting.push(resolve));
    try {
      return await task();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else running--;
    }
  };
}

/** The records of git's output: lines, or what `-z` separates. */
export function recordsOf(output: string, separator: '\n' | '\0' = '\n'): string[] {
  return output.split(separator).filter(Boolean);
}
