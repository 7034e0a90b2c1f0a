// Whether a finding could go back to where it was meant to be, as far as that is known without comparing any file.
import { dirname, join } from 'node:path';
import { entryAt, exists } from '../host/file-system.ts';
import { locateReported } from '../host/locate.ts';
import { ancestry, hostPathHolds, isDriveRoot } from '../paths/drive-map.ts';
import type { Machine } from './machine.ts';

/** The link or file on the way to a path. A drive's root or a project may itself be behind a link. */
export function obstacleOnRoute({ files, drives }: Machine, hostPath: string, project?: string): string | undefined {
  const top = [...drives.map(({ hostRoot }) => hostRoot), project].find(
    (folder) => folder && hostPathHolds(folder, hostPath),
  );
  if (!top) return undefined;
  return ancestry(dirname(hostPath))
    .filter((folder) => folder.length > top.length)
    .findLast((folder) => entryAt(files, folder)?.isDirectory() === false);
}

/** Only a plain folder can be merged into what is there already. */
export function canRescue(machine: Machine, hostPath: string, intendedPath: string, project?: string): boolean {
  const { files, drives } = machine;
  try {
    const destination = locateReported(machine, intendedPath);
    if (!destination || obstacleOnRoute(machine, destination, project)) return false;
    const there = entryAt(files, destination);
    const takesMerge = there?.isDirectory() || isDriveRoot(drives, destination);
    return !there || (takesMerge && files.lstatSync(hostPath).isDirectory() && !exists(files, join(hostPath, '.git')));
  } catch {
    // A rescue would meet the same failure.
    return false;
  }
}
