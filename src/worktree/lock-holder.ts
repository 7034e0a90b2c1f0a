import { errorCode } from '../host/errors.ts';

/** The process that a lock's reason names, as agents' locks do: `claude agent a1 (pid 4242)`. */
export interface LockHolder {
  pid: number;
  /** Null when that cannot be told from here. A process id can be reused, so `true` may be another program. */
  alive: boolean | null;
}

export function lockHolderOf(reason: string, env: NodeJS.ProcessEnv): LockHolder | undefined {
  const pid = Number(/\bpid\W{1,3}([1-9]\d{0,8})\b/i.exec(reason)?.[1]);
  return pid ? { pid, alive: isAlive(pid, env) } : undefined;
}

function isAlive(pid: number, env: NodeJS.ProcessEnv): boolean | null {
  try {
    // Signal 0 only asks, on Windows too.
    return process.kill(pid, 0);
  } catch (error) {
    if (errorCode(error) === 'EPERM') return true;
    // WSL cannot see the processes of Windows.
    return errorCode(error) === 'ESRCH' && !env.WSL_DISTRO_NAME ? false : null;
  }
}
