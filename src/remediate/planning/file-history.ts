// What the repository around an intended path remembers of the files there.
import { dirname } from 'node:path';
import { remembering } from '../../collections/maps.ts';
import { type FileChange, fileChanges } from '../../git/history.ts';
import { causeOf } from '../../host/errors.ts';
import { exists } from '../../host/file-system.ts';
import { ancestry, hostPathHolds, hostSegmentsBelow } from '../../paths/drive-map.ts';
import { enclosingCheckout } from '../../worktree/registrations.ts';
import type { RunHost } from '../run-host.ts';
import { shown } from '../safe-files.ts';

export interface FileHistory {
  /** The changes in the history of HEAD, latest first. */
  changesTo(hostPath: string): FileChange[];
  /** A sentence for each repository that git could not read. */
  failures: string[];
}

/** Beyond this many, the folder that holds them all is asked about, since Windows limits a command line. */
const MAX_PATHS_NAMED = 50;

/** Asks git once for each repository. `hostPaths` are files or folders, and need not exist. */
export async function readFileHistory(host: RunHost, hostPaths: readonly string[]): Promise<FileHistory> {
  const { machine } = host;
  const checkoutAround = remembering((folder) => enclosingCheckout(machine, folder)?.hostPath);
  const byCheckout = new Map<string, string[]>();
  const failures: string[] = [];
  for (const hostPath of hostPaths) {
    const checkout = checkoutAround(dirname(hostPath));
    if (!checkout || !exists(machine.files, `${checkout}/.git`)) continue;
    if (!byCheckout.has(checkout)) byCheckout.set(checkout, []);
    byCheckout.get(checkout)?.push(hostPath);
  }

  const changes = remembering((): FileChange[] => []);
  const reading = [...byCheckout].map(async ([checkout, paths]) => {
    try {
      for (const change of await fileChanges(host.git, checkout, pathsToName(checkout, paths)))
        changes(keyOf(`${checkout}/${change.path}`)).push(change);
    } catch (error) {
      failures.push(
        `The history of ${shown(host, checkout)} could not be read (${causeOf(error)}), so a file that was deleted there on purpose goes unnoticed.`,
      );
    }
  });
  await Promise.all(reading);
  return { changesTo: (hostPath) => changes(keyOf(hostPath)), failures: failures.sort() };
}

function keyOf(hostPath: string): string {
  return hostPath.replaceAll('\\', '/').toLowerCase();
}

function pathsToName(checkout: string, paths: string[]): string[] {
  const holdsAll = (folder: string): boolean => paths.every((path) => hostPathHolds(folder, path));
  const named = paths.length > MAX_PATHS_NAMED ? [ancestry(paths[0] ?? checkout).find(holdsAll) ?? checkout] : paths;
  return named.map((path) => hostSegmentsBelow(checkout, path)?.join('/') ?? '');
}
