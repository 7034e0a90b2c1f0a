// `D:\d` and `C:\mnt\d` each stand in for the root of the drive that it names.
import { join } from 'node:path';
import { orNothing } from '../../host/errors.ts';
import { childOf, type Place, rootOf } from '../../paths/drive-map.ts';
import { isMountPrefix } from '../../paths/phantom.ts';
import { letterOf, onDrive, sameName, segmentsOf } from '../../paths/windows-path.ts';
import { hasAnswered, type MountedDrive } from '../drives.ts';
import type { Machine } from '../machine.ts';
import { signOfBackup } from './backup.ts';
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
  const evidence = mirrors.slice(0, MAX_MIRRORS_SHOWN).map(({ original }) => `${original.path} also exists`);
  if (!hasAnswered(drive)) evidence.push(`${intendedPath} could not be read, so it was not compared`);
  else if (mirrors.length === 0) evidence.push(`it is named for ${drive.letter}:, but mirrors no folder there`);

  const isLowerCase = names.every((name) => name === name.toLowerCase());
  if (!isLowerCase) evidence.push('shells spell it in lower case, so it may be a backup or a restore');
  const backup = isLowerCase && backupSign(place, mirrors, machine);
  if (backup) evidence.push(`${backup}, so it may be a backup`);
  const confidence = isLowerCase && !backup && mirrors.length > 0 ? 'high' : 'low';
  return { confidence, evidence, intendedPath, ownsParent: names.length > 1 };
}

/** A folder in the phantom, and the one of that name on the drive that it is named for. */
interface Mirror {
  name: string;
  original: Place;
}

/** One backup among real litter is enough, since the whole folder would go. */
function backupSign({ hostPath }: Place, mirrors: readonly Mirror[], { files }: Machine): string | undefined {
  const madeMs = orNothing(() => files.lstatSync(hostPath).birthtimeMs) ?? 0;
  for (const { name, original } of mirrors) {
    const sign = signOfBackup(files, join(hostPath, name), original.hostPath, madeMs);
    if (sign) return sign;
  }
  return undefined;
}

function mirroredFolders(place: Place, drive: MountedDrive, { files }: Machine): Mirror[] {
  let inside: Map<string, string>;
  try {
    const folders = files.readdirSync(place.hostPath, { withFileTypes: true }).filter((entry) => entry.isDirectory());
    inside = new Map(folders.map(({ name }) => [name.toLowerCase(), name]));
  } catch {
    // The walk meets the same failure, and reports it.
    return [];
  }
  // D:\d\d beside D:\d proves nothing: the phantom would be its own evidence.
  if (letterOf(place.path) === (drive.aliasOf ?? drive.letter))
    inside.delete(segmentsOf(place.path)[0]?.toLowerCase() ?? '');
  return drive.entries.flatMap((entry) => {
    const name = !entry.isFile() && inside.get(entry.name.toLowerCase());
    return name ? { name, original: childOf(rootOf(drive), entry.name) } : [];
  });
}
