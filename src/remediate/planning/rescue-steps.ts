import { dirname } from 'node:path';
import { exists, identityOf } from '../../host/file-system.ts';
import { routeFrom } from '../../host/locate.ts';
import { ancestry, hostPathHolds, hostSegmentsBelow } from '../../paths/drive-map.ts';
import { type Item, totalRisks } from '../plan.ts';
import type { Step } from '../step.ts';
import { locationOf } from '../run-host.ts';
import type { Match, Move } from './compare.ts';
import { type Relocation, relinkSteps, relocationBy, respell } from './relinks.ts';
import {
  deregistering,
  type Planner,
  quarantineStep,
  quarantining,
  type Registered,
  registeredAmong,
  removingEmptiedParents,
} from './sequences.ts';
import type { Target } from './targets.ts';

/** Lock, move or copy, relink, quarantine the copied sources and the duplicates, unlock, and tidy up. */
export function rescueSteps(
  planner: Planner,
  target: Target,
  destination: string,
  matches: Match[],
): Pick<Item, 'steps' | 'risks'> {
  const { machine } = planner;
  const { repositories } = target;
  const at = (hostPath: string): string => locationOf(machine, hostPath);
  const withStatus = (wanted: Match['status']): Match[] => matches.filter(({ status }) => status === wanted);
  const moves = matches.filter((match) => match.status === 'missing');
  const relocation = relocationBy(machine, moves);

  const entries = registeredAmong(planner, repositories);
  const relocated = entries.filter((registered) => isRelocated(registered, relocation));
  const abandoned = entries.filter((registered) => isAbandoned(planner, registered, target, withStatus('different')));
  const missingParents = ancestry(dirname(destination)).filter(
    (folder) => moves.length > 0 && !exists(machine.files, folder),
  );

  const receipts = new Map(
    moves
      .filter(({ crossesVolumes }) => crossesVolumes)
      .map(({ from }) => [from, planner.numbering.slotFor('receipt')]),
  );

  const relocating: Step[] = [
    ...relocated.map(({ entry }): Step => ({ type: 'lock', entry })),
    ...missingParents.toReversed().map((folder): Step => ({ type: 'make-folder', path: at(folder) })),
    ...moves.flatMap((move) => transferSteps(planner, move, target, receipts.get(move.from))),
    ...repositories.flatMap((repository) => relinkSteps(relocation, repository)),
    ...[...receipts].flatMap(([from, receipt]) => quarantining(planner, from, repositories, [], { receipt })),
    ...withStatus('identical').map(({ from, to }): Step => ({ ...quarantineStep(planner, from), sameAs: at(to) })),
    ...relocated.map((registered) => unlockStep(registered, relocation)),
  ];
  const steps = [
    ...deregistering(abandoned, relocating),
    ...withStatus('emptied').map(({ from }): Step => ({ type: 'remove-folder', path: at(from) })),
    ...(withStatus('different').length > 0 ? [] : removingEmptiedParents(planner, target)),
  ];
  return { steps, risks: totalRisks(abandoned.map(({ repository }) => repository.riskCounts)) };
}

/** Whether either end of a live worktree's link moves. */
function isRelocated({ repository: { state, hostPath }, adminDir }: Registered, { after }: Relocation): boolean {
  return state === 'registered' && (after(hostPath) !== hostPath || after(adminDir) !== adminDir);
}

/** Whether a stale entry's path leaves the phantom while its repository stays behind. */
function isAbandoned(
  { machine }: Planner,
  { repository, adminDir }: Registered,
  target: Target,
  staying: Match[],
): boolean {
  const { state, hostPath } = repository;
  const overlaps = ({ from }: Match): boolean => hostPathHolds(from, hostPath) || hostPathHolds(hostPath, from);
  return state === 'stale' && !routeFrom(machine.files, target.hostPath, adminDir) && !staying.some(overlaps);
}

function transferSteps(
  { machine }: Planner,
  move: Move,
  { repositories }: Target,
  receipt: string | undefined,
): Step[] {
  const [from, to] = [locationOf(machine, move.from), locationOf(machine, move.to)];
  const clearing: Step[] = move.replacesEmptyFolder ? [{ type: 'remove-folder', path: to }] : [];
  if (receipt) return [...clearing, { type: 'copy', from, to, slot: receipt }];
  const checkouts = repositories.flatMap(({ hostPath }) => hostSegmentsBelow(move.from, hostPath)?.join('/') ?? []);
  return [...clearing, { type: 'move', from, identity: identityOf(machine.files, move.from) ?? '', to, checkouts }];
}

/** Names the entry as it will be after the move. */
function unlockStep({ entry, adminDir, repository }: Registered, relocation: Relocation): Step {
  const tree = respell(relocation, entry.tree, adminDir, repository.hostPath);
  return {
    type: 'unlock',
    entry: { ...entry, adminDir: locationOf(relocation.machine, relocation.after(adminDir)), tree },
  };
}
