import { type FSWatcher, statSync, watch } from 'node:fs';
import { basename, sep } from 'node:path';
import { causeOf, errorCode, isMissing } from './errors.ts';

export interface FolderWatch {
  /** Waits for events that are still on their way. Resolves to why some were missed, if any were. */
  stop(): Promise<string | undefined>;
}

/** Calls back with the name of each entry that appears in or leaves one folder. */
export type WatchFolder = (hostPath: string, onName: (name: string) => void) => FolderWatch;

const SETTLE_MS = 50;
const MAX_SETTLE_ROUNDS = 20;

export const watchFolder: WatchFolder = (hostPath, onName) => {
  let failure: string | undefined;
  let heard = false;
  let watcher: FSWatcher | undefined;
  const fail = (error: unknown): void => {
    const isOutOfWatches = errorCode(error) === 'ENOSPC' || errorCode(error) === 'EMFILE';
    failure ??= isOutOfWatches ? "the system's limit on file watchers is reached" : causeOf(error);
  };
  const stamp = (): number | 'gone' | 'unreadable' => {
    try {
      return statSync(hostPath).mtimeMs;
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
      if (!name) failure ??= 'it changed faster than the system could report';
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
        if (!heard) failure ??= 'it changed, but its file system did not report how';
      }
      watcher?.close();
      // A watch that fails because its folder has gone has missed nothing since.
      return stamp() === 'gone' ? undefined : failure;
    },
  };
};
