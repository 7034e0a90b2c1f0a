import { type FSWatcher, watch } from 'node:fs';
import { basename, sep } from 'node:path';
import { causeOf, errorCode, isMissing } from './errors.ts';
import { diskReader } from './file-system.ts';

export interface FolderWatch {
  /** Waits for events that are still on their way. Resolves to why some were missed, if any were. */
  stop(): Promise<string | undefined>;
}

/** Calls back with the name of each entry that appears in or leaves one folder. */
export type WatchFolder = (hostPath: string, onName: (name: string) => void) => FolderWatch;

const SETTLE_MS = 50;
const MAX_SETTLE_ROUNDS = 20;

const OVERFLOW = 'it changed faster than the system could report';

/**
 * Windows reports an overflow as an event with no name. Linux reports one too, but Node drops that report. There all
 * watches share one queue, which Node empties in one go, so an overflow shows as a burst about as long as the queue.
 */
const sharedQueue = { burst: 0, overflows: 0 };
let longestSafeBurst: number | undefined;

function countEvent(): void {
  longestSafeBurst ??= process.platform === 'linux' ? queueLength() / 2 : Number.POSITIVE_INFINITY;
  if (sharedQueue.burst++ === 0) setImmediate(() => (sharedQueue.burst = 0));
  // Half, since the events of a watch that has just been closed take up room and are not delivered.
  if (sharedQueue.burst > longestSafeBurst) sharedQueue.overflows++;
}

function queueLength(): number {
  const usualLength = 16_384;
  try {
    return Number(diskReader.readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8')) || usualLength;
  } catch {
    return usualLength;
  }
}

export const watchFolder: WatchFolder = (hostPath, onName) => {
  let failure: string | undefined;
  let heard = false;
  const overflowsAtStart = sharedQueue.overflows;
  let watcher: FSWatcher | undefined;
  const fail = (error: unknown): void => {
    const isOutOfWatches = errorCode(error) === 'ENOSPC' || errorCode(error) === 'EMFILE';
    failure ??= isOutOfWatches ? "the system's limit on file watchers is reached" : causeOf(error);
  };
  const stamp = (): number | 'gone' | 'unreadable' => {
    try {
      return diskReader.statSync(hostPath).mtimeMs;
    } catch (error) {
      if (isMissing(error)) return 'gone';
      fail(error);
      return 'unreadable';
    }
  };

  try {
    // Linux names an event on the folder itself for the path's last part. Without the dot, /mnt/d would report a `d`.
    watcher = watch(`${hostPath}${sep}.`, (event, name) => {
      heard = true;
      countEvent();
      if (!name) failure ??= OVERFLOW;
      // Once the folder is deleted, Windows reports its whole path without end.
      else if (name.lastIndexOf(sep) > 0) watcher?.close();
      // At a drive's root, Windows puts a backslash before the name of an entry that still exists.
      else if (event === 'rename' && name !== '.') onName(basename(name));
    }).on('error', fail);
  } catch (error) {
    fail(error);
  }
  const stampAtStart = stamp();

  return {
    async stop() {
      await new Promise((resolve) => setImmediate(() => setImmediate(resolve)));
      // Some network and virtual file systems accept a watcher and never call it. The folder's time gives that away.
      if (!failure && (heard || stamp() !== stampAtStart)) {
        let rounds = 0;
        do await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
        while (!heard && ++rounds < MAX_SETTLE_ROUNDS);
        if (!heard && sharedQueue.overflows === overflowsAtStart)
          failure ??= 'it changed, but its file system did not report how';
      }
      watcher?.close();
      if (sharedQueue.overflows > overflowsAtStart) failure ??= OVERFLOW;
      // A watch that fails because its folder has gone has missed nothing since.
      return stamp() === 'gone' ? undefined : failure;
    },
  };
};
