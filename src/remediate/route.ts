import { dirname } from 'node:path';
import { entryAt } from '../host/file-system.ts';
import { ancestry, hostPathHolds } from '../paths/drive-map.ts';
import { shown } from './safe-files.ts';
import type { RunHost } from './run-host.ts';

/** Why a path cannot be reached through real folders. A drive's root or a project may itself be behind a link. */
export function blockedRoute(host: Pick<RunHost, 'machine'>, hostPath: string, project?: string): string | undefined {
  const top = [...host.machine.drives.map(({ hostRoot }) => hostRoot), project].find(
    (folder) => folder !== undefined && hostPathHolds(folder, hostPath),
  );
  if (!top) return undefined;
  const blocked = ancestry(dirname(hostPath))
    .filter((folder) => folder.length > top.length)
    .findLast((folder) => entryAt(host.machine.files, folder)?.isDirectory() === false);
  return blocked && `${shown(host, blocked)} is a link or a file`;
}
