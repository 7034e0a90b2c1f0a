// The one reader of phantom paths: what `/d/x`, `/mnt/d/x` and `/cygdrive/d/x` become when nothing converts them.
import { MOUNT_PREFIXES } from './spellings.ts';
import { isDriveLetter, letterOf, onDrive, segmentsOf, type WindowsPath } from './windows-path.ts';

export interface Phantom {
  /** `C:\d`, or `C:\mnt\d`. */
  root: WindowsPath;
  /** `D:\x` for `C:\d\x`. */
  intended: WindowsPath;
}

/** Whether WSL or Cygwin keeps its drives in a folder of this name. */
export function isMountPrefix(name: string): boolean {
  return MOUNT_PREFIXES.includes(name.toLowerCase());
}

/** How many of the names from a root stand for a drive: one for `d`, two for `mnt` and `d`, else none. */
function driveDepth([first = '', second = '']: readonly string[]): number {
  return isDriveLetter(first) ? 1 : isMountPrefix(first) && isDriveLetter(second) ? 2 : 0;
}

/** The phantom that a path lies in, judged by its name alone. The drive that it names may not be mounted. */
export function readPhantom(path: WindowsPath): Phantom | undefined {
  const names = segmentsOf(path);
  const depth = driveDepth(names);
  const letter = names[depth - 1];
  if (!letter) return undefined;
  return { root: onDrive(letterOf(path), ...names.slice(0, depth)), intended: onDrive(letter, ...names.slice(depth)) };
}

/** The `/d`, `\d`, `/mnt/d` or `/cygdrive/d` that a typed path starts with. A bare `/d` is a switch, not a path. */
export function posixDrivePrefix(text: string): string | undefined {
  const [top, ...names] = text.split(/[/\\]/, 4);
  const depth = top === '' ? driveDepth(names) : 0;
  return depth > 0 && names.length > depth ? text.slice(0, names.slice(0, depth).join('/').length + 1) : undefined;
}
