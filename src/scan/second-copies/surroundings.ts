// A part of litter is judged as it would be in the whole, so a proof first learns what lies above it.
import { basename, dirname, join } from 'node:path';
import { remembering } from '../../collections/maps.ts';
import { exists } from '../../host/file-system.ts';
import { type Place, placeOf } from '../../paths/drive-map.ts';
import { type Checkout, readCheckout } from '../../worktree/checkout.ts';
import { type Exemptions, type Position, TOP } from '../../worktree/exemptions.ts';
import type { Machine } from '../machine.ts';
import { findingByName } from '../search-roots.ts';
import type { IntendedFolder, Outside } from './outside.ts';

export interface Surroundings {
  checkout?: Checkout | undefined;
  position: Position;
  /** Its twin in a worktree's main checkout. */
  inMain: IntendedFolder;
}

/**
 * Says what follows for a folder's entries, and gives undefined for a folder outside litter. It looks no higher than the
 * litter or the checkout goes: a marker in a home folder says nothing of a project.
 */
export function surroundingsFinder(
  machine: Machine,
  outside: Outside,
  exemptions: Exemptions,
): (folder: string) => Surroundings | undefined {
  const { files, drives } = machine;
  const inside = remembering((folder): Surroundings | undefined => {
    const place = { ...placeOf(drives, folder), bare: false };
    // A project that has been deleted since lends no name to what was taken from it.
    const isLitter = exists(files, folder) ? outside.isLitter(folder) : findingByName(machine, place);
    if (folder === dirname(folder) || !isLitter) return undefined;
    const checkout = exists(files, join(folder, '.git')) ? readCheckout(machine, place, false) : undefined;
    if (checkout) return { checkout, position: TOP, inMain: outside.mainCheckoutOf(checkout) };
    const above = inside(dirname(folder));
    const position = exemptions.enter(above?.position ?? TOP, folder, { isShared: isAtRoot(machine, place) });
    const inMain = outside.folderIn(above?.inMain ?? {}, basename(folder));
    return { checkout: above?.checkout, position: above ? position : atTopOfLitter(position), inMain };
  });
  return inside;
}

export function isAtRoot(machine: Machine, place: Place): boolean {
  return findingByName(machine, place)?.path === place.path;
}

/** Its own name is no part of a route, or `tmp/` would make all of `C:\tmp` disposable. */
export function atTopOfLitter(position: Position): Position {
  return { ...position, route: '' };
}
