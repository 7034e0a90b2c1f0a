// Runs git, so that it changes nothing unasked and starts no program of a repository's. The commands are in src/git.
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import pLimit from 'p-limit';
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
  /** Variables for this call. */
  env?: Readonly<Record<string, string>>;
  input?: string;
  /** Takes the output line by line, so that none is kept. Returning false stops git, and the call succeeds. */
  onLine?: (line: string) => boolean | void;
  /** Of those lines. With `latin1` each character is one byte. */
  encoding?: 'utf8' | 'latin1';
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
  const inTurn = pLimit(Math.min(availableParallelism() + 1, 8));
  const trusted = safeDirectoriesIn(env);
  let timeouts = 0;

  return (args, call) =>
    inTurn(async () => {
      const command = {
        args: [...optionsFor(call, trusted), ...args],
        env: { ...ownEnv, ...variablesFor(call) },
        call,
      };
      const output = timeouts < MAX_TIMEOUTS ? await unlessSilent(command, seconds) : undefined;
      timeouts = output === undefined ? timeouts + 1 : 0;
      if (output !== undefined) return output;
      throw new GitError(`git did not answer within ${seconds} s; ${TIMEOUT_VARIABLE} sets how long to wait`);
    });
}

/** A sandbox that runs as another user names the repositories that it trusts in the environment, as does `git -c`. */
function safeDirectoriesIn(env: NodeJS.ProcessEnv): string[] {
  const counted: string[] = [];
  for (let index = 0; index < Number(env.GIT_CONFIG_COUNT) && env[`GIT_CONFIG_KEY_${index}`]; index++)
    counted.push(`${env[`GIT_CONFIG_KEY_${index}`]}=${env[`GIT_CONFIG_VALUE_${index}`] ?? ''}`);
  const quoted = (env.GIT_CONFIG_PARAMETERS?.match(/(?:'[^']*'|\\.|=)+/g) ?? []).map((setting) =>
    setting.replace(/'([^']*)'|\\(.)/g, '$1$2'),
  );
  return [...counted, ...quoted].filter((setting) => /^safe\.directory=/i.test(setting));
}

interface Command {
  args: string[];
  env: NodeJS.ProcessEnv;
  call: GitCall;
}

/** Ends git when it is aborted, and is told of git's pipes. */
interface Watchdog {
  signal: AbortSignal;
  watch: (stdout: Readable, stderr: Readable) => void;
}

/** Windows looks for a program in the starting folder first, so git never starts inside a found tree. */
const STARTING_FOLDER = dirname(process.execPath);

/** Undefined if git fell silent for that many seconds. */
async function unlessSilent(command: Command, seconds: number): Promise<string | undefined> {
  const stopper = new AbortController();
  const pipes: Readable[] = [];
  let timer: NodeJS.Timeout | undefined;
  try {
    return await new Promise((resolve, reject) => {
      function watch(stdout: Readable, stderr: Readable): void {
        pipes.push(stdout, stderr);
        timer = setTimeout(resolve, seconds * 1000, undefined);
        for (const pipe of pipes) pipe.on('data', () => timer?.refresh());
      }
      (command.call.onLine ? stream : collect)(command, { signal: stopper.signal, watch }).then(resolve, reject);
    });
  } finally {
    clearTimeout(timer);
    stopper.abort();
    // What git started may outlive it, and would hold the pipes open.
    for (const pipe of pipes) pipe.destroy();
  }
}

async function collect({ args, env, call }: Command, { signal, watch }: Watchdog): Promise<string> {
  const { simpleGit } = await import('simple-git');
  let failure: string | undefined;
  const output = await simpleGit({
    baseDir: STARTING_FOLDER,
    abort: signal,
    // By default it settles for the output that has come 50 ms after git's exit.
    completion: { onClose: true, onExit: false },
    // Its checks are for arguments from strangers. These settings and variables are the ones that make git inert.
    allowConfig: ['*'],
    allowEnvironment: Object.keys(env),
    unsafe: { allowUnsafeConfigPaths: true },
    // For an empty string it would leave git's input open.
    input: () => Buffer.from(call.input ?? ''),
    // By default a git that is killed, or fails in silence, has succeeded.
    errors: (_, { exitCode, stdErr }) => void (failure = failureOf(exitCode, Buffer.concat(stdErr).toString(), call)),
  })
    .env(env)
    .outputHandler((_, stdout, stderr) => {
      watch(stdout as Readable, stderr as Readable);
      // After a command that printed nothing, it would wait 50 ms more.
      stdout.once('end', () => stdout.emit('data', Buffer.alloc(0)));
    })
    .raw(args);
  if (failure) throw new GitError(failure);
  return output;
}

/** For output with no bound, since simple-git keeps all of it. */
async function stream({ args, env, call }: Command, { signal, watch }: Watchdog): Promise<string> {
  const { spawn } = await import('node:child_process');
  const child = spawn('git', args, { cwd: STARTING_FOLDER, env, signal, windowsHide: true });
  watch(child.stdout, child.stderr);
  let [rest, errors] = ['', ''];
  const closed = new Promise<number | null>((resolve) => child.on('close', resolve));
  child.on('error', (error) => (errors += String(error)));
  child.stderr.setEncoding('utf8').on('data', (text: string) => (errors += text));
  // Git may exit without reading its input. Its exit code says whether that is a failure.
  child.stdin.on('error', () => {}).end(call.input ?? '');
  for await (const text of child.stdout.setEncoding(call.encoding ?? 'utf8') as AsyncIterable<string>) {
    const lines = text.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    if (lines.some((line) => call.onLine?.(line) === false)) return '';
  }
  const failure = failureOf(await closed, errors, call);
  if (failure) throw new GitError(failure);
  if (rest) call.onLine?.(rest);
  return '';
}

function optionsFor({ cwd, gitDir, workTree, config = [] }: GitCall, trusted: readonly string[]): string[] {
  return [
    ...[...INERT_CONFIG, LONG_PATHS, ...trusted, ...config].flatMap((setting) => ['-c', setting]),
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

function failureOf(exitCode: number | null, stderr: string, { alsoAccept }: GitCall): string | undefined {
  const lines = stderr.trim().split(/[\r\n]+/);
  // Node gives a negative code to a program that it could not start.
  if (exitCode !== null && exitCode < 0)
    return lines[0]?.includes('ENOENT') ? 'git was not found on the PATH' : `git could not start: ${lines[0]}`;
  if (exitCode === 0 || exitCode === alsoAccept) {
    const warning = lines.find((line) => UNREAD_WARNING.test(line));
    return warning && `git could not read everything: ${warning.replace(/^warning: /, '')}`;
  }
  const complaint = lines.find((line) => line.startsWith('fatal:')) ?? lines[0];
  return `git ${exitCode === null ? 'was killed' : `failed with exit code ${exitCode}`}${complaint ? `: ${complaint}` : ''}`;
}
