import { dirname, join, resolve } from 'node:path';
import {
  ancestry,
  type Drive,
  driveHolding,
  hostPathHolds,
  hostSegmentsBelow,
  isOnDrive,
  toHostPath,
} from '../paths/drive-map.ts';
import { readDrivePath } from '../paths/spellings.ts';
import { letterOf, normalizeOnDrive, segmentsOf, type WindowsPath } from '../paths/windows-path.ts';
import { UserError } from './errors.ts';
import { exists, type FileReader, identityOf, targetIdentityOf } from './file-system.ts';
import { Listing } from './listing.ts';

/** What it takes to find a path, in any spelling, on this machine. */
export interface Disks {
  files: FileReader;
  platform: NodeJS.Platform;
  /** The drives that answered. */
  drives: readonly Drive[];
  /** Drives that are mounted but did not answer. Touching one may block for good. */
  lostDrives: readonly Drive[];
}

/** The host path that has these segments in any letter case, whether or not it exists to its end. */
export function matchCase(files: FileReader, folder: string, segments: readonly string[]): string {
  return segments.reduce(
    (parent, name) => (exists(files, join(parent, name)) ? join(parent, name) : listedAs(files, parent, name)),
    folder,
  );
}

/** The path of a folder's entry in the case that the folder lists it. An exact match wins. */
export function listedAs(files: FileReader, folder: string, name: string): string {
  return join(folder, new Listing(files, folder).find(name) ?? name);
}

/** Undefined when the path's drive is not mounted. */
export function locate({ files, drives }: Disks, path: WindowsPath): string | undefined {
  const drive = drives.find(({ letter }) => letter === letterOf(path));
  return drive && matchCase(files, drive.hostRoot, segmentsOf(path));
}

/** For a path as reports spell it, which off every drive is a host path already. */
export function locateReported(disks: Disks, path: string): string | undefined {
  return isOnDrive({ path }) ? locate(disks, path) : path;
}

/** The host paths that `text` may mean, likeliest first. A relative path is taken from `base`. */
export function readingsOf(disks: Disks, text: string, base: string): string[] {
  const spelled = readDrivePath(text);
  if (!spelled && !/^[/\\]/.test(text)) {
    const literal = resolve(base, text);
    const start = resolve(base, /^(\.\.[/\\])*/.exec(text)?.[0].replaceAll('\\', '/') ?? '');
    const segments = hostSegmentsBelow(start, resolve(base, text.replaceAll('\\', '/')));
    return !segments || exists(disks.files, literal) ? [literal] : [matchCase(disks.files, start, segments)];
  }
  const isHostPath = disks.platform === 'win32' ? /^([a-z]:|[/\\]{2})/i.test(text) : text.startsWith('/');
  const literal = isHostPath ? resolve(text) : undefined;
  // Under a mount root on Windows, a host path starts with a drive letter too.
  const holdsLiteral = ({ hostRoot }: Drive): boolean =>
    dirname(hostRoot) !== hostRoot && hostPathHolds(hostRoot, literal ?? '');
  if (literal && disks.platform === 'win32' && disks.drives.some(holdsLiteral)) return [literal];
  const isLost = literal && driveHolding(disks.lostDrives, literal);
  const readings = [spelled && locate(disks, spelled.path), isLost ? undefined : literal];
  return [...new Set(readings.filter((reading) => reading !== undefined))];
}

/** Where a native program would have taken an unconverted `/d/x`: on each drive, `X:\d\x`. */
export function unconvertedReadingsOf({ drives }: Disks, text: string): string[] {
  if (!/^[/\\](?![/\\])/.test(text)) return [];
  return drives.flatMap(({ letter }) => toHostPath(drives, normalizeOnDrive(letter, text)) ?? []);
}

/** The existing file or folder that a user's PATH names, taken from the first of `bases` that has it. */
export function findTypedPath(disks: Disks, text: string, ...bases: string[]): string {
  const readings = text ? bases.flatMap((base) => readingsOf(disks, text, base)) : [];
  const found = readings.find((reading) => exists(disks.files, reading));
  if (!found) throw missingPathError(text);
  return found;
}

export class MissingPath extends UserError {}

/** `advice` is given when the path's spelling suggests no cause. */
export function missingPathError(text: string, advice?: string): UserError {
  if (!text) return new UserError('A path cannot be empty');
  const lostBackslashes = /^[a-z]:[^/\\]/i.test(text);
  const hint = lostBackslashes ? 'Bash drops unquoted backslashes: write the path with forward slashes.' : advice;
  return new MissingPath(`${text} does not exist`, hint);
}

/** The segments that lead from `folder` down to `hostPath`, by whatever route that reaches the folder. */
export function routeFrom(files: FileReader, folder: string, hostPath: string): string[] | undefined {
  const identity = identityOf(files, folder);
  const meeting = identity && ancestry(hostPath).find((above) => identityOf(files, above) === identity);
  return meeting ? hostSegmentsBelow(meeting, hostPath) : undefined;
}

/** The identities of the current folder and of every folder that holds it. */
export function foldersHolding(files: FileReader, cwd: string): Set<string | undefined> {
  const routes = [cwd, files.realpathSync.native(cwd)].flatMap(ancestry);
  return new Set(routes.flatMap((folder) => targetIdentityOf(files, folder) ?? []));
}
