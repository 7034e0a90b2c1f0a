import { dirname } from 'node:path';
import { entryAt } from '../host/file-system.ts';
import { ancestry, hostPathHolds } from '../paths/drive-map.ts';
import { shown } from './safe-files.ts';
import type { Workshop } from './workshop.ts';

/** Why a path cannot be reached through real folders. A drive's root or a project may itself be behind a link. */
export function blockedRoute(shop: Workshop, hostPath: string, project?: string): string | undefined {
  const top = [...shop.machine.drives.map(({ hostRoot }) => hostRoot), project].find(
    (folder) => folder !== undefined && hostPathHolds(folder, hostPath),
  );
  if (!top) return undefined;
  const blocked = ancestry(dirname(hostPath))
    .filter((folder) => folder.length > top.length)
    .findLast((folder) => entryAt(shop.disk, folder)?.isDirectory() === false);
  return blocked && `${shown(shop, blocked)} is a link or a file`;
}
