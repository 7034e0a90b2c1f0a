import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { writeFile } from 'atomically';
import { cachePath, loadBundle, readCache } from './code-cache.ts';
import type { Environment } from '../host/environment.ts';

/** V8 compiles a function when it is first called, so each bundle runs its commonest work before it is saved. */
interface Warmable {
  warmUp(environment: Environment): Promise<void>;
}

/** Compiles each bundle that has no cache for the running Node. V8 trusts the file, so it is written atomically. */
export async function writeCodeCaches(dist: string): Promise<void> {
  const withoutDrives: Environment = {
    env: { DRIVE_LITTER_CONFIG: join(dist, 'no-config') },
    cwd: dist,
    platform: 'linux',
  };
  for (const name of ['hooks', 'cli'] as const) {
    if (readCache(dist, name)) continue;
    const { exports, script } = loadBundle(dist, name, createRequire(join(dist, `${name}.cjs`)));
    await (exports as Warmable).warmUp(withoutDrives);
    await writeFile(cachePath(dist, name), Readable.from([script.createCachedData()]), { timeout: 500 });
  }
}
