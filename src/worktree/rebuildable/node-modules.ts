// No package manager lists the files that it installs, so they are told from a person's by their times.
import { join } from 'node:path';
import { remembering } from '../../collections/maps.ts';
import { entryAt, type FileReader } from '../../host/file-system.ts';
import { fileAt, SAME_MOMENT_MS, type Suspect, type Tool } from './tool.ts';

/** What npm, pnpm and Yarn write as an install ends. */
const MARKERS = [
  '.package-lock.json',
  '.modules.yaml',
  '.pnpm-workspace-state.json',
  '.pnpm-workspace-state-v1.json',
  '.yarn-integrity',
  '.yarn-state.yml',
];

/** Build tools write these at any time. */
const CACHE = /^(.*\/node_modules\/)?\.(cache|tmp|vite|vite-temp|vitest|astro|prisma|nitro)\//i;
/** Up to the innermost package that a file lies in, or the folder of shims. */
const PACKAGE = /^(.*\/node_modules\/)?(@[^/]+\/)?[^/]+\//i;

/** Long enough to compile a native package. */
const INSTALL_MS = 10 * 60_000;
/** Bun and old npms leave no marker, and without one an install's end is unknown. */
const UNPACKING_MS = 60_000;

export function isNodeModules(name: string): boolean {
  return name.length === 12 && name.toLowerCase() === 'node_modules';
}

export function nodeModulesAt(files: FileReader, { hostPath, name, above, hasFile }: Suspect): Tool | undefined {
  if (!isNodeModules(name)) return undefined;
  const ends = MARKERS.filter(hasFile).map((marker) => files.lstatSync(join(hostPath, marker)).mtimeMs);
  if (ends.length === 0 && !fileAt(files, join(above, 'package.json'))) return undefined;
  const endMs = ends.length > 0 ? Math.max(...ends) : undefined;

  // pnpm's and Yarn's files keep the times of their cache, and Windows may give a new folder the birth of an old one.
  const arrivalOf = remembering((folder) =>
    Math.max(entryAt(files, folder)?.birthtimeMs ?? 0, fileAt(files, join(folder, 'package.json'))?.mtimeMs ?? 0),
  );

  return {
    governs: () => true,
    made(route, file, stats) {
      if (stats.isSymbolicLink() || MARKERS.includes(route) || CACHE.test(route)) return true;
      const inPackage = PACKAGE.exec(route)?.[0];
      if (!inPackage) return false;
      const isSoonAfterArrival = (limitMs: number): boolean =>
        stats.mtimeMs <= arrivalOf(file.slice(0, inPackage.length - route.length)) + limitMs;
      if (endMs === undefined) return isSoonAfterArrival(UNPACKING_MS);
      if (stats.mtimeMs > endMs + SAME_MOMENT_MS) return false;
      // A later install leaves an edit in place, so being older than the marker is not enough.
      return stats.mtimeMs >= endMs - UNPACKING_MS || isSoonAfterArrival(INSTALL_MS);
    },
  };
}
