// Compiling a bundle takes longer than running it, so V8's compiled form is kept in a file beside it.
import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';

/** Those that a process starts with. A hook's bundle then loads the reader of a shell when it meets that shell. */
export const MAIN_BUNDLES = ['session-start', 'pre-tool-use', 'post-tool-use', 'cli'] as const;

export interface LoadedBundle {
  exports: unknown;
  /** Its own compiled code and that of each bundle that it has loaded so far, by name. */
  scripts: Map<string, Script>;
}

/** The build puts this around a bundle. Adding it here would mean another copy of the text. */
export const WRAPPER = { banner: '(function (module, require, __filename, __dirname, loadPart) {', footer: '})' };

/** Bytecode is good only for the Node that made it. */
export function cachePath(dist: string, name: string): string {
  return `${dist}/${name}-${process.version}-${process.platform}-${process.arch}.cache`;
}

/** Without a cache a bundle is slower to load, and no different. */
export function readCache(dist: string, name: string): Buffer | undefined {
  try {
    return readFileSync(cachePath(dist, name));
  } catch {
    return undefined;
  }
}

/**
 * Does what `require` would, which has no way to take a cache. The bundle gets `loadPart` to do the same. `onDamage`
 * hears of a file that will not load before the bundle can take that for some other fault.
 */
export function loadBundle(
  dist: string,
  name: string,
  load: (id: string) => unknown,
  onDamage?: () => void,
  scripts = new Map<string, Script>(),
): LoadedBundle {
  const filename = `${dist}/${name}.cjs`;
  const module = { exports: {} };
  const loadPart = (part: string, partLoad: typeof load): unknown =>
    loadBundle(dist, part, partLoad, onDamage, scripts).exports;
  try {
    // With an encoding named, Node would first compile its code for telling encodings apart.
    const script = new Script(readFileSync(filename).toString(), { filename, cachedData: readCache(dist, name) });
    scripts.set(name, script);
    (script.runInThisContext() as (...args: unknown[]) => void)(module, load, filename, dist, loadPart);
  } catch (error) {
    onDamage?.();
    throw error;
  }
  return { exports: module.exports, scripts };
}
