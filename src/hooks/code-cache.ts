// Compiling the hooks bundle takes longer than a whole call may, so V8's compiled form is kept in a file beside it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

type Hooks = typeof import('./main.ts');

/** Bytecode is good only for the Node that made it. */
export function cachePath(dist: string): string {
  return join(dist, `hooks-${process.version}-${process.platform}-${process.arch}.cache`);
}

/** Without a cache the hooks are slower, and no different. */
export function readCache(dist: string): Buffer | undefined {
  try {
    return readFileSync(cachePath(dist));
  } catch {
    return undefined;
  }
}

/** Does what `require` would, which has no way to take a cache. */
export function loadHooks(dist: string, load: NodeJS.Require, cachedData?: Buffer): { hooks: Hooks; script: Script } {
  const filename = join(dist, 'hooks.cjs');
  // The build sees to it that the bundle is ASCII, which is quicker to read as Latin-1.
  const source = `(function (module, require) {${readFileSync(filename, 'latin1')}\n})`;
  const script = new Script(source, { filename, cachedData });
  const module = { exports: {} };
  (script.runInThisContext() as (...args: unknown[]) => void)(module, load);
  return { hooks: module.exports as Hooks, script };
}
