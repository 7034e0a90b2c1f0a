// What makes an item need --discard-work. A journal holds the risks that its plan saw, but they can grow: an agent
// still at work, a branch that is deleted afterwards, a commit made inside the quarantine.
import { join } from 'node:path';
import { exists, namesIn } from '../../host/file-system.ts';
import { hostPathHolds } from '../../paths/drive-map.ts';
import { mayGo } from '../../selection/verdict.ts';
import { borrowersOf } from '../../worktree/alternates.ts';
import { parentFolder } from '../../worktree/checkout.ts';
import { type RiskCounts, risksIn, totalRisks } from '../../worktree/risks.ts';
import { shown } from '../safe-files.ts';
import type { StepOf } from '../step.ts';
import { PARKING_FOLDER, pathsOf, vanishedParent } from '../steps/entry.ts';
import type { StepContext } from '../steps/handler.ts';
import { endsOf } from '../steps/move.ts';
import type { ProvenHolding, StoredItem } from './contents.ts';
import { whyOriginalIsNeeded } from './rescued-copy.ts';

/** `repositories` are the common dirs that may borrow objects from a clone in it. */
export async function workIn(
  { item, context }: StoredItem,
  holdings: readonly ProvenHolding[],
  repositories: ReadonlySet<string>,
): Promise<string | undefined> {
  const withCheckouts = holdings.filter(hasCheckouts);
  const [doubt] = withCheckouts.flatMap(({ proof }) => proof.doubts);
  // These two are weighed again below, where what can be rebuilt no longer counts.
  const recorded = risksIn(doubt ? item.risks : { ...item.risks, ignored: 0, untracked: 0 });
  const present = risksIn(totalRisks(holdings.map(risksOf)));
  if (recorded.length > 0 || present.some((risk) => item.risks[risk]))
    return `it holds work that exists nowhere else (${risksIn(totalRisks([item.risks])).join(', ')})`;

  for (const step of item.steps) {
    const reason =
      step.type === 'park'
        ? lostEntry(step, context)
        : step.type === 'quarantine' && dependantOf(step, repositories, context);
    if (reason) return reason;
  }
  for (const holding of holdings) {
    const { step, subject, copy, proof } = holding;
    const reason = copy && (await whyOriginalIsNeeded(holding, copy, context));
    if (reason) return reason;
    if (step.type === 'quarantine' && step.displaced && !mayGo({ ...subject, proof }, 'spare'))
      return `it holds the version of ${subject.path} that a rescue displaced, which exists nowhere else`;
  }
  if (doubt) return `whether it holds work is unknown (${doubt})`;
  return present.length > 0
    ? `${item.path} now holds work that exists nowhere else (${present.join(', ')})`
    : undefined;
}

/** Git takes a file that an undo has brought out of a checkout for a deleted one. */
function risksOf({ step, proof }: ProvenHolding): RiskCounts {
  const hasOnlyGaps = step.type === 'quarantine' && step.restored && proof.onlyCopies.files === 0;
  return hasOnlyGaps ? { ...proof.risks, modified: 0 } : proof.risks;
}

function hasCheckouts({ step, subject }: ProvenHolding): boolean {
  return Boolean(subject.stowed?.length || (step.type === 'quarantine' && step.clones?.length));
}

/** A repository that was deleted and cloned again has neither the entry nor the commits. */
function lostEntry({ entry }: StepOf<'park'>, context: StepContext): string | undefined {
  const { parkedDir } = pathsOf(entry, context);
  const lost =
    vanishedParent(entry, context) ??
    (exists(context.disk, parkedDir) ? undefined : `${shown(context, parkedDir)} is gone`);
  return lost && `${lost}, so the quarantined files may be the only copy`;
}

/** The git dirs of the full repositories that a step put into quarantine. */
export function quarantinedGitDirs(step: StepOf<'quarantine'>, { disk, runFolder }: StepContext): string[] {
  return (step.clones ?? []).map((route) => {
    const folder = join(runFolder, step.slot, ...route);
    return exists(disk, join(folder, '.git')) ? join(folder, '.git') : folder;
  });
}

/** Something elsewhere that needs a clone in this tree. */
function dependantOf(
  step: StepOf<'quarantine'>,
  repositories: ReadonlySet<string>,
  context: StepContext,
): string | undefined {
  if (!step.clones?.length && !step.receipt) return undefined;
  const { origin, current } = endsOf(step, context);
  const subject = `a repository from ${shown(context, origin)}`;
  const [parked] = quarantinedGitDirs(step, context).flatMap((gitDir) =>
    namesIn(context.disk, join(gitDir, PARKING_FOLDER)),
  );
  if (parked) return `${subject} holds a worktree's index and commits for run ${parked.replace(/-\d+$/, '')}`;

  // A borrower in the same tree goes together with its lender.
  const others = [...repositories].filter((commonDir) => !hostPathHolds(current, commonDir));
  const [borrower] = [origin, current].flatMap((tree) => borrowersOf(context.machine, others, tree));
  return borrower && `${shown(context, parentFolder(borrower))} borrows its history from ${subject}`;
}
