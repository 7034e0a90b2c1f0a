// The search of whole drives for git checkouts. It lists folders, and opens no file.
import type { Dirent } from 'node:fs';
import { basename, dirname, sep } from 'node:path';
import { isDotGit } from '../../host/dot-git.ts';
import { detailsOf, type Volume } from '../../host/drive-details.ts';
import { homeFolder } from '../../host/environment.ts';
import { errorCode, isMissing } from '../../host/errors.ts';
import { isMountPoint, unlessMissing } from '../../host/file-system.ts';
import { isDriveRoot, placeOf } from '../../paths/drive-map.ts';
import { QUARANTINE_FOLDER, type Unreadable } from '../finding.ts';
import type { Machine } from '../machine.ts';
import type { Scanner } from '../scan.ts';
import { whyUnreadable } from '../search-roots.ts';
import { hasInvalidName } from '../walk.ts';
import { sharedNests } from './nests.ts';

/** A place at which the search stopped on purpose. */
export interface Unsearched {
  path: string;
  reason: 'system' | 'other-user' | 'other-volume' | 'removable' | 'remote' | 'cloud';
}

export interface Coverage {
  /** Where the search started. */
  searched: string[];
  notSearched: Unsearched[];
  unreadable: Unreadable[];
}

export interface CheckoutSearch extends Coverage {
  /** Host paths of the folders that hold a `.git`, and of bare repositories that list worktrees. */
  folders: string[];
}

const NEVER_ENTERED = new Set(['.git', 'node_modules', QUARANTINE_FOLDER]);
const SYSTEM_AT_ROOT =
  /^(\$.*|windows(\.old|apps)?|program files( \(.*\))?|programdata|system volume information|recovery|perflogs|config\.msi|msocache|deliveryoptimization|wpsystem|wudownloadcache|onedrivetemp|lost\+found)$/i;
const SYSTEM_IN_HOME = /^(appdata|library|\.cache|\.trash)$/i;
const FOLDERS_PER_REPORT = 64;

/** The home folder, the agents' nests and the fixed drives; or else only the drives with these letters. */
export function machineRoots(
  machine: Machine,
  volumes: readonly Volume[],
  letters?: readonly string[],
): { roots: string[] } & Omit<Coverage, 'searched'> {
  const roots = letters ? [] : [homeFolder(machine), ...sharedNests(machine)];
  const [notSearched, unreadable]: [Unsearched[], Unreadable[]] = [[], []];
  for (const drive of machine.mounted.filter(({ letter }) => letters?.includes(letter) ?? true)) {
    const path = `${drive.letter}:\\`;
    const { kind, label } = detailsOf(drive, volumes);
    // Google Drive passes for a fixed disk, and marks no file as being only online.
    const reason = /^google drive\b/i.test(label ?? '') ? 'cloud' : kind === 'optical' ? 'removable' : kind;
    if (drive.state === 'alias' || drive.state === 'no-media') continue;
    if (!letters && (reason === 'cloud' || reason === 'removable' || reason === 'remote'))
      notSearched.push({ path, reason });
    else if (drive.state === 'scanned') roots.unshift(drive.hostRoot);
    else unreadable.push({ path, reason: drive.reason ?? drive.state });
  }
  return { roots, notSearched, unreadable };
}

/** A root is searched even if it is a link, or lies in a folder that is not. One that is missing is passed over. */
export function searchForCheckouts({ machine, keepGoing }: Scanner, roots: readonly string[]): CheckoutSearch {
  const { files, drives } = machine;
  const search: CheckoutSearch = { folders: [], searched: [], notSearched: [], unreadable: [] };
  const pathOf = (hostPath: string): string => placeOf(drives, hostPath).path;
  const realPathOf = (hostPath: string): string[] => {
    try {
      const real = isDriveRoot(drives, hostPath) ? hostPath : unlessMissing(() => files.realpathSync.native(hostPath));
      return real ? [real] : [];
    } catch (error) {
      search.unreadable.push({ path: pathOf(hostPath), reason: whyUnreadable(error) });
      return [];
    }
  };
  const [home = ''] = realPathOf(homeFolder(machine));
  const waiting = new Set(roots.flatMap(realPathOf).toSorted((left, right) => left.length - right.length));
  const isProfile = (folder: string): boolean =>
    /^users$/i.test(basename(dirname(folder))) && isDriveRoot(drives, dirname(dirname(folder)));
  let [folders, entries] = [0, 0];

  function visit(folder: string, devAbove: number | undefined, depth: number, pending: Pending[]): Stop | undefined {
    if (depth === 2 && isProfile(folder) && dirname(folder) === dirname(home) && folder !== home) return 'other-user';
    const stats = files.lstatSync(folder);
    if (devAbove !== undefined && isMountPoint(files, folder, stats, devAbove)) return 'other-volume';
    const listing = files.readdirSync(folder, { withFileTypes: true });
    waiting.delete(folder);
    entries += listing.length;
    const isHome = folder === home || (depth <= 2 && isProfile(folder));
    const system = isHome ? SYSTEM_IN_HOME : depth === 0 && isDriveRoot(drives, folder) ? SYSTEM_AT_ROOT : undefined;
    const prefix = folder.endsWith(sep) ? folder : folder + sep;
    for (const entry of listing) {
      const { name } = entry;
      if (isDotGit(name)) search.folders.push(folder);
      if (!entry.isDirectory() || NEVER_ENTERED.has(name.toLowerCase())) continue;
      if (system?.test(name)) search.notSearched.push({ path: pathOf(prefix + name), reason: 'system' });
      else if (name === 'worktrees' && looksBare(listing)) search.folders.push(folder);
      else pending.push([prefix + name, stats.dev, depth + 1]);
    }
    return undefined;
  }

  for (const root of waiting) {
    const place = placeOf(drives, root);
    search.searched.push(place.path);
    const pending: Pending[] = [[root, undefined, 0]];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [folder, devAbove, depth] = next;
      if (++folders % FOLDERS_PER_REPORT === 0) keepGoing?.(place, entries);
      let reason: Stop | undefined;
      try {
        reason = visit(folder, devAbove, depth, pending);
      } catch (error) {
        waiting.delete(folder);
        if (depth > 0 && isProfile(folder) && folder !== home && isDenial(error)) reason = 'other-user';
        // A folder that went while the search ran holds no checkout.
        else if (!isMissing(error) || hasInvalidName(folder))
          search.unreadable.push({ path: pathOf(folder), reason: whyUnreadable(error) });
      }
      if (reason && !waiting.has(folder)) search.notSearched.push({ path: pathOf(folder), reason });
    }
  }
  return search;
}

type Stop = Unsearched['reason'];
type Pending = [folder: string, devAbove: number | undefined, depth: number];

function looksBare(listing: readonly Dirent[]): boolean {
  return ['HEAD', 'objects', 'refs'].every((wanted) => listing.some(({ name }) => name === wanted));
}

function isDenial(error: unknown): boolean {
  return errorCode(error) === 'EPERM' || errorCode(error) === 'EACCES';
}
