import { dirname } from 'node:path';
import { detailsOf, type Volume } from '../../host/drive-details.ts';
import { exists } from '../../host/file-system.ts';
import { locateReported, routeFrom } from '../../host/locate.ts';
import { ancestry, hostPathHolds, hostSegmentsBelow } from '../../paths/drive-map.ts';
import type { Blocker } from '../../scan/finding.ts';
import { risksIn } from '../../worktree/risks.ts';
import { type PlannedItem, totalRisks } from '../plan.ts';
import type { Step } from '../step.ts';
import { storeFor } from '../store/store.ts';
import type { Planner } from './planner.ts';
import { deregistering, quarantining, type Registered, registeredAmong } from './sequences.ts';
import { type Litter, piecesBeside, type Target } from './targets.ts';

export interface CleanChoice {
  /** `clean-worktree` takes linked worktrees wherever they are, in litter or not. */
  action: 'clean' | 'clean-worktree';
  /** As the user typed them. With none, every finding that is beyond doubt. */
  paths: readonly string[];
  /** Takes only what is proven to have a second copy. */
  safe?: boolean | undefined;
  /** Takes only the paths, or the children of a named finding, in which nothing has changed for this long. */
  olderThanMs?: number | undefined;
}

export async function planClean(
  planner: Planner,
  litter: Litter,
  choice: CleanChoice,
  listVolumes: () => Promise<Volume[]>,
): Promise<void> {
  const isNamed = choice.paths.length > 0;
  const parts = isNamed ? litter.named(choice.paths) : litter.findings;
  const targets = await litter.examine(parts.flatMap((part) => piecesBeside(litter, part, planner.leaving)));
  const volumes = !isNamed && targets.some((target) => doubtsAbout(target).length === 0) ? await listVolumes() : [];
  for (const target of targets) {
    const doubts = isNamed ? [] : [...doubtsAbout(target), ...driveDoubts(planner, target, volumes)];
    const blockers = blockersOf(planner, target, doubts);
    if (blockers.length === 0) planner.items.push(planItem(planner, target));
    else planner.refuse(target, ...blockers);
  }
  for (const { path, reason } of isNamed ? [] : litter.unreadable) {
    planner.refusals.set(path, { path, outcome: 'refused', reason: `it could not be read: ${reason}` });
  }
}

function blockersOf({ arriving }: Planner, { blockers, hostPath }: Target, doubts: string[]): Blocker[] {
  if (blockers.length > 0) return blockers;
  if (arriving.hasAtOrBelow(hostPath.toLowerCase()))
    return [{ reason: 'this same plan rescues something into it', wayForward: 'clean it afterwards' }];
  return doubts.length > 0 ? [{ reason: doubts.join(', and '), wayForward: 'name it to clean it anyway' }] : [];
}

function doubtsAbout({ confidence, repositories, action }: Target): string[] {
  const risks = risksIn(totalRisks(repositories.map(({ riskCounts }) => riskCounts)));
  return [
    ...(confidence === 'low' ? ['it may not be litter (low confidence)'] : []),
    ...(action === 'review' ? ['it holds a full repository, which needs review'] : []),
    ...(risks.length > 0 ? [`it holds work that exists nowhere else (${risks.join(', ')})`] : []),
  ];
}

/** On such a drive, `d` may well be another machine's folder. */
function driveDoubts({ machine }: Planner, { hostPath }: Target, volumes: Volume[]): string[] {
  const drive = machine.drives.find(({ hostRoot }) => hostPathHolds(hostRoot, hostPath));
  const kind = drive && detailsOf(drive, volumes).kind;
  return kind === 'removable' || kind === 'remote' ? [`it is on a ${kind} drive`] : [];
}

function planItem(planner: Planner, target: Target): PlannedItem {
  const { machine } = planner;
  const { path, hostPath, files, bytes, repositories } = target;
  const parked = entriesToPark(planner, target);
  const hasTree = exists(machine.files, hostPath);
  return {
    action: 'clean',
    path,
    group: planner.groupOf(target),
    files,
    bytes,
    risks: totalRisks(repositories.map(({ riskCounts }) => riskCounts)),
    notes: [],
    store: storeFor(machine, hostPath, planner.project),
    steps: [
      ...deregistering(parked, hasTree ? quarantineSteps(planner, target, parked) : []),
      ...(hasTree ? planner.vacate(hostPath, target.emptiesUpTo) : []),
    ],
  };
}

/** An entry needs no parking when its repository moves too: inside the tree, or as a parked worktree's submodule. */
function entriesToPark(planner: Planner, { hostPath, repositories }: Target): Registered[] {
  const registered = registeredAmong(planner, repositories);
  const adminDirs = new Set(registered.map(({ adminDir }) => adminDir));
  return registered.filter(
    ({ adminDir }) =>
      !routeFrom(planner.machine.files, hostPath, adminDir) &&
      !ancestry(dirname(adminDir)).some((folder) => adminDirs.has(folder)),
  );
}

function quarantineSteps(planner: Planner, target: Target, parked: Registered[]): Step[] {
  const { hostPath, repositories, intendedPath } = target;
  const intended = intendedPath && locateReported(planner.machine, intendedPath);
  const clones = repositories
    .filter(({ state }) => state === 'repository')
    .map((clone) => hostSegmentsBelow(hostPath, clone.hostPath) ?? []);
  return quarantining(planner, hostPath, repositories, parked, {
    ...(intended ? { intendedPath: planner.at(intended) } : {}),
    ...(clones.length > 0 ? { clones } : {}),
  });
}
