// The subjects of one search, indexed so that a thousand findings cost little more than one.
import { win32 } from 'node:path';
import { isOnDrive, type Place, readAgentCwd } from '../../paths/drive-map.ts';
import {
  isAtOrBelow,
  letterOf,
  normalizeOnDrive,
  onDrive,
  segmentsOf,
  type WindowsPath,
} from '../../paths/windows-path.ts';
import type { Kind } from '../../scan/finding.ts';
import type { Machine } from '../../scan/machine.ts';
import { contentsOf, type Holds } from './contents.ts';
import { Dossier } from './dossier.ts';
import type { Subject } from './subjects.ts';

/** The analysis follows folders only on drives, so a project on another OS is treated as if it lay on this one. */
const STAND_IN_DRIVE = 'B';

/** How a place relates to one subject. */
export interface Bearing {
  dossier: Dossier;
  isInside: boolean;
  /** It is the finding itself, such as a bare `/tmp`. */
  isTop: boolean;
  exists: boolean;
  /** The place, spelled as the finding is. */
  landsAt: string;
}

export class Docket {
  readonly dossiers: Dossier[];
  readonly kinds: Kind[];
  /** The folders to try for a call whose own was not recorded. */
  readonly likelyFolders: WindowsPath[];
  readonly #machine: Machine;
  readonly #holds: Holds;
  readonly #byFinding = new Map<string, Dossier[]>();

  constructor(machine: Machine, subjects: Subject[]) {
    this.#machine = machine;
    this.#holds = contentsOf(machine.files);
    this.dossiers = subjects.map((subject) => new Dossier(subject));
    for (const dossier of this.dossiers) {
      const key = this.#pathOf(dossier.subject.finding).toLowerCase();
      this.#byFinding.set(key, [...(this.#byFinding.get(key) ?? []), dossier]);
    }
    const findings = subjects.map(({ finding }) => finding);
    this.kinds = [...new Set(findings.map(({ kind }) => kind))];
    this.likelyFolders = [...new Set(findings.map((finding) => folderThatMakes(this.#pathOf(finding), finding.kind)))];
  }

  /** A call's recorded folder, in the same terms as the subjects. */
  folderOf(cwd: string): WindowsPath | undefined {
    return (
      readAgentCwd(this.#machine.drives, cwd) ??
      (cwd.startsWith('/') ? normalizeOnDrive(STAND_IN_DRIVE, cwd) : undefined)
    );
  }

  bearingsOf(place: WindowsPath): Bearing[] {
    const segments = segmentsOf(place);
    const unknownAt = segments.findIndex((name) => name.includes('*'));
    const known = unknownAt < 0 ? segments : segments.slice(0, unknownAt);
    const knownPlace = onDrive(letterOf(place), ...known);
    let key = place.slice(0, 2).toLowerCase();
    return known.flatMap((name, depth) => {
      key += `\\${name.toLowerCase()}`;
      return (this.#byFinding.get(key) ?? []).flatMap((dossier) => {
        const { finding, createdMs } = dossier.subject;
        const subject = this.#pathOf(dossier.subject);
        const route = known.slice(depth + 1);
        const isInside = isAtOrBelow(subject, knownPlace);
        // Making D:\d\wt fills it too, but D:\d alone says nothing of one path inside.
        if (!isInside && !(route.length > 0 && isAtOrBelow(knownPlace, subject))) return [];
        const isThere =
          route.length > 0 ? this.#holds(finding.hostPath, route) : unknownAt < 0 && createdMs !== undefined;
        const landsAt = [finding.path, ...segments.slice(depth + 1)].join(isOnDrive(finding) ? '\\' : '/');
        return { dossier, isInside, isTop: route.length === 0, exists: isThere, landsAt };
      });
    });
  }

  #pathOf(place: Place): WindowsPath {
    return isOnDrive(place) ? place.path : normalizeOnDrive(STAND_IN_DRIVE, place.path);
  }
}

function folderThatMakes(path: WindowsPath, kind: Kind): WindowsPath {
  const parent = win32.dirname(path);
  return kind === 'null-device' || kind === 'mount-prefix' ? win32.dirname(parent) : parent;
}
