// `D:\d` and `C:\mnt\d` each stand in for the root of the drive that it names.
import { childOf, type Place, rootOf } from '../../paths/drive-map.ts';
import { isMountPrefix } from '../../paths/phantom.ts';
import { letterOf, onDrive, sameName, segmentsOf } from '../../paths/windows-path.ts';
import { hasAnswered, type MountedDrive } from '../drives.ts';
import type { Machine } from '../machine.ts';
import type { KindDefinition, NameMatch } from './detector.ts';

const MAX_MIRRORS_SHOWN = 3;

/** `D:\d`, from Git Bash's `/d/…`. */
export const driveLetter: KindDefinition = {
  label: 'phantom',
  describe: ({ confidence, intendedPath }) =>
    `${confidence === 'low' ? 'possible ' : ''}phantom${intendedPath ? ` of ${intendedPath}` : ''}`,
  atRoot: [{ route: (machine) => [namesMountedDrive(machine)], judge }],
  origin: () => ({ by: 'path' }),
};

/** `C:\mnt\d` and `C:\cygdrive\d`, from WSL's and Cygwin's spellings. */
export const mountPrefix: KindDefinition = {
  ...driveLetter,
  atRoot: [{ route: (machine) => [isMountPrefix, namesMountedDrive(machine)], judge, isPrefixSuspect: true }],
  origin: () => ({ by: 'path', depth: 2 }),
};

function namesMountedDrive({ mounted }: Machine): (name: string) => boolean {
  return (name) => mounted.some(({ letter }) => sameName(letter, name));
}

function judge(place: Place, isFolder: boolean, machine: Machine): NameMatch | undefined {
  const names = segmentsOf(place.path);
  const drive = machine.mounted.find(({ letter }) => sameName(letter, names.at(-1) ?? ''));
  if (!drive || !isFolder) return undefined;

  const intendedPath = onDrive(drive.letter);
  const mirrors = mirroredFolders(place, drive, machine);
  const evidence = mirrors.slice(0, MAX_MIRRORS_SHOWN).map((path) => `${path} also exists`);
  if (!hasAnswered(drive)) evidence.push(`${intendedPath} could not be read, so it was not compared`);
  else if (mirrors.length === 0) evidence.push(`it is named for ${drive.letter}:, but mirrors no folder there`);

  const isLowerCase = names.every((name) => name === name.toLowerCase());
  if (!isLowerCase) evidence.push('shells spell it in lower case, so it may be a backup or a restore');
  const confidence = isLowerCase && mirrors.length > 0 ? 'high' : 'low';
  return { confidence, evidence, intendedPath, ownsParent: names.length > 1 };
}

function mirroredFolders(place: Place, drive: MountedDrive, { files }: Machine): string[] {
  let inside: Set<string>;
  try {
    const folders = files.readdirSync(place.hostPath, { withFileTypes: true }).filter((entry) => entry.isDirectory());
    inside = new Set(folders.map(({ name }) => name.toLowerCase()));
  } catch {
    // The walk meets the same failure, and reports it.
    return [];
  }
  // D:\d\d beside D:\d proves nothing: the phantom would be its own evidence.
  if (letterOf(place.path) === (drive.aliasOf ?? drive.letter))
    inside.delete(segmentsOf(place.path)[0]?.toLowerCase() ?? '');
  return drive.entries
    .filter((entry) => !entry.isFile() && inside.has(entry.name.toLowerCase()))
    .map(({ name }) => childOf(rootOf(drive), name).path);
}
