// A Python environment. People keep scripts in one, or make one among their own files, so it vouches file by file.
import { createHash } from 'node:crypto';
import type { Stats } from 'node:fs';
import { join, posix } from 'node:path';
import { entryAt, type FileReader, namesIn } from '../../host/file-system.ts';
import { isPlaceholder } from '../../host/reparse-points.ts';
import { fileAt, INSTALL_MS, readRecord, SAME_MOMENT_MS, type Suspect, type Tool } from './tool.ts';

const MARKER = 'pyvenv.cfg';
const OWN_ENTRY = /^(bin|scripts|lib|lib64|include|share|etc|pyvenv\.cfg|cachedir\.tag|\.gitignore|\.lock)$/i;
const USUAL_NAME = /^\.?(v|virtual)?env[\d.]*$/i;

/** What venv, virtualenv and uv put there and list nowhere. */
const OWN_FILE =
  /^(pyvenv\.cfg|cachedir\.tag|\.lock|lib64)$|\/site-packages\/(_virtualenv\.(py|pth)|[^/]+\.virtualenv)$/;
const PROGRAM = /^(bin|scripts)\/((python|pypy|pip)w?[\d.]*t?(_d)?(\.exe|\.dll)?|pydoc\.bat|\ud835\udf0bthon)$/;
const ACTIVATOR = /^(bin|scripts)\/(de)?activate(_this\.py|\.(bat|csh|fish|nu|ps1|xsh))?$/;

/** A line of a package's RECORD: a path, quoted if it has a comma, then a hash and a size that may be left out. */
const RECORD_LINE = /^(?:"(.+)"|([^",\r\n]+)),(?:sha256=([\w-]+)=*|[^,\r\n]*),(\d*)\r?$/gm;
const MAX_HASHED_BYTES = 256 * 1024 * 1024;

interface Installed {
  hash: string | undefined;
  size: string;
  recordedMs: number;
}

export function venvAt(files: FileReader, { hostPath, name, hasFile }: Suspect): Tool | undefined {
  if (!hasFile(MARKER)) return undefined;
  const madeMs = files.lstatSync(join(hostPath, MARKER)).mtimeMs;
  let installed: Map<string, Installed> | undefined;

  /** With no package that keeps a RECORD, the libraries can only be those that came with the environment. */
  function cameWithIt(route: string, { mtimeMs }: Stats): boolean {
    if (!/^(lib|lib64|include)\//.test(route)) return false;
    if (Math.abs(mtimeMs - madeMs) > SAME_MOMENT_MS) return false;
    return USUAL_NAME.test(name) || namesIn(files, hostPath).every((entry) => OWN_ENTRY.test(entry));
  }

  /** They are written together, so one that is later was edited, as it is to set a secret. */
  function isUntouchedActivator(route: string, { mtimeMs }: Stats): boolean {
    if (mtimeMs > madeMs + INSTALL_MS) return false;
    const folder = posix.dirname(route);
    return namesIn(files, join(hostPath, folder))
      .filter((other) => ACTIVATOR.test(`${folder}/${other}`.toLowerCase()))
      .every((other) => mtimeMs <= files.lstatSync(join(hostPath, folder, other)).mtimeMs + SAME_MOMENT_MS);
  }

  return {
    governs: (route) => /^(lib|lib64|share)\//i.test(route),
    made(route, file, stats) {
      const lowerCase = route.toLowerCase();
      if (OWN_FILE.test(lowerCase) || PROGRAM.test(lowerCase)) return true;
      if (lowerCase === '.gitignore') return /^(#.*\r?\n)*\*\s*$/.test(readRecord(files, file));
      if (ACTIVATOR.test(lowerCase)) return isUntouchedActivator(route, stats);
      installed ??= readInstalled(files, hostPath);
      if (installed.size === 0) return cameWithIt(lowerCase, stats);
      const listed = installed.get(lowerCase);
      return listed !== undefined && isAsInstalled(files, file, stats, listed);
    },
  };
}

/** By the lower case of each file's route. */
function readInstalled(files: FileReader, venv: string): Map<string, Installed> {
  const foldersIn = (route: string, pattern: RegExp): string[] =>
    namesIn(files, join(venv, route))
      .filter((name) => pattern.test(name) && entryAt(files, join(venv, route, name))?.isDirectory())
      .map((name) => posix.join(route, name));
  const sites = foldersIn('', /^lib(64)?$/i)
    .flatMap((lib) => [lib, ...foldersIn(lib, /^(python|pypy)/i)])
    .flatMap((lib) => foldersIn(lib, /^site-packages$/i));

  const installed = new Map<string, Installed>();
  for (const info of sites.flatMap((site) => foldersIn(site, /\.dist-info$/i))) {
    const record = join(venv, info, 'RECORD');
    const recordedMs = fileAt(files, record)?.mtimeMs ?? 0;
    for (const [, quoted, plain = '', hash, size = ''] of readRecord(files, record).matchAll(RECORD_LINE)) {
      const path = (quoted?.replaceAll('""', '"') ?? plain).replaceAll('\\', '/');
      installed.set(posix.join(info, '..', path).toLowerCase(), { hash, size, recordedMs });
    }
  }
  return installed;
}

function isAsInstalled(files: FileReader, file: string, stats: Stats, { hash, size, recordedMs }: Installed): boolean {
  if (stats.isSymbolicLink()) return true;
  if (size && Number(size) !== stats.size) return false;
  if (stats.mtimeMs <= recordedMs + SAME_MOMENT_MS) return true;
  // A copy of the environment has new times throughout.
  if (!hash || stats.size > MAX_HASHED_BYTES || isPlaceholder(file, stats)) return false;
  return createHash('sha256').update(files.readFileSync(file)).digest('base64url') === hash;
}
