// The subjects of one search, indexed by path, so that a thousand findings cost little more than one.
import type { Dirent } from 'node:fs';
import { sep } from 'node:path';
import { addTo } from '../../collections/maps.ts';
import { ancestry, isOnDrive, placeOf, readAgentCwd } from '../../paths/drive-map.ts';
import {
  isAtOrBelow,
  letterOf,
  normalizeOnDrive,
  onDrive,
  segmentsOf,
  type WindowsPath,
} from '../../paths/windows-path.ts';
import type { Machine } from '../../scan/machine.ts';
import type { BlameSubject } from './subjects.ts';

/** The analysis follows folders only on drives, so a project on another OS is treated as if it lay on this one. */
const STAND_IN_DRIVE = 'B';

/** How a place relates to one subject. */
export interface SubjectMatch {
  subject: BlameSubject;
  /** Whether it is the subject or lies inside, as opposed to a folder above. */
  isInside: boolean;
  /** It is the finding itself, such as a bare `/tmp`. */
  isTop: boolean;
  exists: boolean;
  /** The place, spelled as the finding is. */
  landsAt: string;
}

export class SubjectIndex {
  readonly subjects: BlameSubject[];
  /** The folders to try for a call whose own was not recorded. */
  readonly likelyFolders: WindowsPath[];
  readonly #machine: Machine;
  readonly #byFinding = new Map<string, { subject: BlameSubject; path: WindowsPath }[]>();
  /** Thousands of calls ask about the same few folders. */
  readonly #listings = new Map<string, Map<string, Dirent>>();

  constructor(machine: Machine, subjects: BlameSubject[]) {
    this.#machine = machine;
    this.subjects = subjects;
    for (const subject of subjects) {
      const key = indexedPath(subject.finding.path).toLowerCase();
      addTo(this.#byFinding, key, { subject, path: indexedPath(subject.path) });
    }
    this.likelyFolders = [...new Set(subjects.map((subject) => this.folderThatMakes(subject)))];
  }

  /** The folder that a command must have run in to make the finding with a relative path. */
  folderThatMakes({ finding, origin }: BlameSubject): WindowsPath {
    const depth = (origin.by === 'path' && origin.depth) || 1;
    return indexedPath(placeOf(this.#machine.drives, ancestry(finding.hostPath)[depth] ?? finding.hostPath).path);
  }

  /** A call's recorded folder, in the same terms as the subjects. */
  folderOf(cwd: string): WindowsPath | undefined {
    return readAgentCwd(this.#machine.drives, cwd) ?? (cwd.startsWith('/') ? indexedPath(cwd) : undefined);
  }

  matchesOf(place: WindowsPath): SubjectMatch[] {
    const segments = segmentsOf(place);
    const unknownAt = segments.findIndex((name) => name.includes('*'));
    const known = unknownAt < 0 ? segments : segments.slice(0, unknownAt);
    let key = place.slice(0, 2).toLowerCase();
    const matches: SubjectMatch[] = [];
    for (const [depth, name] of known.entries()) {
      key += `\\${name.toLowerCase()}`;
      for (const { subject, path } of this.#byFinding.get(key) ?? []) {
        const { finding, createdMs } = subject;
        const knownPlace = unknownAt < 0 ? place : onDrive(letterOf(place), ...known);
        const route = known.slice(depth + 1);
        const isInside = subject.path === finding.path || isAtOrBelow(path, knownPlace);
        // Making D:\d\wt fills it too, but D:\d alone says nothing of one path inside.
        if (!isInside && !(route.length > 0 && isAtOrBelow(knownPlace, path))) continue;
        const exists =
          route.length > 0 ? this.#holds(finding.hostPath, route) : unknownAt < 0 && createdMs !== undefined;
        const landsAt = [finding.path, ...segments.slice(depth + 1)].join(isOnDrive(finding) ? '\\' : '/');
        matches.push({ subject, isInside, isTop: route.length === 0, exists, landsAt });
      }
    }
    return matches;
  }

  /** Whether a route, in any letter case, leads from a folder to something inside it. No link is followed. */
  #holds(folder: string, [name, ...rest]: readonly string[]): boolean {
    const listing = this.#listings.get(folder) ?? this.#list(folder);
    this.#listings.set(folder, listing);
    const entry = listing.get(name?.toLowerCase() ?? '');
    if (!entry) return false;
    return rest.length === 0 || (entry.isDirectory() && this.#holds(folder + sep + entry.name, rest));
  }

  #list(folder: string): Map<string, Dirent> {
    try {
      const entries = this.#machine.files.readdirSync(folder, { withFileTypes: true });
      return new Map(entries.map((entry) => [entry.name.toLowerCase(), entry]));
    } catch {
      // It is a file, or gone, or unreadable. The scan reports the last of these.
      return new Map();
    }
  }
}

/** A path as reports spell it, in the terms of the index. A name that holds backslashes becomes several. */
export function indexedPath(path: string): WindowsPath {
  return isOnDrive({ path }) ? normalizeOnDrive(letterOf(path), path.slice(3)) : normalizeOnDrive(STAND_IN_DRIVE, path);
}
