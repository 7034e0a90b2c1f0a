// Judges, by their names, the arrivals that the scan after a run did not find.
import { basename } from 'node:path';
import { hostPathHolds, type Place } from '../../paths/drive-map.ts';
import { segmentsOf } from '../../paths/windows-path.ts';
import { type KindMatch, projectJudge, ROOT_DETECTORS } from '../../scan/kinds/index.ts';
import { isExpectedAtRoot } from '../../scan/kinds/new-root-folder.ts';
import type { Candidate } from '../../scan/finding.ts';
import type { Machine } from '../../scan/machine.ts';
import type { Arrival } from './arrival-watch.ts';

export interface NewFolder extends Place {
  gone: boolean;
}

/** The litter that came and went. */
export function vanishedLitter(machine: Machine, arrivals: readonly Arrival[]): Candidate[] {
  return arrivals.flatMap((arrival) => {
    const match = judgeGone(arrival, (isFolder) => arrival.detector?.judge(arrival, isFolder, machine));
    return asVanished(arrival, match ?? judgeBarePrefix(machine, arrival, arrivals));
  });
}

/** The same at the top of a project. */
export function vanishedInProject(machine: Machine, project: Place, arrivals: readonly Arrival[]): Candidate[] {
  const judge = projectJudge(machine, project);
  return arrivals.flatMap((arrival) => {
    const name = basename(arrival.hostPath);
    return asVanished(
      arrival,
      judgeGone(arrival, (isFolder) => judge({ name, isDirectory: () => isFolder }, () => project)),
    );
  });
}

function asVanished({ path, hostPath }: Place, match: KindMatch | undefined): Candidate[] {
  const evidence = ['what it held was gone before it could be read'];
  return match ? [{ path, hostPath, ...match, confidence: 'low', evidence }] : [];
}

function judgeGone(
  { gone, type }: Arrival,
  judge: (isFolder: boolean) => KindMatch | undefined,
): KindMatch | undefined {
  if (!gone || type === 'link') return undefined;
  // As a file first, because a judge may read a folder, and this one is no longer there.
  return judge(false) ?? (type === 'file' ? undefined : judge(true));
}

/** `C:\mnt\d` can come and go before a watch on the new `C:\mnt` is in place, so an empty one counts. */
function judgeBarePrefix(machine: Machine, prefix: Arrival, arrivals: readonly Arrival[]): KindMatch | undefined {
  const name = rootFolderName(prefix);
  const detector = ROOT_DETECTORS.find((one) => one.isPrefixSuspect && one.route(machine)[0]?.(name));
  if (!detector) return undefined;
  if (arrivals.some((other) => other !== prefix && hostPathHolds(prefix.hostPath, other.hostPath))) return undefined;
  return { kind: detector.kind, confidence: 'low', evidence: [], intendedPath: null };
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
