// Which bundles a person's hooks run. Their settings name only a relay in their home folder, which outlives the package.
import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { MAIN_BUNDLES } from './code-cache.ts';

/** In the home folder itself: a packaged Windows app sees an AppData of its own. */
export const HOOKS_FOLDER = '.drive-litter-hooks';

export const ENTRY_FILE = 'drive-litter.cjs';
export const PLUGIN_FILE = 'opencode.cjs';

/** Only a package that has this file can be relayed to. */
export const RELAY_FILE = 'relay.cjs';

/** A damaged package sets this for the relay, which then starts the copy. */
export const USE_COPY = 'DRIVE_LITTER_USE_COPY';

/** What `install` writes at the top of the relay. */
export interface Installation {
  /** The `dist` of the package that `install` ran from. */
  dist: string;
  /** Whether that package is one project's dependency, which any other is preferred to. */
  isDependency: boolean;
  /** The name of a copy of `dist` beside the relay. */
  copy: string;
  /** For a project in which a version manager picks a Node that is too old. */
  node: string;
  /** The settings files that `install` has written hooks to. */
  settingsFiles: { agent: string; path: string }[];
}

/** The package that was installed last, if any is left. A version manager gives each Node its own global packages. */
export function packageDist({ dist, isDependency }: Installation, env: NodeJS.ProcessEnv): string | undefined {
  const node = dirname(process.execPath);
  const prefixes =
    process.platform === 'win32' ? [node, ...(env.APPDATA ? [`${env.APPDATA}/npm`] : [])] : [`${node}/../lib`];
  let found: string | undefined;
  let foundAt = -1;
  for (const folder of [dist, ...prefixes.map((prefix) => `${prefix}/node_modules/drive-litter/dist`)]) {
    const at = installedAt(folder);
    if (at > foundAt) [found, foundAt] = [folder, isDependency && folder === dist ? -1 : at];
  }
  return found;
}

/** A failed upgrade or a sweep of a cache can leave any part of a package. */
export function isWholePackage(dist: string): boolean {
  const parts = ['read-bash', 'read-powershell', 'decoder', 'jsonc'];
  const files = [ENTRY_FILE, PLUGIN_FILE, RELAY_FILE, ...[...MAIN_BUNDLES, ...parts].map((name) => `${name}.cjs`)];
  return files.every((file) => installedAt(dist, file) >= 0);
}

/** Negative where the file is missing or empty. */
function installedAt(dist: string, file = RELAY_FILE): number {
  try {
    const stats = statSync(`${dist}/${file}`, { throwIfNoEntry: false });
    return stats?.size ? stats.mtimeMs : -1;
  } catch {
    return -1;
  }
}
