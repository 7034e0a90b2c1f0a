// No package manager lists the files that it installs, so they are told from a person's by their times.
import type { Stats } from 'node:fs';
import { join } from 'node:path';
import { remembering } from '../../collections/maps.ts';
import { entryAt, type FileReader } from '../../host/file-system.ts';
import { entriesBelow, PAUSE_MS, pausesAmong } from './pauses.ts';
import { fileAt, INSTALL_MS, readRecord, SAME_MOMENT_MS, type Suspect, type Tool } from './tool.ts';

const PNPM_MARKER = '.modules.yaml';
/** What npm, pnpm and Yarn write as an install ends. */
const MARKERS = [
  '.package-lock.json',
  PNPM_MARKER,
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

const INSTALL_SCRIPT = /"(pre|post)?install"\s*:/;
/** With this setting, pnpm puts nothing but links at the top. */
const ISOLATED = /nodeLinker"?: "?isolated/;

/** Long enough for a script that only rewrites or fetches a file. */
const SCRIPT_MS = 60_000;

interface Package {
  folder: string;
  bornMs: number;
  /** When its unpacking began. */
  arrivedMs: number;
  manifestMs: number | undefined;
}

export function isNodeModules(name: string): boolean {
  return name.length === 12 && name.toLowerCase() === 'node_modules';
}

export function nodeModulesAt(files: FileReader, { hostPath, name, above, hasFile }: Suspect): Tool | undefined {
  if (!isNodeModules(name)) return undefined;
  const markerNames = MARKERS.filter(hasFile);
  const markers = markerNames.map((marker) => files.lstatSync(join(hostPath, marker)));
  if (markers.length === 0 && !fileAt(files, join(above, 'package.json'))) return undefined;
  // Bun and old npms leave no marker.
  const endMs = markers.length > 0 ? Math.max(...markers.map(({ mtimeMs }) => mtimeMs)) : undefined;
  const isIsolated =
    markerNames.every((marker) => /modules|pnpm/.test(marker)) &&
    ISOLATED.test(readRecord(files, join(hostPath, PNPM_MARKER)));

  const packageAt = remembering((folder): Package => {
    const bornMs = entryAt(files, folder)?.birthtimeMs ?? 0;
    const manifestMs = fileAt(files, join(folder, 'package.json'))?.mtimeMs;
    const known = { folder, bornMs, manifestMs };
    if (manifestMs === undefined) return { ...known, arrivedMs: bornMs };
    const isCopied = bornMs > (endMs ?? Number.POSITIVE_INFINITY) + SAME_MOMENT_MS;
    const startMs = isCopied ? 0 : bornMs;
    // pnpm's and Yarn's files keep the times of their cache, and pnpm shares older ones between packages.
    if (manifestMs <= startMs + SAME_MOMENT_MS) return { ...known, arrivedMs: startMs };
    if (startMs === 0 && hasFile(PNPM_MARKER)) return { ...known, arrivedMs: manifestMs };
    // Windows may give a new folder the birth of an old one. Only the other files tell that from an edited manifest.
    let oldestMs = manifestMs;
    for (const entry of entriesBelow(files, folder, isNodeModules))
      if (entry.isFile()) oldestMs = Math.min(oldestMs, entry.mtimeMs);
    return { ...known, arrivedMs: Math.max(startMs, oldestMs) };
  });
  const hasScript = remembering(
    (folder: string) =>
      INSTALL_SCRIPT.test(readRecord(files, join(folder, 'package.json'))) ||
      fileAt(files, join(folder, 'binding.gyp')) !== undefined,
  );

  let ends: number[] | undefined;
  function isOneInstall(fromMs: number, toMs: number): boolean {
    if (toMs <= fromMs + SAME_MOMENT_MS) return true;
    // A marker that is written again keeps its birth, which is when the first install ended.
    ends ??= [
      ...markers.map(({ birthtimeMs }) => birthtimeMs),
      ...pausesAmong(entriesBelow(files, hostPath, (folder) => CACHE.test(`${folder}/`))),
    ];
    return !ends.some((ms) => fromMs <= ms && ms + SAME_MOMENT_MS < toMs);
  }

  function cameWith({ bornMs, arrivedMs, manifestMs = 0 }: Package, { mtimeMs, birthtimeMs }: Stats): boolean {
    if (!isOneInstall(arrivedMs, mtimeMs)) return false;
    // A file that is copied in keeps its old date, but is born anew. So is one that Yarn adds, with its manifest's date.
    return Math.abs(mtimeMs - manifestMs) <= SAME_MOMENT_MS || isOneInstall(Math.max(bornMs, arrivedMs), birthtimeMs);
  }

  /** What a package's script builds, and a manager's own files, may come long after their folder. */
  function followed({ bornMs, arrivedMs, manifestMs }: Package, { mtimeMs, birthtimeMs }: Stats): boolean {
    if (birthtimeMs > Math.max(bornMs + INSTALL_MS, (endMs ?? 0) + SAME_MOMENT_MS)) return false;
    if (endMs === undefined) return mtimeMs <= arrivedMs + SCRIPT_MS;
    if (manifestMs !== undefined && mtimeMs > Math.max(birthtimeMs, arrivedMs) + SCRIPT_MS) return false;
    return mtimeMs >= endMs - SCRIPT_MS || mtimeMs <= arrivedMs + INSTALL_MS;
  }

  /** A later install leaves an edit or a folder of one's own in place, so being older than the marker is not enough. */
  function isInstalled(inPackage: string, found: Package, stats: Stats): boolean {
    if (endMs !== undefined && stats.mtimeMs > endMs + SAME_MOMENT_MS) return false;
    const isOuter = OUTER_PACKAGE.test(inPackage);
    if (isOuter && isIsolated) return false;
    if (found.manifestMs !== undefined)
      return cameWith(found, stats) || (hasScript(found.folder) && followed(found, stats));
    return (!isOuter || (endMs !== undefined && stats.mtimeMs >= endMs - PAUSE_MS)) && followed(found, stats);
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
