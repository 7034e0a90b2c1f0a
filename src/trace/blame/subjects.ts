import { basename } from 'node:path';
import { UserError } from '../../host/errors.ts';
import { entryAt } from '../../host/file-system.ts';
import { readingsOf } from '../../host/locate.ts';
import { type Place, placeOf } from '../../paths/drive-map.ts';
import type { Candidate, Search } from '../../scan/finding.ts';
import type { Origin } from '../../scan/kinds/detector.ts';
import { KINDS } from '../../scan/kinds/index.ts';
import type { Machine } from '../../scan/machine.ts';
import { type Part, resolveParts } from '../../scan/parts.ts';
import { findingByName } from '../../scan/search-roots.ts';
import { creationTime } from '../../scan/walk.ts';

/** What is to be explained: a finding, or a path inside one. */
export interface BlameSubject extends Place {
  finding: Candidate;
  origin: Origin;
  /** As opposed to inside a project. */
  isAtRoot: boolean;
  /** Undefined when it is no longer there. */
  createdMs: number | undefined;
}

/** The subjects that a user's PATHs name, or with none, every finding. */
export function subjectsIn(
  machine: Machine,
  search: Search & { litter: { candidate: Candidate }[] },
  typedPaths: readonly string[],
  project: Place | undefined,
): BlameSubject[] {
  const whenMissing = (typed: string): Pick<Part, 'root' | 'part'> | undefined => formerLitter(machine, typed);
  const parts =
    typedPaths.length > 0
      ? resolveParts(machine, search, typedPaths, { project, entersCheckouts: true, whenMissing, whenNoFinding })
      : search.litter.map(({ candidate }) => ({ root: candidate, part: candidate }));
  return [...new Map(parts.map((one) => [one.part.hostPath, one])).values()].map(
    ({ root, part: { path, hostPath } }) => {
      const stats = entryAt(machine.files, hostPath);
      const origin = KINDS[root.kind].origin(basename(root.hostPath));
      return { path, hostPath, finding: root, origin, isAtRoot: !project, createdMs: stats && creationTime(stats) };
    },
  );
}

function whenNoFinding(typed: string): UserError {
  const hint = 'Add --project DIR for litter inside a project, or --since for a new root folder.';
  return new UserError(`${typed} is not litter that a scan finds`, hint);
}

/** Litter at a drive root can be named even after it has been cleaned away. */
function formerLitter(machine: Machine, typed: string): Pick<Part, 'root' | 'part'> | undefined {
  const places = typed ? readingsOf(machine, typed, machine.cwd).map((path) => placeOf(machine.drives, path)) : [];
  return places.flatMap((place) => {
    const root = findingByName(machine, place);
    return root ? { root, part: { ...root, ...place } } : [];
  })[0];
}
