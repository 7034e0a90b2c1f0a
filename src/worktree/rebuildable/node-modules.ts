// No package manager lists the files that it installs, so they are told from a person's by their times.
import type { Stats } from 'node:fs';
import { join } from 'node:path';
import { remembering } from '../../collections/maps.ts';
import { entryAt, type FileReader } from '../../host/file-system.ts';
import { fileAt, readRecord, SAME_MOMENT_MS, type Suspect, type Tool } from './tool.ts';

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
const OUTER_PACKAGE = /^(@[^/]+\/)?[^./][^/]*\/$/;
/** How npm's and pnpm's shims for sh, PowerShell and cmd find their own folder. Any install may write them again. */
const SHIM = /^\$?basedir=(\$\(dirname|Split-Path)|^SET dp0=%~dp0|^@.*"%~dp0\\(\.\.|node\.exe)/m;

/** Long enough to compile a native package. */
const INSTALL_MS = 10 * 60_000;
/** Bun and old npms leave no marker, and without one an install's end is unknown. */
const UNPACKING_MS = 60_000;

interface Package {
  bornMs: number;
  /** When it was unpacked. */
  arrivedMs: number;
  hasManifest: boolean;
}

export function isNodeModules(name: string): boolean {
  return name.length === 12 && name.toLowerCase() === 'node_modules';
}

export function nodeModulesAt(files: FileReader, { hostPath, name, above, hasFile }: Suspect): Tool | undefined {
  if (!isNodeModules(name)) return undefined;
  const ends = MARKERS.filter(hasFile).map((marker) => files.lstatSync(join(hostPath, marker)).mtimeMs);
  if (ends.length === 0 && !fileAt(files, join(above, 'package.json'))) return undefined;
  const endMs = ends.length > 0 ? Math.max(...ends) : undefined;

  const packageAt = remembering((folder): Package => {
    const bornMs = entryAt(files, folder)?.birthtimeMs ?? 0;
    const manifestMs = fileAt(files, join(folder, 'package.json'))?.mtimeMs;
    const isCopied = manifestMs !== undefined && bornMs > (endMs ?? Number.POSITIVE_INFINITY) + SAME_MOMENT_MS;
    // pnpm's and Yarn's files keep the times of their cache, and Windows may give a new folder the birth of an old one.
    const arrivedMs = Math.max(isCopied ? 0 : bornMs, manifestMs ?? 0);
    return { bornMs, arrivedMs, hasManifest: manifestMs !== undefined };
  });

  function isInstalled(inPackage: string, { bornMs, arrivedMs, hasManifest }: Package, stats: Stats): boolean {
    // A file that is copied in keeps its old date, but is born anew.
    if (stats.birthtimeMs > Math.max(bornMs + INSTALL_MS, (endMs ?? 0) + SAME_MOMENT_MS)) return false;
    if (endMs === undefined) return stats.mtimeMs <= arrivedMs + UNPACKING_MS;
    if (stats.mtimeMs > endMs + SAME_MOMENT_MS) return false;
    // A later install leaves an edit or a folder of one's own in place, so being older than the marker is not enough.
    if (hasManifest && stats.mtimeMs > Math.max(stats.birthtimeMs, arrivedMs) + UNPACKING_MS) return false;
    if (stats.mtimeMs >= endMs - UNPACKING_MS) return true;
    return (hasManifest || !OUTER_PACKAGE.test(inPackage)) && stats.mtimeMs <= arrivedMs + INSTALL_MS;
  }

  return {
    governs: () => true,
    made(route, file, stats) {
      if (stats.isSymbolicLink() || MARKERS.includes(route) || CACHE.test(route)) return true;
      const inPackage = PACKAGE.exec(route)?.[0];
      if (!inPackage) return false;
      if (isInstalled(inPackage, packageAt(file.slice(0, inPackage.length - route.length)), stats)) return true;
      return /(^|\/)\.bin\/$/.test(inPackage) && SHIM.test(readRecord(files, file));
    },
  };
}
