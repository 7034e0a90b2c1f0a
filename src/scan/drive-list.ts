import { type DriveDetails, detailsOf, spaceAt, type Volume } from '../host/drive-details.ts';
import { type DriveState, hasAnswered, type MountedDrive } from './drives.ts';

export interface DriveRow extends DriveDetails, Pick<MountedDrive, 'letter' | 'aliasOf' | 'reason'> {
  state: 'ready' | Exclude<DriveState, 'scanned'>;
  bytes: number | null;
  freeBytes: number | null;
}

export function describeDrives(mounted: readonly MountedDrive[], volumes: readonly Volume[]): DriveRow[] {
  return mounted.map((drive) => {
    const { letter, state, aliasOf, reason } = drive;
    const space = hasAnswered(drive) ? spaceAt(drive.hostRoot) : { bytes: null, freeBytes: null };
    return {
      letter,
      state: state === 'scanned' ? 'ready' : state,
      aliasOf,
      reason,
      ...detailsOf(drive, volumes),
      ...space,
    };
  });
}
