// What a finding holds at its top, for a person who is choosing what to keep.
import { hostSegmentsBelow } from '../paths/drive-map.ts';
import type { Repository } from '../worktree/classify.ts';
import type { Candidate, Finding } from './finding.ts';
import { partOf } from './parts.ts';
import type { Scanner } from './scan.ts';
import { createSurveyor } from './survey.ts';
import type { ChildTotals } from './walk.ts';

export interface Child extends Candidate {
  name: string;
  isFolder: boolean;
  files: number;
  bytes: number;
  modifiedAt: string;
  repositories: Repository[];
  /** The program that keeps it there on purpose. */
  owner: string | null;
}

/** Largest first, leaving out what is ignored. Given `totals` from an earlier walk, it makes none of its own. */
export async function childrenOf(
  { machine, keepGoing }: Scanner,
  finding: Finding,
  totals: readonly ChildTotals[] = createSurveyor(machine, keepGoing).walk(finding, true).children,
): Promise<Child[]> {
  const owners = new Map(finding.owned?.map(({ name, owner }) => [name, owner]));
  const topOf = ({ hostPath }: Repository): string | undefined => hostSegmentsBelow(finding.hostPath, hostPath)?.[0];
  return totals
    .toSorted((left, right) => right.bytes - left.bytes || (left.name < right.name ? -1 : 1))
    .map(({ name, isFolder, files, bytes, modifiedMs }) => ({
      ...partOf(finding, name),
      name,
      isFolder,
      files,
      bytes,
      modifiedAt: new Date(modifiedMs).toISOString(),
      repositories: finding.repositories.filter((repository) => topOf(repository) === name),
      owner: owners.get(name) ?? null,
    }));
}
