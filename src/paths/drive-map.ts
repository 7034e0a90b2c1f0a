import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { readDrivePath } from './spellings.ts';
import { joinWindows, letterOf, onDrive, segmentsOf, type WindowsPath } from './windows-path.ts';

export interface Drive {
  /** Upper case. */
  letter: string;
  /** What this process opens for the drive's root: `D:\` on Windows, or a child of the mount root. */
  hostRoot: string;
}

/** One file or folder under both of its names. */
export interface Place {
  /** The Windows spelling. Only a place that lies on no drive repeats its host path here. */
  path: WindowsPath;
  hostPath: string;
}

export function rootOf(drive: Drive): Place {
  return { path: onDrive(drive.letter), hostPath: drive.hostRoot };
}

export function childOf(place: Place, ...segments: string[]): Place {
  const hostPath = join(place.hostPath, ...segments);
  return { path: isOnDrive(place) ? joinWindows(place.path, ...segments) : hostPath, hostPath };
}

/** `childOf` for a place that is known only by the spelling in reports, such as an intended path. */
export function pathBelow(path: string, ...segments: string[]): string {
  return childOf({ path, hostPath: path }, ...segments).path;
}

export function isOnDrive({ path }: Pick<Place, 'path'>): boolean {
  return /^[A-Z]:\\/.test(path);
}

export function isDriveRoot(drives: readonly Drive[], hostPath: string): boolean {
  return drives.some(({ hostRoot }) => hostRoot === hostPath);
}

export function driveHolding<Each extends Drive>(drives: readonly Each[], hostPath: string): Each | undefined {
  return drives.find(({ hostRoot }) => hostPathHolds(hostRoot, hostPath));
}

export function placeOf(drives: readonly Drive[], hostPath: string): Place {
  return { path: toWindowsPath(drives, hostPath) ?? hostPath, hostPath };
}

/** Undefined if the path's drive is not among `drives`. Letter case is kept as given. */
export function toHostPath(drives: readonly Drive[], path: WindowsPath): string | undefined {
  const drive = drives.find(({ letter }) => letter === letterOf(path));
  return drive && join(drive.hostRoot, ...segmentsOf(path));
}

/** Undefined if the host path lies on none of `drives`. */
export function toWindowsPath(drives: readonly Drive[], hostPath: string): WindowsPath | undefined {
  for (const { letter, hostRoot } of drives) {
    const segments = hostSegmentsBelow(hostRoot, hostPath);
    if (segments) return onDrive(letter, ...segments);
  }
  return undefined;
}

/** An agent's current folder, which may be a host path or any spelling of a Windows one. */
export function readAgentCwd(drives: readonly Drive[], cwd: string): WindowsPath | undefined {
  return (isAbsolute(cwd) ? toWindowsPath(drives, cwd) : undefined) ?? readDrivePath(cwd)?.path;
}

/** The segments that lead from one host path down to another, or undefined if it lies elsewhere. */
export function hostSegmentsBelow(folder: string, hostPath: string): string[] | undefined {
  const route = relative(folder, hostPath);
  const segments = route.split(sep).filter(Boolean);
  return segments[0] === '..' || isAbsolute(route) ? undefined : segments;
}

export function hostPathHolds(folder: string, hostPath: string): boolean {
  return hostSegmentsBelow(folder, hostPath) !== undefined;
}

/** The path itself, then each folder above it. */
export function ancestry(hostPath: string): string[] {
  const paths = [hostPath];
  for (let folder = dirname(hostPath); folder !== paths.at(-1); folder = dirname(folder)) paths.push(folder);
  return paths;
}
