// The steps that take one tree, or one stale entry, away.
import { dirname } from 'node:path';
import { routeFrom } from '../../host/locate.ts';
import { describeHolders } from '../../host/processes.ts';
import { ancestry, hostPathHolds, hostSegmentsBelow, isOnDrive, pathBelow, toHostPath } from '../../paths/drive-map.ts';
import { type Item, type Proven, topOf } from '../../selection/item.ts';
import { totalRiskNames, totalRisks } from '../../worktree/risks.ts';
import type { PlannedItem } from '../plan.ts';
import type { Step } from '../step.ts';
import type { Planner } from './planner.ts';
import {
  deadLockNotes,
  deletingBranches,
  deregistering,
  quarantining,
  type Registered,
  registeredAmong,
} from './sequences.ts';

export function cleanItem(
  planner: Planner,
  target: Proven,
  { deleteBranch }: { deleteBranch?: boolean | undefined },
): PlannedItem {
  const { path, hostPath, files, bytes, repositories, proof, gone } = target;
  const parked = entriesToPark(planner, target);
  const branches = deletingBranches(deleteBranch ? parked : []);
  return {
    action: 'clean',
    path,
    group: planner.groupOf(target),
    files,
    bytes,
    risks: totalRisks(repositories.map(({ riskCounts }) => riskCounts)),
    riskNames: totalRiskNames(repositories),
    onlyCopies: proof.onlyCopies,
    notes: [
      ...ownerNotes(target),
      ...linkNotes(target),
      ...(target.holders?.length ? [`Warning: it is in use by ${describeHolders(target.holders)}.`] : []),
      ...deadLockNotes(repositories),
      ...branches.notes,
      ...proof.doubts.map((doubt) => `${doubt}.`),
    ],
    store: planner.storeFor(hostPath),
    steps: [
      ...deregistering(planner, parked, gone ? [] : quarantineSteps(planner, target, parked)),
      ...branches.steps,
      ...(gone ? [] : planner.vacate(hostPath, topOf(target))),
    ],
  };
}

function ownerNotes({ path, owner, owned = [] }: Item): string[] {
  const kept = owner ? [{ path, owner }] : owned.map((child) => ({ ...child, path: pathBelow(path, child.name) }));
  return kept.map((each) => `${each.owner} keeps ${each.path} there on purpose, and may still need it.`);
}

function linkNotes(part: Item): string[] {
  const { incomingLinks = [] } = part.source?.root ?? part;
  return incomingLinks
    .filter(({ target }) => hostPathHolds(part.hostPath, target) || hostPathHolds(target, part.hostPath))
    .map(({ path }) => `Warning: this is in use through the link ${path}, and will be missing there.`);
}

/** An entry needs no parking when its repository moves too: inside the tree, or as a parked worktree's submodule. */
function entriesToPark(planner: Planner, { hostPath, repositories }: Item): Registered[] {
  const registered = registeredAmong(planner, repositories);
  const adminDirs = new Set(registered.map(({ adminDir }) => adminDir));
  return registered.filter(
    ({ adminDir }) =>
      !routeFrom(planner.machine.files, hostPath, adminDir) &&
      !ancestry(dirname(adminDir)).some((folder) => adminDirs.has(folder)),
  );
}

function quarantineSteps(planner: Planner, target: Item, parked: Registered[]): Step[] {
  const { hostPath, repositories, intendedPath } = target;
  const intended =
    intendedPath &&
    (isOnDrive({ path: intendedPath }) ? toHostPath(planner.machine.drives, intendedPath) : intendedPath);
  const clones = repositories
    .filter(({ state }) => state === 'repository')
    .map((clone) => hostSegmentsBelow(hostPath, clone.hostPath) ?? []);
  return quarantining(planner, hostPath, repositories, parked, {
    ...(intended ? { intendedPath: planner.at(intended) } : {}),
    ...(target.isThrowaway ? { throwaway: true } : {}),
    ...(clones.length > 0 ? { clones } : {}),
  });
}
