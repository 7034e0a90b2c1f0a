// Puts a recorded call back in front of the guard.
import { posix } from 'node:path';
import type { RecordedCall } from '../../agents/recorded-call.ts';
import { ASSUMED_DRIVES, blankDisk, type GuardContext, type ToolCall } from '../../guard/context.ts';
import { localContext } from '../../guard/local-context.ts';
import { toWindowsPath } from '../../paths/drive-map.ts';
import { letterOf, type WindowsPath } from '../../paths/windows-path.ts';
import type { Machine } from '../../scan/machine.ts';
import { WATCHED_VARIABLES } from '../../shell/variables.ts';

/**
 * Makes the context of `guard check` for any folder. Today's disk, and what today's shell exports to change how
 * commands run, say nothing of an old call, so those are left out.
 */
export function replayContexts(machine: Machine): (cwd: WindowsPath | undefined) => GuardContext {
  const env = Object.fromEntries(Object.entries(machine.env).filter(([name]) => !WATCHED_VARIABLES.has(name)));
  const today = localContext({ ...machine, env }, machine.config, { files: machine.files });
  const letters = machine.mounted.length > 0 ? machine.mounted.map(({ letter }) => letter) : ASSUMED_DRIVES;
  return (cwd) => ({ ...today, cwd, hostCwd: undefined, disk: blankDisk(cwd ? [...letters, letterOf(cwd)] : letters) });
}

/** An agent under WSL gives its file tools Linux paths, which are read as the place on a drive that they lead to. */
export function toolCallOf({ drives, platform }: Machine, { shell, text, cwd }: RecordedCall): ToolCall {
  if (shell) return { shell, command: text };
  const isLinux = platform !== 'win32' && cwd?.startsWith('/') && text.startsWith('/');
  return { filePath: (isLinux && toWindowsPath(drives, posix.normalize(text))) || text };
}

/** Calls come in long runs from one folder, so what is worked out from it is kept until it changes. */
export function perFolder<Result>(workOut: (cwd: string | undefined) => Result): (call: RecordedCall) => Result {
  let last: { cwd: string | undefined; result: Result } | undefined;
  return ({ cwd }) => {
    if (!last || last.cwd !== cwd) last = { cwd, result: workOut(cwd) };
    return last.result;
  };
}
