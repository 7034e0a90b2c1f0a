import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { writeFile } from 'atomically';
import { cachePath, loadHooks } from './code-cache.ts';

/** Compiles the hooks in `dist` for the running Node. V8 trusts the file, so it must never be seen half written. */
export async function writeCodeCache(dist: string): Promise<void> {
  const { hooks, script } = loadHooks(dist, createRequire(join(dist, 'hooks.cjs')));
  await hooks.warmUp({ env: { DRIVE_LITTER_CONFIG: join(dist, 'no-config') }, cwd: dist, platform: 'linux' });
  await writeFile(cachePath(dist), Readable.from([script.createCachedData()]), { timeout: 500 });
}
