import { isMountPrefix } from '../../paths/phantom.ts';
import type { RootDetector } from './detector.ts';
import { judgePhantom, namesMountedDrive } from './phantom.ts';

/** `C:\mnt\d` and `C:\cygdrive\d`, from WSL's and Cygwin's spellings. */
export const mountPrefix: RootDetector = {
  route: (machine) => [isMountPrefix, namesMountedDrive(machine)],
  judge: (place, isFolder, machine) => (isFolder ? judgePhantom('mount-prefix', place, machine) : undefined),
};
