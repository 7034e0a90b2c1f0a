import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { setFlagsFromString } from 'node:v8';
import { writeFile } from 'atomically';
import { cachePath, loadBundle, MAIN_BUNDLES, readCache } from './code-cache.ts';
import type { Environment } from '../host/environment.ts';

/** V8 compiles a function when it is first called, so each bundle runs its commonest work before it is saved. */
interface Warmable {
  warmUp(environment: Environment, bundle: string): Promise<void>;
}

/** Compiles each bundle that has no cache for the running Node. V8 trusts the file, so it is written atomically. */
export async function writeCodeCaches(dist: string): Promise<void> {
  const withoutDrives: Environment = {
    env: { DRIVE_LITTER_CONFIG: join(dist, 'no-config') },
    cwd: dist,
    platform: 'linux',
  };
  for (const bundle of MAIN_BUNDLES) {
    if (readCache(dist, bundle)) continue;
    const { exports, scripts } = loadBundle(dist, bundle, createRequire(join(dist, `${bundle}.cjs`)));
    await withoutNativeCode(() => (exports as Warmable).warmUp(withoutDrives, bundle));
    // Its own comes last, since that is the sign that all are there.
    for (const [name, script] of [...scripts].toReversed()) {
      await writeFile(cachePath(dist, name), Readable.from([script.createCachedData()]), { timeout: 500 });
    }
  }
}

/**
 * A cache remembers which functions grew hot, and V8 then compiles them to native code at their first call, which a
 * process this short never earns back. The flag is put back because a cache is good only under the flags it was saved with.
 */
async function withoutNativeCode(run: () => Promise<void>): Promise<void> {
  setFlagsFromString('--no-sparkplug');
  await run().finally(() => setFlagsFromString('--sparkplug'));
}
