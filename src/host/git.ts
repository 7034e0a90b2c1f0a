import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { UserError } from './errors.ts';

export interface GitCall {
  /** Where git starts. It looks for a repository here, and above only with `searchUpwards`. */
  cwd: string;
  searchUpwards?: boolean;
  /** Naming the git dir skips git's ownership check, so make a call without it first. */
  gitDir?: string;
  workTree?: string;
  /** `key=value` settings for this call. */
  config?: readonly string[];
  input?: string;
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
  /^(?!warning: unable to access).*(\b(could not|cannot|unable to|failed to) (open|read|l?stat)|: (Permission denied|File ?name too long|Input\/output error|Function not implemented|Invalid argument)$)/i;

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

/** Undefined if git ran out of time. */
async function runGit(
  args: readonly string[],
  call: GitCall,
  inherited: NodeJS.ProcessEnv,
  seconds: number,
): Promise<string | undefined> {
  const { simpleGit } = await import('simple-git');
  const env = {
    ...inherited,
    // Its warnings are read, so they must be in English.
    LANGUAGE: 'en',
    GIT_NO_LAZY_FETCH: '1',
    // Keeps an older git off the network too. Unlike protocol.allow, no repository can override it.
    GIT_ALLOW_PROTOCOL: 'none',
    GIT_CEILING_DIRECTORIES: call.searchUpwards ? '' : dirname(call.cwd),
  };
  const config = [...INERT_CONFIG, LONG_PATHS, ...(call.config ?? [])];
  const deadline = new AbortController();
  const git = simpleGit({
    // Windows looks for a program in the starting folder first, so never start inside a found tree.
    baseDir: dirname(process.execPath),
    config,
    allowConfig: [...config.map((setting) => setting.replace(/=.*/s, '')), 'core.worktree'],
    allowEnvironment: Object.keys(env),
    unsafe: { allowUnsafeConfigPaths: true },
    // The default gives up on the output 50 ms after the exit, which can cut it short.
    completion: { onClose: true, onExit: false },
    abort: deadline.signal,
    input: () => call.input,
    errors(_, { exitCode, stdErr }) {
      const lines = Buffer.concat(stdErr).toString().trim().split(/\r?\n/);
      if (exitCode !== 0 && exitCode !== call.alsoAccept) return new Error(failureOf(exitCode, lines));
      const warning = lines.find((line) => UNREAD_WARNING.test(line));
      return warning ? new Error(`git could not read everything: ${warning.replace(/^warning: /, '')}`) : undefined;
    },
  });

  let timer: NodeJS.Timeout | undefined;
  const timedOut = new Promise<undefined>((resolve) => {
    git.env(env).outputHandler((_, ...streams) => {
      timer = setTimeout(() => {
        resolve(undefined);
        deadline.abort();
        for (const stream of streams.slice(0, 2)) (stream as Readable).destroy();
      }, seconds * 1000);
    });
  });
  try {
    return await Promise.race([timedOut, git.raw([...locationArguments(call), '--no-optional-locks', ...args])]);
  } catch (error) {
    throw new GitError((error as Error).message.replace(/^Error: /, ''));
  } finally {
    clearTimeout(timer);
  }
}

function locationArguments({ cwd, gitDir, workTree }: GitCall): string[] {
  return ['-C', cwd, ...(gitDir ? [`--git-dir=${gitDir}`] : []), ...(workTree ? [`--work-tree=${workTree}`] : [])];
}

function failureOf(exitCode: number | null, lines: readonly string[]): string {
  if (lines[0]?.includes('spawn git ENOENT')) return 'git was not found on the PATH';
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
