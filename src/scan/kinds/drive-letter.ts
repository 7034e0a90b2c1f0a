import type { RootDetector } from './detector.ts';
import { judgePhantom, namesMountedDrive } from './phantom.ts';

/** `D:\d`, from Git Bash's `/d/…`. */
export const driveLetter: RootDetector = {
  route: (machine) => [namesMountedDrive(machine)],
  judge: (place, isFolder, machine) => (isFolder ? judgePhantom('drive-letter', place, machine) : undefined),
};
