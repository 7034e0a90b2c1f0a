// Puts a recorded call back in front of the guard.
import type { RecordedCall } from '../../agents/recorded-call.ts';
import { letterOf, type WindowsPath } from '../../paths/windows-path.ts';
import type { Machine } from '../../scan/machine.ts';
import { ASSUMED_DRIVES, blankDisk, type GuardContext } from '../../guard/context.ts';

/** Today's disk and today's shell variables say nothing of an old call, so neither is consulted. */
export function replayContext({ config, env, mounted }: Machine, cwd: WindowsPath | undefined): GuardContext {
  const letters = mounted.length > 0 ? mounted.map(({ letter }) => letter) : ASSUMED_DRIVES;
  return {
    config,
    env: { DRIVE_ROOT_LITTER_IGNORE_SINKS: env.DRIVE_ROOT_LITTER_IGNORE_SINKS },
    windows: true,
    cwd,
    disk: blankDisk(cwd ? [...letters, letterOf(cwd)] : letters),
  };
}

/** Calls come in long runs from one folder, so what is worked out from it is kept until it changes. */
export function perFolder<Result>(workOut: (cwd: string | undefined) => Result): (call: RecordedCall) => Result {
  let last: { cwd: string | undefined; result: Result } | undefined;
  return ({ cwd }) => {
    if (!last || last.cwd !== cwd) last = { cwd, result: workOut(cwd) };
    return last.result;
  };
}
