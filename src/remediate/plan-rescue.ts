import { dirname } from 'node:path';
import { entryAt, exists, identityOf } from '../host/file-system.ts';
import { locate, routeFrom } from '../host/locate.ts';
import {
  ancestry,
  hostPathHolds,
  hostSegmentsBelow,
  isOnDrive,
  type Place,
  placeOf,
  toWindowsPath,
} from '../paths/drive-map.ts';
import type { Blocker } from '../scan/finding.ts';
import type { Scanner, Scope } from '../scan/scan.ts';
import { walkTree } from '../scan/walk.ts';
import type { Repository } from '../worktree/classify.ts';
import { compareTrees, isDriveRoot, type Match } from './compare.ts';
import { type Comparison, Numbering, type Plan, type PlannedItem, refusal, totalRisks } from './plan.ts';
import { relinkSteps, relocationBy, respell } from './plan-relinks.ts';
import {
  deregistering,
  type Planner,
  quarantineStep,
  quarantining,
  registeredAmong,
  removingEmptiedParents,
} from './plan-steps.ts';
import { shown } from './safe-files.ts';
import type { Step } from './step.ts';
import { lackOfSpace } from './steps/copy.ts';
import { storeFor } from './store.ts';
import { namedTargets, type Target } from './targets.ts';
import { locationOf, type Workshop } from './workshop.ts';

type RescuePlanner = Planner & Workshop;
type Move = Extract<Match, { status: 'missing' }>;

export async function planRescue(
  shop: Workshop,
  scanner: Scanner,
  scope: Scope,
  paths: readonly string[],
): Promise<Plan> {
  const planner: RescuePlanner = { ...shop, numbering: new Numbering(), leaving: new Set() };
  const claimed = new Set<string>();
  const plan: Plan = { items: [], refusals: [] };

  for (const target of await namedTargets(scanner, scope, paths)) {
    const destination = destinationOf(shop, target);
    if (typeof destination !== 'string' || target.blockers.length > 0) {
      plan.refusals.push(
        refusal(target.path, ...target.blockers, ...(typeof destination === 'string' ? [] : [destination])),
      );
      continue;
    }
    const matches = await compareTrees(shop, target, destination, claimed);
    const item = planItem(planner, target, destination, matches, scope.project);
    const shortage = lackOfRoom(shop, destination, matches);
    if (shortage) plan.refusals.push(refusal(target.path, { reason: shortage, wayForward: 'free some space there' }));
    else if (item.steps.length > 0) plan.items.push(item);
    for (const match of matches) {
      if (match.status !== 'different') continue;
      plan.refusals.push(
        refusal(shown(shop, match.from), {
          reason: match.reason,
          wayForward: 'it stays where it is, for you to merge or clean',
        }),
      );
    }
  }
  return plan;
}

function destinationOf(shop: Workshop, { intendedPath }: Target): string | Blocker {
  if (!intendedPath)
    return { reason: 'where it was meant to go is not known', wayForward: 'clean it instead, or move it yourself' };
  const intended = { path: intendedPath, hostPath: intendedPath };
  const destination = isOnDrive(intended) ? locate(shop.machine, intendedPath) : intendedPath;
  if (!destination) return { reason: `the drive of ${intendedPath} is not available`, wayForward: 'mount it first' };

  const above = ancestry(destination)
    .slice(1)
    .filter((folder) => toWindowsPath(shop.machine.drives, folder) && !isDriveRoot(shop, folder));
  const obstacle = above.find((folder) => entryAt(shop.disk, folder)?.isDirectory() === false);
  return obstacle
    ? {
        reason: `${shown(shop, obstacle)} is a link or a file`,
        wayForward: 'links are never followed, so move it yourself',
      }
    : destination;
}

function nearestExisting({ disk }: Workshop, hostPath: string): string {
  return ancestry(hostPath).find((folder) => exists(disk, folder)) ?? hostPath;
}

function crossesVolumes(shop: Workshop, { from, to }: Move): boolean {
  const letterOf = (hostPath: string): string | undefined => toWindowsPath(shop.machine.drives, hostPath)?.charAt(0);
  return (
    letterOf(from) !== letterOf(to) ||
    shop.disk.lstatSync(from).dev !== shop.disk.statSync(nearestExisting(shop, dirname(to))).dev
  );
}

function movesAmong(matches: Match[]): Move[] {
  return matches.filter((match) => match.status === 'missing');
}

function sizeOf({ disk }: Workshop, matches: Match[]): { files: number; bytes: number } {
  const trees = matches.map(({ from }) => walkTree(disk, placeOf([], from)));
  return {
    files: trees.reduce((sum, { files }) => sum + files, 0),
    bytes: trees.reduce((sum, { bytes }) => sum + bytes, 0),
  };
}

function lackOfRoom(shop: Workshop, destination: string, matches: Match[]): string | undefined {
  const { bytes } = sizeOf(
    shop,
    movesAmong(matches).filter((move) => crossesVolumes(shop, move)),
  );
  return bytes > 0 ? lackOfSpace(shop, nearestExisting(shop, destination), bytes) : undefined;
}

/** Lock, move or copy, relink, put the copied sources and the duplicates into quarantine, unlock. */
function planItem(
  planner: RescuePlanner,
  target: Target,
  destination: string,
  matches: Match[],
  project: Place | undefined,
): PlannedItem {
  const { machine, disk } = planner;
  const { repositories } = target;
  const at = (hostPath: string): string => locationOf(machine, hostPath);
  const moves = movesAmong(matches);
  const copies = new Set(moves.filter((move) => crossesVolumes(planner, move)));
  const duplicates = matches.filter(({ status }) => status === 'identical');
  const relocation = relocationBy(machine, moves);
  const { after } = relocation;

  const entries = registeredAmong(planner, repositories);
  const live = entries.filter(
    ({ repository: { state, hostPath }, adminDir }) =>
      state === 'registered' && (after(hostPath) !== hostPath || after(adminDir) !== adminDir),
  );
  const stale = entries.filter(
    ({ repository: { state, hostPath }, adminDir }) =>
      state === 'stale' &&
      !routeFrom(disk, target.hostPath, adminDir) &&
      !matches.some(
        ({ status, from }) =>
          status === 'different' && (hostPathHolds(from, hostPath) || hostPathHolds(hostPath, from)),
      ),
  );
  const missingParents =
    moves.length > 0 ? ancestry(dirname(destination)).filter((folder) => !exists(disk, folder)) : [];

  const relocating: Step[] = [
    ...live.map(({ entry }): Step => ({ type: 'lock', entry })),
    ...missingParents.toReversed().map((folder): Step => ({ type: 'make-folder', path: at(folder) })),
    ...moves.flatMap((move) => transferSteps(planner, move, copies.has(move), repositories)),
    ...repositories.flatMap((repository) => relinkSteps(relocation, repository)),
    ...[...copies].flatMap(({ from }) => quarantining(planner, from, repositories, [])),
    ...duplicates.map(({ from, to }): Step => ({ ...quarantineStep(planner, from), sameAs: at(to) })),
    ...live.map(({ entry, adminDir, repository }): Step => {
      const tree = respell(relocation, entry.tree, adminDir, repository.hostPath);
      return { type: 'unlock', entry: { ...entry, adminDir: at(after(adminDir)), tree } };
    }),
  ];
  const tidying = [
    ...matches
      .filter(({ status }) => status === 'emptied')
      .map(({ from }): Step => ({ type: 'remove-folder', path: at(from) })),
    ...(matches.some(({ status }) => status === 'different') ? [] : removingEmptiedParents(planner, target)),
  ];

  return {
    path: target.path,
    ...sizeOf(planner, [...copies, ...duplicates]),
    risks: totalRisks(stale.map(({ repository }) => repository.riskCounts)),
    store: storeFor(machine, target.hostPath, project),
    steps: [...deregistering(stale, relocating), ...tidying],
    comparisons: matches.flatMap(({ status, from, to }): Comparison[] =>
      status === 'emptied' ? [] : [{ path: shown(planner, from), intendedPath: shown(planner, to), status }],
    ),
  };
}

function transferSteps(
  { machine, numbering }: Planner,
  move: Move,
  byCopy: boolean,
  repositories: Repository[],
): Step[] {
  const [from, to] = [locationOf(machine, move.from), locationOf(machine, move.to)];
  const clearing: Step[] = move.replacesEmptyFolder ? [{ type: 'remove-folder', path: to }] : [];
  if (byCopy) return [...clearing, { type: 'copy', from, to, slot: numbering.slotFor('receipt') }];
  const checkouts = repositories.flatMap(({ hostPath }) => hostSegmentsBelow(move.from, hostPath)?.join('/') ?? []);
  return [...clearing, { type: 'move', from, identity: identityOf(machine.files, move.from) ?? '', to, checkouts }];
}
