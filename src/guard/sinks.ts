// The folders at a drive's root that litter collects in, unless the user keeps them on purpose.
import { ignorePolicy } from '../config/ignore.ts';
import { type Phantom, readPhantom } from '../paths/phantom.ts';
import { letterOf, onDrive, sameName, segmentsOf, type WindowsPath } from '../paths/windows-path.ts';
import type { GuardContext } from './context.ts';

export function isIgnored(path: WindowsPath, context: GuardContext): boolean {
  return ignorePolicy(context).covers(path);
}

/** `C:\tmp` for a path at or below it. */
export function tempSinkOf(path: WindowsPath, context: GuardContext): WindowsPath | undefined {
  const [top = ''] = segmentsOf(path);
  return sameName(top, 'tmp') && !isIgnored(path, context) ? onDrive(letterOf(path), top) : undefined;
}

/** The phantom of a mounted drive that a path lies in. */
export function phantomOf(path: WindowsPath, context: GuardContext): Phantom | undefined {
  const phantom = readPhantom(path);
  const isLitter = phantom && context.disk.isMounted(letterOf(phantom.intended)) && !isIgnored(path, context);
  return isLitter ? phantom : undefined;
}
