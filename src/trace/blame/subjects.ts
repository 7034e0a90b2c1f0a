import { UserError } from '../../host/errors.ts';
import { entryAt, exists } from '../../host/file-system.ts';
import { findTypedPath, readingsOf, routeFrom } from '../../host/locate.ts';
import { replayContext } from '../measure/replay.ts';
import { phantomOf, tempSinkOf } from '../../guard/sinks.ts';
import { childOf, type Place, placeOf, toHostPath } from '../../paths/drive-map.ts';
import { letterOf, onDrive, segmentsOf } from '../../paths/windows-path.ts';
import type { Candidate } from '../../scan/finding.ts';
import type { Machine } from '../../scan/machine.ts';
import { creationTime } from '../../scan/walk.ts';

/** What is to be explained: a finding, or a path inside one. */
export interface Subject extends Place {
  finding: Candidate;
  /** Undefined when it is no longer there. */
  createdMs: number | undefined;
}

export function subjectAt({ files }: Machine, finding: Candidate, { path, hostPath }: Place = finding): Subject {
  const stats = entryAt(files, hostPath);
  return { path, hostPath, finding, createdMs: stats && creationTime(stats) };
}

/** The subject that a user's PATH names. Litter at a drive root can be named even after it has been cleaned away. */
export function namedSubject(machine: Machine, candidates: Candidate[], typed: string, bases: string[]): Subject {
  const readings = typed ? bases.flatMap((base) => readingsOf(machine, typed, base)) : [];
  const existing = readings.find((reading) => exists(machine.files, reading));
  for (const hostPath of existing ? [existing] : readings) {
    for (const finding of candidates) {
      const route = routeFrom(machine.files, finding.hostPath, hostPath);
      if (route) return subjectAt(machine, finding, childOf(finding, ...route));
    }
    const former = existing ? undefined : formerFinding(machine, hostPath);
    if (former) return subjectAt(machine, former, placeOf(machine.drives, hostPath));
  }
  // It throws, with the usual advice on how to type a path.
  if (!existing) findTypedPath(machine, typed, ...bases);
  throw new UserError(
    `${typed} is not litter that a scan finds`,
    'Add --project DIR for litter inside a project, or --since for a new root folder.',
  );
}

function formerFinding(machine: Machine, hostPath: string): Candidate | undefined {
  const { path } = placeOf(machine.drives, hostPath);
  const context = replayContext(machine, undefined);
  const phantom = phantomOf(path, context);
  const root = phantom?.root ?? tempSinkOf(path, context);
  const rootHostPath = root && toHostPath(machine.drives, root);
  if (!root || !rootHostPath) return undefined;
  return {
    path: root,
    hostPath: rootHostPath,
    kind: !phantom ? 'temp-sink' : segmentsOf(root).length > 1 ? 'mount-prefix' : 'drive-letter',
    confidence: 'low',
    evidence: [],
    intendedPath: phantom ? onDrive(letterOf(phantom.intended)) : null,
  };
}
