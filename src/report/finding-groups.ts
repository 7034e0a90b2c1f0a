// Hundreds of findings in a project are the same mistake again, so reports show them by repository and kind.
import { dirname, join } from 'node:path';
import { groupBy, remembering } from '../collections/maps.ts';
import { counted } from '../collections/wording.ts';
import { exists } from '../host/file-system.ts';
import type { Disks } from '../host/locate.ts';
import { hostPathHolds, type Place, placeOf } from '../paths/drive-map.ts';
import { printable } from '../paths/printable.ts';
import { KINDS, type Kind } from '../scan/kinds/index.ts';

export interface FindingGroup<Item> {
  /** The checkout that holds them, or else the project. */
  folder: Place;
  kind: Kind;
  items: Item[];
}

/** A report with no more findings than this shows each in full. */
export const MOST_UNGROUPED = 10;

const EXAMPLES = 3;

/** In the order in which each group first appears. */
export function groupFindings<Item extends Place & { kind: Kind }>(
  { files, drives }: Pick<Disks, 'files' | 'drives'>,
  project: Place,
  items: readonly Item[],
): FindingGroup<Item>[] {
  const folderOf = remembering((folder): string => {
    if (folder === project.hostPath || !hostPathHolds(project.hostPath, folder)) return project.hostPath;
    return exists(files, join(folder, '.git')) ? folder : folderOf(dirname(folder));
  });
  const holderOf = ({ hostPath }: Item): string => folderOf(dirname(hostPath));
  return Array.from(groupBy(items, (item) => `${item.kind} ${holderOf(item)}`).values(), (members) => ({
    folder: placeOf(drives, holderOf(members[0])),
    kind: members[0].kind,
    items: members,
  }));
}

/** `26 findings, reserved name (nul, a\nul, b\nul, …)`, ready to print. */
export function describeGroup({ folder, kind, items }: FindingGroup<Place>): string {
  const names = items.slice(0, EXAMPLES).map(({ path }) => path.slice(folder.path.length).replace(/^[/\\]/, ''));
  const examples = [...names, ...(items.length > EXAMPLES ? ['…'] : [])].join(', ');
  return printable(`${counted(items.length, 'finding')}, ${KINDS[kind].label} (${examples})`);
}
