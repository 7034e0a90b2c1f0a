import { detailsOf, type Volume } from '../../host/drive-details.ts';
import { routeFrom } from '../../host/locate.ts';
import { hostPathHolds, hostSegmentsBelow, type Place } from '../../paths/drive-map.ts';
import type { Blocker } from '../../scan/finding.ts';
import type { Machine } from '../../scan/machine.ts';
import type { Scanner, Scope } from '../../scan/scan.ts';
import { risksIn } from '../../worktree/risks.ts';
import { Numbering, type Outcome, type Plan, type PlannedItem, refusal, totalRisks } from '../plan.ts';
import { deregistering, type Planner, quarantining, registeredAmong, removingEmptiedParents } from './sequences.ts';
import { storeFor } from '../store/store.ts';
import { allTargets, namedTargets, type Target } from './targets.ts';

/** With no paths, plans only for the findings that are beyond doubt, and says why it leaves each other one. */
export async function planClean(
  scanner: Scanner,
  scope: Scope,
  paths: readonly string[],
  listVolumes: () => Promise<Volume[]>,
): Promise<Plan> {
  const { machine } = scanner;
  if (paths.length > 0) return planFor(machine, await namedTargets(scanner, scope, paths), scope.project, () => []);

  const { targets, unreadable } = await allTargets(scanner, scope);
  const volumes = targets.some((target) => doubtsAbout(target).length === 0) ? await listVolumes() : [];
  const plan = planFor(machine, targets, scope.project, (target) => {
    const doubts = [...doubtsAbout(target), ...driveDoubts(machine, target, volumes)];
    return doubts.length > 0 ? [{ reason: doubts.join(', and '), wayForward: 'name it to clean it anyway' }] : [];
  });
  const unread = unreadable.map(
    ({ path, reason }): Outcome => ({ path, outcome: 'refused', reason: `it could not be read: ${reason}` }),
  );
  return { ...plan, refusals: [...plan.refusals, ...unread] };
}

function planFor(
  machine: Machine,
  targets: Target[],
  project: Place | undefined,
  objections: (target: Target) => Blocker[],
): Plan {
  const planner: Planner = { machine, numbering: new Numbering(), leaving: new Set() };
  const plan: Plan = { items: [], refusals: [] };
  for (const target of targets) {
    const blockers = target.blockers.length > 0 ? target.blockers : objections(target);
    if (blockers.length > 0) plan.refusals.push(refusal(target.path, ...blockers));
    else plan.items.push(planItem(planner, target, project));
  }
  return plan;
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
function driveDoubts({ drives }: Machine, { hostPath }: Target, volumes: Volume[]): string[] {
  const drive = drives.find(({ hostRoot }) => hostPathHolds(hostRoot, hostPath));
  const kind = drive && detailsOf(drive, volumes).kind;
  return kind === 'removable' || kind === 'remote' ? [`it is on a ${kind} drive`] : [];
}

function planItem(planner: Planner, target: Target, project: Place | undefined): PlannedItem {
  const { machine } = planner;
  const { path, hostPath, files, bytes, repositories } = target;
  const registered = registeredAmong(planner, repositories);
  // An entry needs no parking when its repository moves too: inside the tree, or as a parked worktree's submodule.
  const parked = registered.filter(
    ({ adminDir }) =>
      !routeFrom(machine.files, hostPath, adminDir) &&
      !registered.some((other) => other.adminDir !== adminDir && hostPathHolds(other.adminDir, adminDir)),
  );
  const clones = repositories
    .filter(({ state }) => state === 'repository')
    .map((clone) => hostSegmentsBelow(hostPath, clone.hostPath) ?? []);
  return {
    path,
    files,
    bytes,
    risks: totalRisks(repositories.map(({ riskCounts }) => riskCounts)),
    store: storeFor(machine, hostPath, project),
    steps: [
      ...deregistering(
        parked,
        quarantining(planner, hostPath, repositories, parked, clones.length > 0 ? { clones } : {}),
      ),
      ...removingEmptiedParents(planner, target),
    ],
  };
}
