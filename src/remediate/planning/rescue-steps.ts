import { dirname } from 'node:path';
import { exists, identityOf, volumeOf } from '../../host/file-system.ts';
import { routeFrom } from '../../host/locate.ts';
import { ancestry, hostSegmentsBelow, type Place, toWindowsPath } from '../../paths/drive-map.ts';
import type { Repository } from '../../worktree/classify.ts';
import { totalRisks } from '../../worktree/risks.ts';
import type { PlannedItem } from '../plan.ts';
import { locationOf, type RunHost } from '../run-host.ts';
import type { Step } from '../step.ts';
import { arrives, type ComparedTrees, checkoutsByFolder, type Match } from './compare.ts';
import { PathSet } from '../../paths/path-set.ts';
import type { Planner } from './planner.ts';
import { type Relocation, relinkSteps, relocationBy, respell } from './relinks.ts';
import {
  deregistering,
  lockStep,
  quarantineStep,
  quarantining,
  type Registered,
  registeredAmong,
} from './sequences.ts';
import { type Item, topOf } from '../../selection/item.ts';

export function nearestExisting({ disk }: RunHost, hostPath: string): string {
  return ancestry(hostPath).find((folder) => exists(disk, folder)) ?? hostPath;
}

export function crossesVolumes(host: RunHost, { from, to }: Pick<Match, 'from' | 'to'>): boolean {
  const { disk, machine } = host;
  const letterOf = (hostPath: string): string | undefined => toWindowsPath(machine.drives, hostPath)?.charAt(0);
  const destination = disk.realpathSync.native(nearestExisting(host, dirname(to)));
  return letterOf(from) !== letterOf(to) || volumeOf(disk, from) !== volumeOf(disk, destination);
}

/** Lock, move or copy, relink, quarantine the copied sources and the duplicates, unlock, and tidy up. */
export function rescueSteps(
  planner: Planner,
  target: Item,
  { matches, emptyFolders, copies }: ComparedTrees & { copies: readonly Match[] },
  borrowerRelinks: readonly Step[],
): Pick<PlannedItem, 'steps' | 'risks'> {
  const { machine, numbering } = planner;
  const { repositories } = target;
  const emptiesUpTo = topOf(target);
  const leaving = matches.filter(({ obstacle }) => !obstacle);
  const moves = leaving.filter(arrives);
  const relocation = relocationBy(machine, moves);
  const checkoutsIn = checkoutsByFolder(repositories);

  const entries = registeredAmong(planner, repositories);
  const relocated = entries.filter((registered) => isRelocated(registered, relocation));
  const staying = new PathSet(matches.flatMap(({ from, obstacle }) => (obstacle ? from : [])));
  const abandoned = entries.filter((registered) => isAbandoned(planner, registered, target, staying));
  const receipts = new Map(copies.map((copy) => [copy, numbering.slotFor('receipt')]));

  const relocating: Step[] = [
    ...relocated.map(lockStep),
    ...missingFolders(planner, moves).map((folder): Step => ({ type: 'make-folder', path: planner.at(folder) })),
    ...moves.flatMap((move) => [
      ...clearingSteps(planner, move, planner.storeFor(target.hostPath)),
      transferStep(planner, move, checkoutsIn(move.from), receipts.get(move)),
    ]),
    ...repositories.flatMap((repository) => relinkSteps(relocation, repository)),
    ...borrowerRelinks,
    ...[...receipts].flatMap(([{ from, to }, receipt]) =>
      quarantining(planner, from, checkoutsIn(from), [], { receipt, intendedPath: planner.at(to) }),
    ),
    ...leaving.filter((match) => !arrives(match)).map((match) => redundantFileStep(planner, match)),
    ...relocated.map((registered) => unlockStep(registered, relocation)),
  ];
  const steps = [
    ...deregistering(planner, abandoned, relocating),
    ...leaving.flatMap(({ from }) => planner.vacate(from, emptiesUpTo)),
    ...emptyFolders.flatMap((folder): Step[] => [
      { type: 'remove-folder', path: planner.at(folder) },
      ...planner.vacate(folder, emptiesUpTo),
    ]),
  ];
  return { steps, risks: totalRisks(abandoned.map(({ repository }) => repository.riskCounts)) };
}

/** The folders that must be made for the moves to have somewhere to go, each after its parent. */
function missingFolders({ machine }: Planner, moves: readonly Match[]): string[] {
  const parents = new Set(moves.map(({ to }) => dirname(to)));
  const folders = new Set([...parents].flatMap((parent) => ancestry(parent).toReversed()));
  return [...folders].filter((folder) => !exists(machine.files, folder));
}

/** Whether either end of a live worktree's pair of pointers moves. */
function isRelocated({ repository: { gitfile, hostPath }, adminDir }: Registered, { after }: Relocation): boolean {
  return gitfile !== undefined && (after(hostPath) !== hostPath || after(adminDir) !== adminDir);
}

/** Whether a stale entry's path leaves the phantom while its repository stays behind. */
function isAbandoned({ machine }: Planner, registered: Registered, target: Item, staying: PathSet): boolean {
  const { gitfile, hostPath } = registered.repository;
  const overlaps = staying.hasAtOrAbove(hostPath) || staying.hasBelow(hostPath);
  return !gitfile && !overlaps && !routeFrom(machine.files, target.hostPath, registered.adminDir);
}

/** Frees the destination. A displaced file goes to the quarantine of its own drive. */
function clearingSteps(planner: Planner, { to, settled, replacesEmptyFolder }: Match, itemStore: Place): Step[] {
  if (replacesEmptyFolder) return [{ type: 'remove-folder', path: planner.at(to) }];
  if (!settled) return [];
  const { hostPath: store } = planner.storeFor(to);
  const elsewhere = store === itemStore.hostPath ? {} : { store: planner.at(store) };
  return [quarantineStep(planner, to, { displaced: true, intendedPath: planner.at(to), ...elsewhere })];
}

function transferStep(planner: Planner, move: Match, inside: Repository[], receipt: string | undefined): Step {
  const [from, to] = [planner.at(move.from), planner.at(move.to)];
  if (receipt) return { type: 'copy', from, to, slot: receipt };
  const checkouts = inside.flatMap(({ hostPath }) => hostSegmentsBelow(move.from, hostPath)?.join('/') ?? []);
  return { type: 'move', from, identity: identityOf(planner.machine.files, move.from) ?? '', to, checkouts };
}

/** For a file that is identical to the intended one, or has lost to it. */
function redundantFileStep(planner: Planner, { status, from, to }: Match): Step {
  const intendedPath = planner.at(to);
  const why = status === 'identical' ? { sameAs: intendedPath } : { displaced: true as const };
  return quarantineStep(planner, from, { ...why, intendedPath });
}

/** Names the entry as it will be after the move. */
function unlockStep({ entry, adminDir, repository, deadLock }: Registered, relocation: Relocation): Step {
  const tree = respell(relocation, entry.tree, adminDir, repository.hostPath);
  return {
    type: 'unlock',
    entry: { ...entry, adminDir: locationOf(relocation.machine, relocation.after(adminDir)), tree },
    restores: deadLock,
  };
}
