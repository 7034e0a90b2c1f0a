// Narrows the proof of a checkout to some of its paths.
import { join } from 'node:path';
import { PathSet } from '../../paths/path-set.ts';

/** How much of an entry is to be read. */
export type Focus = (hostPath: string) => 'none' | 'some' | 'all' | 'untracked-folder';

/** The routes are git's, which may spell a name in another case or Unicode form than the disk does. */
export function focusOn(top: string, routes: readonly string[]): Focus {
  const keyOf = (hostPath: string): string => hostPath.normalize().toLowerCase();
  const pathOf = (route: string): string => keyOf(join(top, route.replace(/\/$/, '')));
  const paths = new PathSet(routes.map(pathOf));
  const folders = new Set(routes.filter((route) => route.endsWith('/')).map(pathOf));
  return (hostPath) => {
    const key = keyOf(hostPath);
    if (folders.has(key)) return 'untracked-folder';
    return paths.has(key) ? 'all' : paths.hasBelow(key) ? 'some' : 'none';
  };
}
