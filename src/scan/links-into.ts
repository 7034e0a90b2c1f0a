// `D:\work` may be a link to `D:\d\work`: someone found their files in the litter, and went on using them there.
// This only gathers evidence. The walk reports whatever cannot be read in the litter itself.
import type { Dirent } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { orNothing } from '../host/errors.ts';
import { entryAt, linkTargetOf } from '../host/file-system.ts';
import { locateReported, routeFrom } from '../host/locate.ts';
import { driveHolding, hostPathHolds, isDriveRoot, placeOf } from '../paths/drive-map.ts';
import type { Candidate, IncomingLink } from './finding.ts';
import type { Machine } from './machine.ts';

/** How many pairs of a folder in the litter and its intended twin are compared. */
const MAX_TWINS = 200;

/** Lowers the confidence of a candidate that a link leads into. */
export function weighLinksInto(machine: Machine, candidate: Candidate, rootLinks: readonly string[] = []): Candidate {
  // The wider search lists folders, which is worth it only where it could change the answer.
  const links = [...rootLinks, ...(candidate.confidence === 'high' ? linksAtIntendedPaths(machine, candidate) : [])];
  const incomingLinks = [...new Set(links)].flatMap((link) => linkInto(machine, link, candidate.hostPath) ?? []);
  const [first] = incomingLinks;
  if (!first) return candidate;
  const evidence = [`${first.path} is a link into it, so it is in use`, ...candidate.evidence];
  return { ...candidate, confidence: 'low', evidence, isThrowaway: false, incomingLinks };
}

export function linksAtRoots({ mounted }: Machine): string[] {
  return mounted.flatMap(({ hostRoot, entries }) => linksAmong(hostRoot, entries));
}

function linksAmong(folder: string, entries: Dirent[]): string[] {
  return entries.flatMap((entry) => (entry.isSymbolicLink() ? join(folder, entry.name) : []));
}

/** No search can find every link, so this one looks where such a link is made: where the files were meant to be. */
function linksAtIntendedPaths(machine: Machine, { hostPath, intendedPath }: Candidate): string[] {
  const { files } = machine;
  const list = (folder: string): Dirent[] => orNothing(() => files.readdirSync(folder, { withFileTypes: true })) ?? [];
  const isFolder = intendedPath && orNothing(() => files.lstatSync(hostPath).isDirectory());
  const top = isFolder && orNothing(() => locateReported(machine, intendedPath));
  const stats = top ? orNothing(() => entryAt(files, top)) : undefined;
  if (!top || !stats) return [];

  const links = stats.isSymbolicLink() ? [top] : [];
  const twins = stats.isDirectory() || isDriveRoot(machine.drives, top) ? [{ stray: hostPath, intended: top }] : [];
  for (const { stray, intended } of twins) {
    const entries = list(intended);
    links.push(...linksAmong(intended, entries));
    const folders = new Map(
      entries.filter((entry) => entry.isDirectory()).map(({ name }) => [name.toLowerCase(), name]),
    );
    for (const entry of folders.size > 0 && twins.length < MAX_TWINS ? list(stray) : []) {
      const twin = entry.isDirectory() && folders.get(entry.name.toLowerCase());
      if (twin && twins.length < MAX_TWINS)
        twins.push({ stray: join(stray, entry.name), intended: join(intended, twin) });
    }
  }
  return links.filter((link) => !hostPathHolds(hostPath, link));
}

function linkInto({ files, drives, lostDrives }: Machine, link: string, litter: string): IncomingLink | undefined {
  const route = orNothing(() => {
    // A link to a share or a drive that does not answer could block for good.
    const target = resolve(dirname(link), linkTargetOf(files, link).toString());
    if (/^\\\\(?![?.]\\(?!UNC))/.test(target) || driveHolding(lostDrives, target)) return undefined;
    return routeFrom(files, litter, files.realpathSync.native(link));
  });
  return route && { path: placeOf(drives, link).path, target: join(litter, ...route) };
}
