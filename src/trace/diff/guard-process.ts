// Asks any PreToolUse hook about one call, and reads its answer as Claude Code would.
import { type ChildProcess, spawn } from 'node:child_process';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { causeOf } from '../../host/errors.ts';
import { GUARDED_TOOLS, type ToolName } from '../../agents/claude/tools.ts';
import type { GuardAnswer } from './tally.ts';

export interface GuardProcess {
  /** A line for the system's shell, or a program with its arguments. */
  command: string | readonly [string, ...string[]];
  env: NodeJS.ProcessEnv;
  cwd: string;
  timeoutSeconds: number;
}

export interface GuardInput {
  tool: ToolName;
  text: string;
}

export interface Answer {
  outcome: GuardAnswer;
  status: number | null;
  stderr: string;
}

const MAX_OUTPUT_CHARACTERS = 8 * 1024 * 1024;

export function ask({ command, env, cwd, timeoutSeconds }: GuardProcess, call: GuardInput): Promise<Answer> {
  // A process group of its own lets a timeout end whatever the guard started, too.
  const options = { env, cwd, detached: process.platform !== 'win32', windowsHide: true };
  const child =
    typeof command === 'string'
      ? spawn(command, { ...options, shell: true })
      : spawn(command[0], command.slice(1), options);
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (chunk: string) => {
      if (output[stream].length < MAX_OUTPUT_CHARACTERS) output[stream] += chunk;
    });
  }
  // A guard may answer without reading its input.
  child.stdin.on('error', () => {}).end(payloadOf(call, cwd));

  return new Promise((resolve) => {
    const finish = (outcome: GuardAnswer, status: number | null, stderr = output.stderr): void => {
      clearTimeout(timer);
      resolve({ outcome, status, stderr });
    };
    const timer = setTimeout(() => {
      endTree(child);
      finish('timed-out', null);
    }, timeoutSeconds * 1000);
    child.on('error', (error) => finish('crashed', null, causeOf(error)));
    child.on('close', (status) => finish(outcomeOf(status, output.stdout), status));
  });
}

function payloadOf({ tool, text }: GuardInput, cwd: string): string {
  return JSON.stringify({
    session_id: 'guard-diff',
    transcript_path: join(tmpdir(), 'guard-diff.jsonl'),
    cwd,
    hook_event_name: 'PreToolUse',
    tool_name: tool,
    tool_input: { [GUARDED_TOOLS[tool].field]: text },
  });
}

function outcomeOf(status: number | null, stdout: string): GuardAnswer {
  if (status === 2 || (status !== null && printsRefusal(stdout))) return 'refused';
  return status === 0 ? 'allowed' : 'crashed';
}

function printsRefusal(stdout: string): boolean {
  try {
    const reply = JSON.parse(stdout.trim());
    // `decision` is the older spelling.
    return reply.hookSpecificOutput?.permissionDecision === 'deny' || reply.decision === 'block';
  } catch {
    return false;
  }
}

function endTree({ pid, stdout, stderr }: ChildProcess): void {
  stdout?.destroy();
  stderr?.destroy();
  if (pid === undefined) return;
  if (process.platform === 'win32') {
    // Windows looks for a program in the current folder first, and that may be a cloned repository.
    const cwd = dirname(process.execPath);
    spawn('taskkill', ['/pid', String(pid), '/t', '/f'], { cwd, stdio: 'ignore', windowsHide: true }).on(
      'error',
      () => {},
    );
    return;
  }
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // It ended just now.
  }
}
