import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { errorCode, UserError } from './errors.ts';

class LockHeld extends UserError {}

const TURN_WAIT_MS = 60_000;

/**
 * Holds a name while `work` runs. The name is a pipe or an abstract socket that nothing ever connects to: the system
 * frees it when its process dies, so there is no stale lock to time out and no process id to be reused.
 */
export async function withRunLock<Result>(subject: string, work: () => Promise<Result>): Promise<Result> {
  const name = `drive-litter-${createHash('sha256').update(subject).digest('hex').slice(0, 16)}`;
  const systemName = { win32: `\\\\.\\pipe\\${name}`, linux: `\0${name}` }[process.platform as string];
  const address = systemName ?? join(tmpdir(), name);
  const server = createServer((connection) => connection.destroy()).unref();
  try {
    await once(server.listen(address), 'listening');
  } catch (error) {
    // Windows says EACCES when the pipe belongs to another user.
    if (errorCode(error) !== 'EADDRINUSE' && errorCode(error) !== 'EACCES') throw error;
    const hint = systemName
      ? 'Wait for it to finish.'
      : `Wait for it to finish. If it was killed, it has left the socket ${address}.`;
    throw new LockHeld('Another drive-litter run is changing these drives', hint);
  }
  try {
    return await work();
  } finally {
    await once(server.close(), 'close');
  }
}

/** For short work, which waits for its turn. `subject` completes "Another drive-litter run is changing". */
export async function inTurn<Result>(key: string, subject: string, work: () => Promise<Result>): Promise<Result> {
  for (const deadline = Date.now() + TURN_WAIT_MS; ; await setTimeout(50)) {
    try {
      return await withRunLock(key, work);
    } catch (error) {
      if (!(error instanceof LockHeld)) throw error;
      if (Date.now() > deadline) throw new UserError(`Another drive-litter run is changing ${subject}`, error.hint);
    }
  }
}
