// The plan of a purge, its questions and its result.
import { counted, firstNames } from '../collections/wording.ts';
import { printable } from '../paths/printable.ts';
import type { Outcome } from '../remediate/plan.ts';
import {
  type Deletion,
  discardsWork,
  type PurgedItem,
  type PurgePlan,
  type PurgeRefusal,
} from '../remediate/purge/plan.ts';
import { totalSize } from '../remediate/store/runs.ts';
import { totalOnlyCopies } from '../scan/second-copies/prove.ts';
import { inWords } from '../selection/verdict.ts';
import { describeRisks } from '../worktree/risk-text.ts';
import { describeSize, formatBytes } from './format.ts';
import { describeOnlyCopies } from './only-copies-text.ts';
import { type Block, blockLines, isLong, type PlanView, ROOM } from './plan-groups.ts';
import { firstAndCount, itemLines, outcomeLines, outcomeSummary, workOf } from './step-text.ts';

function deletionsOf({ runs }: PurgePlan): Deletion[] {
  return runs.flatMap(({ deletions }) => deletions);
}

function holdsWork(plan: PurgePlan): boolean {
  return deletionsOf(plan).some(discardsWork);
}

function describeLoss(plan: PurgePlan): string {
  return describeOnlyCopies({ ...totalOnlyCopies(deletionsOf(plan).map(({ onlyCopies }) => onlyCopies)), paths: [] });
}

/** What goes. */
export function purgeLines(plan: PurgePlan, view: PlanView): string[] {
  const blocks = plan.runs.flatMap(({ run: { runId }, deletions }) =>
    deletions.flatMap(({ folder, items, unlisted }): Block[] => {
      const strays = `Delete ${firstNames(unlisted, 3)} from ${folder.path}, though its journal does not list them`;
      return [
        ...items.map((item) => {
          const details = lossLines(item);
          const lines = itemLines(`${describeDeletion(item)} from run ${runId}`, details, [], view.style);
          return { lines, members: 1, isPlain: details.length === 0 };
        }),
        ...(unlisted.length > 0 ? [{ lines: itemLines(strays, [], [], view.style), members: 1 }] : []),
      ];
    }),
  );
  if (plan.runs.length === 0) return [];
  const loss = holdsWork(plan) ? describeLoss(plan) : 'All of that has a second copy, or needs none';
  const total = [`In all, ${describeSize(totalSize(deletionsOf(plan)))} will be deleted for good`, loss];
  return [
    ...blockLines(blocks, isLong(blocks.length, view) ? ROOM.done : Infinity),
    `${total.filter(Boolean).join('. ')}.`,
  ];
}

function describeDeletion(purged: PurgedItem): string {
  const { item, paths } = purged;
  const subject = firstAndCount(paths);
  const isRescue = item.steps.some((step) => 'from' in step);
  if (item.steps.some(({ type }) => type === 'quarantine'))
    return `Delete ${isRescue ? 'what the rescue left of ' : ''}${subject} (${describeSize(purged)})`;
  return `Delete the means to undo the ${isRescue ? 'rescue' : 'deregistration'} of ${subject}`;
}

/** The verdict's reasons, with the files and the work spelled out. */
function lossLines({ reasons, proof: { onlyCopies, risks } }: Pick<PurgedItem, 'reasons' | 'proof'>): string[] {
  const work = reasons.some(({ name }) => name === 'git-work') && describeRisks(workOf({ risks, onlyCopies }));
  const others = inWords(reasons.filter(({ name }) => name !== 'only-copy' && name !== 'git-work'));
  return [describeOnlyCopies(onlyCopies), work && `It holds ${work}`, others && `Warning: ${others}`].flatMap(
    (sentence) => (sentence ? `${sentence}.` : []),
  );
}

/** What stays. With `willAsk`, what only lacks a second copy is left for the next question. */
export function keptLines({ refusals }: PurgePlan, willAsk: boolean, view: PlanView): string[] {
  const kept = refusals.filter(({ keptBecause }) => keptBecause);
  const listed = willAsk ? refusals.filter(({ keptBecause }) => !keptBecause) : refusals;
  const blocks = listed.map((refusal) => ({ lines: refusalLines(refusal, view), members: 1 }));
  const wayBack = kept.some(({ isBegun }) => isBegun)
    ? 'What an earlier purge began to delete can only be copied out by hand'
    : 'drive-litter undo PATH brings it back';
  const wayForward = willAsk
    ? `You will be asked separately about ${counted(kept.length, 'item')} that may be needed.`
    : `That stays in the quarantine. ${wayBack}, and --discard-work deletes it for good.`;
  return [
    ...blockLines(blocks, isLong(blocks.length, view) ? ROOM.left : Infinity),
    ...(kept.length > 0 ? [wayForward] : []),
  ];
}

function refusalLines(refusal: PurgeRefusal, { style }: PlanView): string[] {
  const { path, runId, keptBecause, reason, proof } = refusal;
  const subject = refusal.paths?.length ? firstAndCount(refusal.paths) : path;
  const place = runId && !path.endsWith(runId) ? `${subject} in run ${runId}` : subject;
  const lines = outcomeLines([{ path: place, outcome: 'refused', reason: keptBecause ?? reason }], '', style);
  const { files = 0, bytes = 0, paths = [] } = (keptBecause && proof?.onlyCopies) || {};
  if (files === 0 || paths[0] === subject) return lines;
  return [...lines, printable(`  ${paths.join(', ')}${files > paths.length ? ', …' : ''} (${formatBytes(bytes)})`)];
}

export function purgeQuestion(plan: PurgePlan): string {
  const loss = holdsWork(plan) && (describeLoss(plan) || 'Work that no branch or file keeps may be lost');
  return `${loss ? `${loss}. ` : ''}Delete ${describeSize(totalSize(deletionsOf(plan)))} for good?`;
}

function doneIn(plan: PurgePlan, outcomes: readonly Outcome[]): Deletion[] {
  const done = new Set(outcomes.flatMap(({ path, outcome }) => (outcome === 'done' ? path : [])));
  return deletionsOf(plan).filter(({ folder }) => done.has(folder.path));
}

/** The space given back by the folders whose purge got to its end. */
export function freedBytes(plan: PurgePlan, outcomes: readonly Outcome[]): number {
  return totalSize(doneIn(plan, outcomes)).bytes;
}

export function purgeResultLines(plan: PurgePlan, outcomes: readonly Outcome[], view: PlanView): string[] {
  const done = doneIn(plan, outcomes);
  const items = counted(done.flatMap((deletion) => deletion.items).length, 'item');
  return [
    ...outcomeSummary(
      outcomes.filter(({ reason }) => reason),
      'Purged',
      view,
    ),
    ...(done.length > 0
      ? [`${view.style.green('Purged')} ${items}. Freed ${formatBytes(totalSize(done).bytes)}.`]
      : []),
  ];
}
