// Decides what a clean takes, and says why it leaves the rest.
import { detailsOf, type Volume } from '../../host/drive-details.ts';
import { hostPathHolds } from '../../paths/drive-map.ts';
import { actionFor } from '../../scan/finding.ts';
import type { Part } from '../../scan/parts.ts';
import type { Target } from '../../scan/targets.ts';
import { borrowersOf } from '../../worktree/alternates.ts';
import { parentFolder } from '../../worktree/checkout.ts';
import { risksIn, totalRisks } from '../../worktree/risks.ts';
import { shown } from '../safe-files.ts';
import { cleanItem } from './clean-item.ts';
import type { ExaminedPart, Litter, Selection } from './litter.ts';
import type { Planner } from './planner.ts';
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
  const targets = await targetsOf(planner, litter, choice);
  const mayBeTaken = (target: Target): boolean =>
    target.confidence === 'high' && (choice.safe || workDoubts(target).length === 0);
  const volumes = !isNamed && targets.some(mayBeTaken) ? await listVolumes() : [];
  const doubtsOfPlace = (target: Target): string[] => (isNamed ? [] : placeDoubts(planner, target, volumes));
  const isAdmitted = (target: Target): boolean =>
    !refuses(planner, target, isNamed ? [] : [...doubtsOfPlace(target), ...workDoubts(target)]);

  let taken: ProvenPart[];
  if (choice.safe) {
    // The work in a finding, and whatever blocks it, keep back only the pieces that hold them.
    const cuttable = targets.filter((target) => doubtsOfPlace(target).length === 0 || isAdmitted(target));
    const pieces = await cutAroundOnlyCopies(litter, cuttable);
    taken = pieces.filter((piece) => !refusesUnproven(planner, piece) && isAdmitted(piece));
  } else taken = await withProofs(litter, targets.filter(isAdmitted));

  const going = new Set(taken.map(({ hostPath }) => hostPath));
  const stayingClones = targets
    .filter(({ hostPath }) => !going.has(hostPath))
    .flatMap(({ repositories }) =>
      repositories.flatMap(({ state, gitDir }) => (state === 'repository' && gitDir) || []),
    );
  for (const target of taken.filter((each) => !refusesLender(planner, each, stayingClones))) {
    const item = cleanItem(planner, target);
    if (item.steps.length > 0) planner.items.push(item);
  }
}

async function targetsOf(planner: Planner, litter: Litter, choice: CleanChoice): Promise<ExaminedPart[]> {
  const { paths, olderThanMs } = choice;
  const { parts, examined } = await selectionOf(planner, litter, choice);
  const childrenOrItself = (each: Part): Part[] => {
    const children = each.part.isPart ? [] : litter.childrenOf(each);
    return children.length > 0 ? children : [each];
  };
  const asked = olderThanMs !== undefined && paths.length > 0 ? parts.flatMap(childrenOrItself) : parts;
  const pieces = litter.piecesBeside(asked, planner.leaving);
  const others = examined.filter(({ hostPath }) => !planner.leaving.hasAtOrAbove(hostPath));
  const sinceMs = olderThanMs === undefined ? Number.POSITIVE_INFINITY : Date.now() - olderThanMs;
  const targets = [
    ...(await litter.examine(pieces, sinceMs)),
    ...others.filter(({ modifiedAt }) => Date.parse(modifiedAt) <= sinceMs),
  ];
  const all = pieces.length + others.length;
  if (targets.length < all) planner.notes.push(`Changed too recently to be taken: ${all - targets.length} of ${all}.`);
  return targets;
}

async function selectionOf(planner: Planner, litter: Litter, { action, paths }: CleanChoice): Promise<Selection> {
  if (action === 'clean-worktree') return { parts: [], examined: await litter.worktrees(paths) };
  if (paths.length > 0) return litter.partsAndEntries(paths);
  const { unreadable, ...selection } = await litter.everything();
  for (const { path, reason } of unreadable)
    planner.refusals.set(path, { path, outcome: 'refused', reason: `it could not be read: ${reason}` });
  return selection;
}

/** Refuses a target that cannot be moved, or about which there are doubts, and says whether it did. */
function refuses(planner: Planner, target: Target, doubts: string[]): boolean {
  const blockers = [...target.blockers];
  if (planner.arriving.hasAtOrBelow(target.hostPath.toLowerCase()))
    blockers.push({ reason: 'this same plan rescues something into it', wayForward: 'clean it afterwards' });
  const wayForward = target.owned?.length
    ? 'programs keep some of it there on purpose, so name the other parts'
    : 'name it to clean it anyway';
  if (blockers.length === 0 && doubts.length > 0) blockers.push({ reason: doubts.join(', and '), wayForward });
  if (blockers.length > 0) planner.refuse(target, blockers);
  return blockers.length > 0;
}

function refusesUnproven(planner: Planner, piece: ProvenPart): boolean {
  const { onlyCopies, risks, doubts, spare } = piece.proof;
  if (spare || piece.blockers.length > 0) return false;
  const { files } = onlyCopies;
  const reasons = [
    ...(files > 0 ? [`${files === 1 ? '1 file exists' : `${files} files exist`} nowhere else`] : []),
    ...(risksIn(risks).length > 0 ? [`it holds work (${risksIn(risks).join(', ')})`] : []),
    ...doubts.slice(0, 1),
  ];
  const wayForward = 'name it without --safe to clean it anyway';
  planner.refuse(piece, [{ reason: reasons.join(', and '), wayForward }], onlyCopies);
  return true;
}

/** A borrower that was named too does not block its lender, unless it turns out to stay. */
function refusesLender(planner: Planner, target: Target, stayingClones: string[]): boolean {
  const holdsClone = target.repositories.some(({ state }) => state === 'repository');
  const [borrower] = holdsClone ? borrowersOf(planner.machine, stayingClones, target.hostPath) : [];
  if (!borrower) return false;
  const reason = `${shown(planner.host, parentFolder(borrower))} stays, and borrows git objects from a repository in it`;
  planner.refuse(target, [{ reason, wayForward: 'deal with that one first' }]);
  return true;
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
