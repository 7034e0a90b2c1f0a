import type { Volume } from '../../host/drive-details.ts';
import { placeOf } from '../../paths/drive-map.ts';
import { findingByName } from '../../scan/search-roots.ts';
import type { Item } from '../../selection/item.ts';
import { walkTree } from '../../scan/walk.ts';
import type { Selection } from '../../selection/selection.ts';
import { type Comparison, type Refusal, refusal } from '../plan.ts';
import type { RunHost } from '../run-host.ts';
import { shown } from '../safe-files.ts';
import { obstacleToCopy } from '../steps/copy.ts';
import { danglingLinkNotes, withWarnings } from './arrivals.ts';
import { arrives, compareTrees, type Match } from './compare.ts';
import { destinationFinder } from './destinations.ts';
import { readFileHistory } from './file-history.ts';
import type { Planner } from './planner.ts';
import { type BorrowerRelinker, borrowerRelinker } from './relinks.ts';
import { crossesVolumes, nearestExisting, rescueSteps } from './rescue-steps.ts';
import { deadLockNotes, isStale } from './sequences.ts';
import { type Preference, settleTwin } from './twins.ts';

export interface RescueChoice {
  action: 'rescue';
  /** As the user typed them. */
  paths: readonly string[];
  /** Settles the files that differ from their twins. */
  prefer?: Preference | undefined;
  /** A folder that takes each path under its own name, in place of the intended path. */
  to?: string | undefined;
  /** Leaves the files that were deleted on purpose, or would come alive as configuration. */
  holdBack?: boolean | undefined;
}

export async function planRescue(
  planner: Planner,
  selection: Selection,
  choice: RescueChoice,
  volumes: () => Promise<Volume[]>,
): Promise<void> {
  const named = await selection.parts(choice.paths);
  const destinationOf = destinationFinder(planner, named, choice.to);
  const targets = await selection.items({ parts: selection.piecesBeside(named, planner.leaving), others: [] });
  const relinkBorrowers = borrowerRelinker(
    planner.machine,
    targets.flatMap(({ repositories }) => repositories),
  );
  for (const target of targets) {
    const destination = destinationOf(target);
    const blockers = [...target.blockers, ...(typeof destination === 'string' ? [] : [destination])];
    if (typeof destination === 'string' && blockers.length === 0)
      await planItem(planner, target, destination, { ...choice, relinkBorrowers, volumes });
    else planner.refuse(target, blockers);
  }
}

async function planItem(
  planner: Planner,
  target: Item,
  destination: string,
  choice: RescueChoice & { relinkBorrowers: BorrowerRelinker; volumes: () => Promise<Volume[]> },
): Promise<void> {
  const { host } = planner;
  const { path, hostPath } = target;
  const compared = await compareTrees(planner, target, destination);
  const { matches, notes } = await judged(host, target, compared.matches, choice);
  const moves = matches.filter(arrives);
  const copies = moves.filter((move) => crossesVolumes(host, move));
  const sources = copies.map(({ from }) => from);
  const obstacle = await obstacleToCopy(host, sources, nearestExisting(host, destination), choice.volumes);
  if (obstacle) return planner.refuse(target, [obstacle]);

  const comparisons = matches.map((match) => {
    const comparison = comparisonOf(host, match);
    if (match.obstacle) planner.refusals.set(match.from, leftBehind(target, match, comparison, choice));
    return comparison;
  });
  for (const { to } of moves) planner.arriving.add(to.toLowerCase());
  const { steps, risks } = rescueSteps(
    planner,
    target,
    { ...compared, matches, copies },
    choice.relinkBorrowers(moves),
  );
  if (steps.length === 0) return;
  const quarantined = [
    ...copies,
    ...matches.filter((match) => !match.obstacle && !arrives(match)),
    ...moves.flatMap(({ to, settled }) => (settled ? { from: to } : [])),
  ];
  planner.items.push({
    action: 'rescue',
    path,
    group: planner.groupOf(target),
    ...sizeOf(host, quarantined),
    risks,
    steps,
    store: planner.storeFor(hostPath),
    notes: [
      ...notes,
      ...(choice.to ? litterDestinationNotes(host, destination) : []),
      ...deadLockNotes(target.repositories),
      ...danglingLinkNotes(host, target, moves),
    ],
    comparisons,
  });
}

/** Settles the twins and warns of what arrives, with git's history of the intended paths. */
async function judged(
  host: RunHost,
  { repositories }: Item,
  matches: Match[],
  { prefer, holdBack = false }: RescueChoice,
): Promise<{ matches: Match[]; notes: string[] }> {
  const checkouts = new Set(repositories.flatMap((repository) => (isStale(repository) ? [] : repository.hostPath)));
  const asked = matches.filter((match) => (match.differsFromTwin || arrives(match)) && !checkouts.has(match.from));
  const history = await readFileHistory(
    host,
    asked.map(({ to }) => to),
  );
  return {
    matches: matches
      .map((match) => (match.differsFromTwin ? settleTwin(host, match, history, prefer) : match))
      .flatMap((match) => (arrives(match) ? withWarnings(host, match, checkouts, history, holdBack) : match)),
    notes: history.failures,
  };
}

function litterDestinationNotes({ machine }: RunHost, destination: string): string[] {
  const root = findingByName(machine, placeOf(machine.drives, destination));
  return root ? [`It goes into ${root.path}, which a scan may report as litter too.`] : [];
}

function sizeOf({ disk }: RunHost, trees: readonly { from: string }[]): { files: number; bytes: number } {
  const size = { files: 0, bytes: 0 };
  for (const { from } of trees) {
    const { files, bytes } = walkTree(disk, placeOf([], from));
    size.files += files;
    size.bytes += bytes;
  }
  return size;
}

function leftBehind(target: Item, match: Match, comparison: Comparison, { prefer }: RescueChoice): Refusal {
  const sides = prefer ? 'neither is newer, so --prefer litter or intended' : '--prefer litter, intended or newer';
  const wayForward = match.warnings
    ? 'rescue without --hold-back, or clean what is left'
    : match.differsFromTwin
      ? `${sides} settles that`
      : 'rescue it elsewhere with --to, or clean it';
  return {
    ...refusal(comparison.path, { reason: match.obstacle ?? '', wayForward }),
    wayForward,
    leftIn: target.path,
    comparisons: [comparison],
  };
}

function comparisonOf(host: RunHost, { from, to, status, difference, settled, warnings }: Match): Comparison {
  return { path: shown(host, from), intendedPath: shown(host, to), status, difference, settled, warnings };
}
