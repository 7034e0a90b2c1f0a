// The folders at a drive's root that litter collects in, and the ones among them that the user keeps on purpose.
import { ignoredSinks } from '../host/environment.ts';
import { readDrivePath } from '../paths/spellings.ts';
import { isAtOrBelow, letterOf, onDrive, sameName, segmentsOf, type WindowsPath } from '../paths/windows-path.ts';
import type { GuardContext } from './context.ts';

export function isIgnored(path: WindowsPath, { config }: GuardContext): boolean {
  return config.ignore.some((entry) => {
    const ignored = readDrivePath(entry)?.path;
    return ignored !== undefined && isAtOrBelow(ignored, path);
  });
}

/** `C:\tmp` for a path at or below it, unless that sink is kept on purpose. */
export function tempSinkOf(path: WindowsPath, context: GuardContext): WindowsPath | undefined {
  const [top = ''] = segmentsOf(path);
  const isSink = sameName(top, 'tmp') && !ignoredSinks(context.env).has('tmp') && !isIgnored(path, context);
  return isSink ? onDrive(letterOf(path), top) : undefined;
}

export interface Phantom {
  /** `C:\d`, or `C:\mnt\d`. */
  root: WindowsPath;
  /** `D:\x` for `C:\d\x`. */
  intended: WindowsPath;
}

/** The phantom of a mounted drive that a path lies in, judged by its name alone. */
export function phantomOf(path: WindowsPath, context: GuardContext): Phantom | undefined {
  const [root, letter = ''] = /^.:\\(?:(?:mnt|cygdrive)\\)?([a-z])(?=\\|$)/i.exec(path) ?? [];
  if (!root || !context.disk.isMounted(letter.toUpperCase()) || isIgnored(path, context)) return undefined;
  return { root, intended: onDrive(letter, path.slice(root.length + 1)) };
}
