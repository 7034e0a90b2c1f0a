import { join, resolve } from 'node:path';
import type { Drive } from '../paths/drive-map.ts';
import { DRIVE_LETTERS, isDriveLetter, onDrive } from '../paths/windows-path.ts';
import type { Environment } from './environment.ts';
import { causeOf, UserError } from './errors.ts';
import type { FileReader } from './file-system.ts';
import { isGitBashFolder } from './git-bash.ts';

export const MOUNT_ROOT_VARIABLE = 'DRIVE_ROOT_LITTER_MOUNT_ROOT';

export interface DriveSource {
  /** Undefined for the real drives of Windows. */
  mountRoot: string | undefined;
  /** The letters that might be mounted. None has been touched yet, since a lost network drive blocks. */
  candidates: Drive[];
}

/** Where drives are to be found; undefined on another OS with no mount root. */
export function driveSource({ env, cwd, platform }: Environment, files: FileReader): DriveSource | undefined {
  const setting = env[MOUNT_ROOT_VARIABLE];
  // Git Bash passes `/` on as its own folder.
  if (platform === 'win32' && (!setting || setting === '/' || isGitBashFolder(files, setting))) {
    return { mountRoot: undefined, candidates: DRIVE_LETTERS.map((letter) => ({ letter, hostRoot: onDrive(letter) })) };
  }
  if (!setting) return undefined;
  const mountRoot = resolve(cwd, setting);
  return { mountRoot, candidates: lettersUnder(mountRoot, files) };
}

function lettersUnder(mountRoot: string, files: FileReader): Drive[] {
  let names: string[];
  try {
    names = files.readdirSync(mountRoot).filter(isDriveLetter);
  } catch (error) {
    throw new UserError(`${MOUNT_ROOT_VARIABLE} names ${mountRoot}, which cannot be read: ${causeOf(error)}`);
  }
  return DRIVE_LETTERS.flatMap((letter) => {
    const [name, other] = names.filter((candidate) => candidate.toUpperCase() === letter);
    if (other) throw new UserError(`${mountRoot} holds both ${name} and ${other}, so drive ${letter}: is ambiguous`);
    return name ? [{ letter, hostRoot: join(mountRoot, name) }] : [];
  });
}
