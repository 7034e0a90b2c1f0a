// Compiling a bundle takes longer than running it, so V8's compiled form is kept in a file beside it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

export type BundleName = 'hooks' | 'cli';

/** Bytecode is good only for the Node that made it. */
export function cachePath(dist: string, name: BundleName): string {
  return join(dist, `${name}-${process.version}-${process.platform}-${process.arch}.cache`);
}

/** Without a cache a bundle is slower to load, and no different. */
export function readCache(dist: string, name: BundleName): Buffer | undefined {
  try {
    return readFileSync(cachePath(dist, name));
  } catch {
    return undefined;
  }
}

/** Does what `require` would, which has no way to take a cache. */
export function loadBundle(dist: string, name: BundleName, load: NodeJS.Require): { exports: unknown; script: Script } {
  const filename = join(dist, `${name}.cjs`);
  // The build sees to it that the bundle is ASCII, which is quicker to read as Latin-1.
  const source = `(function (module, require, __filename, __dirname) {${readFileSync(filename, 'latin1')}\n})`;
  const script = new Script(source, { filename, cachedData: readCache(dist, name) });
  const module = { exports: {} };
  (script.runInThisContext() as (...args: unknown[]) => void)(module, load, filename, dist);
  return { exports: module.exports, script };
}
