import type { Dirent } from 'node:fs';
import type { DriveProbe, ProbeAnswer } from '../host/drive-probe.ts';
import { type DriveSource, MOUNT_ROOT_VARIABLE } from '../host/drive-source.ts';
import { causeOf, errorCode, isMissing, UserError } from '../host/errors.ts';
import { type FileReader, targetIdentityOf } from '../host/file-system.ts';
import type { Drive } from '../paths/drive-map.ts';

export type DriveState = 'scanned' | 'alias' | 'unreadable' | 'timed-out' | 'no-media';

export interface MountedDrive extends Drive {
  state: DriveState;
  /** For an alias, the letter that is scanned in its place. */
  aliasOf?: string;
  /** Why it could not be read. */
  reason?: string;
  /** Whether it failed as a drive with no media does, while its kind does not show that. */
  mayBeEmpty?: boolean;
  /** What its root holds; empty unless it answered. */
  entries: Dirent[];
}

export function hasAnswered({ state }: Pick<MountedDrive, 'state'>): boolean {
  return state === 'scanned' || state === 'alias';
}

/** Every mounted drive, by letter. Of two letters for one folder, one in `preferred` is the one scanned. */
export async function mountDrives(
  { mountRoot, candidates }: DriveSource,
  files: FileReader,
  probe: DriveProbe,
  preferred: readonly string[] = [],
): Promise<MountedDrive[]> {
  const answers = candidates.length > 0 ? await probe(candidates) : [];
  const drives = candidates.flatMap((drive) => {
    const answer = answers.find(({ letter }) => letter === drive.letter);
    // Under a mount root the name was listed, so ENOENT there is a broken mount and not a free letter.
    const isFree = mountRoot ? errorCode(answer?.error) === 'ENOTDIR' : isMissing(answer?.error);
    return isFree ? [] : [readRoot(files, drive, answer)];
  });
  if (drives.length === 0) {
    throw new UserError(
      mountRoot ? `No drives found in ${mountRoot}` : 'No drives found',
      `${MOUNT_ROOT_VARIABLE} must name a folder whose children are named for drive letters, such as /mnt under WSL.`,
    );
  }
  return markAliases(files, drives, preferred);
}

function readRoot(files: FileReader, drive: Drive, answer: ProbeAnswer | undefined): MountedDrive {
  if (!answer) return { ...drive, state: 'timed-out', reason: 'it did not answer in time', entries: [] };
  if (answer.hasNoMedia) return { ...drive, state: 'no-media', entries: [] };
  if (answer.error?.code === 'UNKNOWN') {
    const reason = `it may be empty or locked; if it is a card reader, drive-litter ignore ${drive.letter}:/ leaves it out`;
    return { ...drive, state: 'unreadable', reason, mayBeEmpty: true, entries: [] };
  }
  return answer.error ? unreadableDrive(drive, new Error(answer.error.message)) : listRoot(files, drive);
}

/** Only for a drive that has answered a probe: any other may block. */
export function listRoot(files: FileReader, drive: Drive): MountedDrive {
  try {
    return { ...drive, state: 'scanned', entries: files.readdirSync(drive.hostRoot, { withFileTypes: true }) };
  } catch (error) {
    return unreadableDrive(drive, error);
  }
}

function unreadableDrive(drive: Drive, error: unknown): MountedDrive {
  return { ...drive, state: 'unreadable', reason: causeOf(error), entries: [] };
}

function markAliases(files: FileReader, drives: MountedDrive[], preferred: readonly string[]): MountedDrive[] {
  // A cloned disk has the same identity as its original, so the roots must also list the same names.
  const keyOf = ({ hostRoot, entries }: MountedDrive): string =>
    [targetIdentityOf(files, hostRoot), ...entries.map(({ name }) => name)].join('/');
  const keys = new Map(drives.filter(hasAnswered).map((drive) => [drive, keyOf(drive)]));

  return drives.map((drive) => {
    const sameFolder = drives.filter((other) => keys.has(drive) && keys.get(other) === keys.get(drive));
    const scanned = sameFolder.find(({ letter }) => preferred.includes(letter)) ?? sameFolder[0] ?? drive;
    return scanned === drive ? drive : { ...drive, state: 'alias', aliasOf: scanned.letter };
  });
}
