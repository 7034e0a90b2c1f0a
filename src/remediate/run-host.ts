import { isAbsolute, join } from 'node:path';
import { type Disk, disk } from '../host/disk.ts';
import { UserError } from '../host/errors.ts';
import { hostSegmentsBelow } from '../paths/drive-map.ts';
import type { Machine } from '../scan/machine.ts';
import type { Scanner } from '../scan/scan.ts';

/** What the commands that change things work with. */
export interface RunHost extends Scanner {
  disk: Disk;
  /** Lets a Ctrl-C be noticed, and throws if there was one. */
  checkpoint: () => Promise<void>;
  /** Shows what is going on, if that takes long. */
  say?: (text: string) => void;
}

export function runHostOf(scanner: Scanner): RunHost {
  return { ...scanner, disk, checkpoint: () => Promise.resolve() };
}

/**
 * A path as plans and journals hold it: `D:/d/x` on a drive, so that Windows and WSL can undo each other's runs,
 * and a host path elsewhere.
 */
export type Location = string;

export function locationOf({ drives }: Machine, hostPath: string): Location {
  for (const { letter, hostRoot } of drives) {
    const segments = hostSegmentsBelow(hostRoot, hostPath);
    if (segments) return `${letter}:/${segments.join('/')}`;
  }
  return hostPath;
}

export function hostPathOf({ drives }: Machine, location: Location): string {
  const [, letter, rest = ''] = /^([A-Z]):\/(.*)$/s.exec(location) ?? [];
  const drive = drives.find((candidate) => candidate.letter === letter);
  if (drive) return join(drive.hostRoot, rest);
  if (letter || !isAbsolute(location))
    throw new UserError(`${displayed(location)} is not reachable: its drive is not mounted`);
  return location;
}

/** A location as reports spell paths. */
export function displayed(location: Location): string {
  return /^[A-Z]:\//.test(location) ? location.replaceAll('/', '\\') : location;
}

/** Undefined where a location's drive is not mounted. */
export function unlessUnreachable<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
