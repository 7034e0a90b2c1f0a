import { dirname } from 'node:path';
import { detailsOf, type Volume } from '../../host/drive-details.ts';
import { exists } from '../../host/file-system.ts';
import { locateReported, routeFrom } from '../../host/locate.ts';
import { ancestry, hostPathHolds, hostSegmentsBelow, pathBelow } from '../../paths/drive-map.ts';
import { actionFor } from '../../scan/finding.ts';
import { ownerOf } from '../../scan/parts.ts';
import type { Proof } from '../../scan/second-copies/prove.ts';
import type { Target } from '../../scan/targets.ts';
import { risksIn, totalRisks } from '../../worktree/risks.ts';
import type { PlannedItem } from '../plan.ts';
import type { Step } from '../step.ts';
import type { ExaminedPart, Litter } from './litter.ts';
import type { Planner } from './planner.ts';
import { deadLockNotes, deregistering, quarantining, type Registered, registeredAmong } from './sequences.ts';
import { cutAroundOnlyCopies, type ProvenPart, withProofs } from './spare-parts.ts';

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
  let targets = await targetsOf(planner, litter, choice);
  if (!isNamed) {
    const isWanted = (target: Target): boolean =>
      target.confidence === 'high' && (choice.safe || workDoubts(target).length === 0);
    const volumes = targets.some(isWanted) ? await listVolumes() : [];
    targets = targets.filter((target) => {
      const doubts = placeDoubts(planner, target, volumes);
      // --safe deals with the work in a finding piece by piece.
      if (doubts.length > 0 || !choice.safe) return !refuses(planner, target, [...doubts, ...workDoubts(target)]);
      return true;
    });
    for (const { path, reason } of litter.survey.unreadable)
      planner.refusals.set(path, { path, outcome: 'refused', reason: `it could not be read: ${reason}` });
  }

  const proven = choice.safe
    ? await cutAroundOnlyCopies(litter, targets)
    : await withProofs(
        litter,
        targets.filter((target) => !refuses(planner, target, [])),
      );
  for (const target of proven) {
    const { proof, blockers } = target;
    if (choice.safe && !proof.spare && blockers.length === 0) {
      const blocker = { reason: whyNotSpare(proof), wayForward: 'name it without --safe to clean it anyway' };
      planner.refuse(target, [blocker], proof.onlyCopies);
    } else if (!refuses(planner, target, isNamed ? [] : workDoubts(target)))
      planner.items.push(planItem(planner, target));
  }
}

async function targetsOf(planner: Planner, litter: Litter, choice: CleanChoice): Promise<ExaminedPart[]> {
  const { paths, olderThanMs } = choice;
  const named = paths.length > 0 ? litter.named(paths) : litter.findings();
  if (olderThanMs === undefined) return litter.examine(litter.piecesBeside(named, planner.leaving));

  const asked = named.flatMap((each) => {
    const children = paths.length > 0 && !each.part.isPart ? litter.childrenOf(each) : [];
    return children.length > 0 ? children : each;
  });
  const pieces = litter.piecesBeside(asked, planner.leaving);
  const old = await litter.examine(pieces, Date.now() - olderThanMs);
  const newer = pieces.length - old.length;
  if (newer > 0)
    planner.notes.push(
      `${newer} of ${pieces.length} paths ${newer === 1 ? 'stays' : 'stay'}, having changed since then.`,
    );
  return old;
}

/** Refuses a target that cannot be moved, or about which there are doubts, and says whether it did. */
function refuses(planner: Planner, target: Target, doubts: string[]): boolean {
  const blockers = [...target.blockers];
  if (planner.arriving.hasAtOrBelow(target.hostPath.toLowerCase()))
    blockers.push({ reason: 'this same plan rescues something into it', wayForward: 'clean it afterwards' });
  if (blockers.length === 0 && doubts.length > 0)
    blockers.push({ reason: doubts.join(', and '), wayForward: 'name it to clean it anyway' });
  if (blockers.length > 0) planner.refuse(target, blockers);
  return blockers.length > 0;
}

function whyNotSpare({ onlyCopies: { files }, risks, doubts }: Proof): string {
  return [
    ...(files > 0 ? [files === 1 ? '1 file exists nowhere else' : `${files} files exist nowhere else`] : []),
    ...(risksIn(risks).length > 0 ? [`it holds work (${risksIn(risks).join(', ')})`] : []),
    ...doubts.slice(0, 1),
  ].join(', and ');
}

function workDoubts({ repositories }: Target): string[] {
  const risks = risksIn(totalRisks(repositories.map(({ riskCounts }) => riskCounts)));
  const reviewed = repositories.find((repository) => actionFor([repository]) === 'review');
  const what = reviewed?.state === 'repository' ? 'a full repository' : 'a locked worktree';
  return [
    ...(reviewed ? [`it holds ${what}, which needs review`] : []),
    ...(risks.length > 0 ? [`it holds work that exists nowhere else (${risks.join(', ')})`] : []),
  ];
}

function placeDoubts({ machine }: Planner, { hostPath, confidence }: Target, volumes: Volume[]): string[] {
  const drive = machine.drives.find(({ hostRoot }) => hostPathHolds(hostRoot, hostPath));
  const kind = drive && detailsOf(drive, volumes).kind;
  return [
    ...(confidence === 'low' ? ['it may not be litter (low confidence)'] : []),
    // On such a drive, `d` may well be another machine's folder.
    ...(kind === 'removable' || kind === 'remote' ? [`it is on a ${kind} drive`] : []),
  ];
}

function planItem(planner: Planner, target: ProvenPart): PlannedItem {
  const { machine } = planner;
  const { path, hostPath, files, bytes, repositories, proof } = target;
  const parked = entriesToPark(planner, target);
  const hasTree = exists(machine.files, hostPath);
  return {
    action: 'clean',
    path,
    group: planner.groupOf(target),
    files,
    bytes,
    risks: totalRisks(repositories.map(({ riskCounts }) => riskCounts)),
    onlyCopies: proof.onlyCopies,
    notes: [...ownerNotes(target), ...deadLockNotes(repositories), ...proof.doubts.map((doubt) => `${doubt}.`)],
    store: planner.storeFor(hostPath),
    steps: [
      ...deregistering(parked, hasTree ? quarantineSteps(planner, target, parked) : []),
      ...(hasTree ? planner.vacate(hostPath, target.emptiesUpTo) : []),
    ],
  };
}

function ownerNotes({ path, source, owned = [] }: ExaminedPart): string[] {
  const owner = source && ownerOf(source);
  const kept = owner ? [{ path, owner }] : owned.map((child) => ({ ...child, path: pathBelow(path, child.name) }));
  return kept.map((each) => `${each.owner} keeps ${each.path} there on purpose, and may still need it.`);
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
    ...(target.isThrowaway ? { throwaway: true } : {}),
    ...(clones.length > 0 ? { clones } : {}),
  });
}
