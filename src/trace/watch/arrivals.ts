// Judges, by their names, the arrivals that the scan after a run did not find.
import { hostPathHolds, type Place } from '../../paths/drive-map.ts';
import { segmentsOf } from '../../paths/windows-path.ts';
import type { KindMatch } from '../../scan/kinds/detector.ts';
import { mountPrefix } from '../../scan/kinds/mount-prefix.ts';
import { isExpectedAtRoot } from '../../scan/kinds/new-root-folder.ts';
import type { Candidate } from '../../scan/finding.ts';
import type { Machine } from '../../scan/machine.ts';
import type { Arrival } from './lookout.ts';

export interface NewFolder extends Place {
  gone: boolean;
}

/** The litter that came and went. */
export function vanishedLitter(machine: Machine, arrivals: readonly Arrival[]): Candidate[] {
  return arrivals.flatMap((arrival) => {
    const { path, hostPath, type, gone } = arrival;
    const match =
      (gone && type !== 'link' && judgeByName(machine, arrival)) || judgeBarePrefix(machine, arrival, arrivals);
    if (!match) return [];
    return [
      { path, hostPath, ...match, confidence: 'low', evidence: ['what it held was gone before it could be read'] },
    ];
  });
}

function judgeByName(machine: Machine, arrival: Arrival): KindMatch | undefined {
  const { detector, type } = arrival;
  // As a file first, because a detector may read a folder, and this one is no longer there.
  const asFile = detector?.judge(arrival, false, machine);
  return asFile ?? (type === 'file' ? undefined : detector?.judge(arrival, true, machine));
}

/** `C:\mnt\d` can come and go before a watch on the new `C:\mnt` is in place, so an empty one counts. */
function judgeBarePrefix(machine: Machine, prefix: Arrival, arrivals: readonly Arrival[]): KindMatch | undefined {
  const [isPrefix] = mountPrefix.route(machine);
  if (!isPrefix?.(rootFolderName(prefix))) return undefined;
  if (arrivals.some((other) => other !== prefix && hostPathHolds(prefix.hostPath, other.hostPath))) return undefined;
  return { kind: 'mount-prefix', confidence: 'low', evidence: [], intendedPath: null };
}

/** The new root folders that neither are nor hold any of `litter`. */
export function otherNewFolders(arrivals: readonly Arrival[], litter: readonly Place[]): NewFolder[] {
  return arrivals
    .filter((arrival) => rootFolderName(arrival) && !isExpectedAtRoot(rootFolderName(arrival)))
    .filter(({ hostPath }) => !litter.some((place) => hostPathHolds(hostPath, place.hostPath)))
    .map(({ path, hostPath, gone }) => ({ path, hostPath, gone }));
}

/** Empty for anything that lies deeper, or is known not to be a folder. */
function rootFolderName({ path, type }: Arrival): string {
  const [name = '', deeper] = segmentsOf(path);
  return deeper || type === 'file' || type === 'link' ? '' : name;
}
