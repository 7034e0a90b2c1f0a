// The plans of undo and purge, and their results.
import { printable } from '../paths/printable.ts';
import type { Outcome } from '../remediate/plan.ts';
import type { Deletion, PurgedRun, PurgePlan, PurgeRefusal } from '../remediate/purge/plan.ts';
import { displayed } from '../remediate/run-host.ts';
import { totalSize } from '../remediate/store/runs.ts';
import type { UndoItem, UndoPlan } from '../remediate/undo.ts';
import { type OnlyCopies, totalOnlyCopies } from '../scan/second-copies/prove.ts';
import { totalRisks } from '../worktree/risks.ts';
import { abridgeUnlessVerbose, MOST_LINES } from './abridge.ts';
import { counted, formatBytes } from './format.ts';
import { describeOnlyCopies } from './only-copies-text.ts';
import { grouped } from './plan-groups.ts';
import type { PlanView } from './plan-text.ts';
import { describeRisks } from './repository-text.ts';
import { backwardRows, block, describeSize, outcomeLines } from './step-text.ts';

function abridgeRows(rows: string[][], { verbose }: PlanView, columns: number): string[][] {
  return abridgeUnlessVerbose(
    rows,
    verbose,
    (row) => [row],
    (text) => [...Array<string>(columns - 1).fill(''), text],
  );
}

/** Plain successes are counted once there are many. Whatever has a reason is grouped only with its like. */
export function abridgedOutcomeLines(
  outcomes: readonly Outcome[],
  doneWord: string,
  { style, verbose }: PlanView,
): string[] {
  const view = { verbose: verbose || outcomes.length <= MOST_LINES };
  const groups = grouped(outcomes, view, ({ outcome, reason }) => JSON.stringify([outcome, reason]));
  return outcomeLines(
    groups.map((group) => ({ ...group[0], path: firstAndCount(group.map(({ path }) => path)) })),
    doneWord,
    style,
  );
}

function firstAndCount([first = '', ...others]: readonly string[]): string {
  return others.length > 0 ? `${first} and ${counted(others.length, 'more path')}` : first;
}

export function undoLines({ run, items, refusals }: UndoPlan, view: PlanView): string[] {
  function itemBlock({ item, rest, paths, part, isFinished }: UndoItem): string[] {
    const runId = run?.runId ?? '';
    const details = [
      ...(isFinished ? [] : ['The run was interrupted, so steps that it never took are skipped.']),
      ...(rest ? [`The rest of ${rest.path} stays as it is, and can be undone later.`] : []),
    ];
    const rows = abridgeRows(backwardRows(item.steps, part.folder, runId), view, 3);
    return block(`${firstAndCount(paths)}  (run ${runId})`, details, rows, view.style);
  }
  const blocks =
    view.verbose || items.length <= MOST_LINES
      ? items.flatMap(itemBlock)
      : block(
          `${counted(items.length, 'path')}  (run ${run?.runId}; ${describeSize(totalSize(items.map(({ item }) => item)))})`,
          [],
          abridgeRows(
            items.map(({ paths }) => ['restore', paths.join(', ')]),
            view,
            2,
          ),
          view.style,
        );
  return [...blocks, ...abridgedOutcomeLines(refusals, '', view)];
}

function deletionsOf({ runs }: PurgePlan): Deletion[] {
  return runs.flatMap(({ deletions }) => deletions);
}

function onlyCopiesOf(plan: PurgePlan): OnlyCopies {
  return totalOnlyCopies(deletionsOf(plan).map(({ onlyCopies }) => onlyCopies));
}

export function purgeLines(plan: PurgePlan, view: PlanView): string[] {
  const deletions = deletionsOf(plan);
  const blocks = plan.runs.flatMap((purged) => purged.deletions.map((deletion) => ({ purged, deletion })));
  const loss = describeOnlyCopies(onlyCopiesOf(plan));
  const total = `In all, ${describeSize(totalSize(deletions))} will be deleted.${loss && ` ${loss}.`}`;
  return [
    ...abridgeUnlessVerbose(
      blocks,
      view.verbose,
      ({ purged, deletion }) => deletionBlock(purged, deletion, view),
      (text) => `… ${text}.`,
    ),
    ...(deletions.length > 1 ? [printable(total)] : []),
    ...refusalLines(plan.refusals, view),
  ];
}

function deletionBlock({ run, isWhole }: PurgedRun, deletion: Deletion, view: PlanView): string[] {
  const { folder, indexes, onlyCopies } = deletion;
  const listed = run.parts.find((part) => part.folder.path === folder.path)?.journal.items ?? [];
  const items = indexes.flatMap((index) => listed[index] ?? []);
  const recorded = totalRisks(items.map(({ risks }) => risks));
  // Files that were at risk may have been undone since, or have gained a second copy.
  const work = describeRisks(onlyCopies.files > 0 ? recorded : { ...recorded, untracked: 0, ignored: 0 });
  const rows = items.flatMap((item) => [
    ...(item.steps.some(({ type }) => type === 'quarantine')
      ? [['delete', `what was quarantined from ${item.path} (${describeSize(item)})`]]
      : []),
    ...item.steps.flatMap((step) =>
      step.type === 'park' ? [['drop', `the pins and the parked entry of ${displayed(step.entry.adminDir)}`]] : [],
    ),
  ]);
  const details = [
    `This cannot be undone${work ? `, and it destroys ${work}` : ''}.`,
    ...(deletion.files > 0
      ? [`${describeOnlyCopies(onlyCopies) || 'Every file has a second copy, or needs none'}.`]
      : []),
    ...(deletion.files === 0 && rows.length === 0 ? ['It holds no files, so only the means to undo it is lost.'] : []),
    ...(isWhole ? [] : ['The rest of the run stays, and can still be undone.']),
  ];
  return block(`${folder.path}  (${describeSize(deletion)})`, details, abridgeRows(rows, view, 2), view.style);
}

function refusalLines(refusals: readonly PurgeRefusal[], { style, verbose }: PlanView): string[] {
  function linesOf({ path, runId, onlyCopies, ...outcome }: PurgeRefusal): string[] {
    const loss = onlyCopies && describeOnlyCopies(onlyCopies);
    const lines = outcomeLines([{ ...outcome, path: runId ? `${path} in run ${runId}` : path }], '', style);
    return loss ? [...lines, `  ${printable(loss)}.`] : lines;
  }
  const wayForward = refusals.some(({ runId }) => runId)
    ? ['What is left stays in the quarantine, and undo can bring it back.']
    : [];
  return [...abridgeUnlessVerbose(refusals, verbose, linesOf, (text) => `… ${text}.`), ...wayForward];
}

export function purgeQuestion(plan: PurgePlan): string {
  const loss = describeOnlyCopies(onlyCopiesOf(plan));
  return printable(`${loss && `${loss}. `}Delete ${describeSize(totalSize(deletionsOf(plan)))} for good?`);
}

/** The size of the folders that were purged to the end. */
export function freedBytes(plan: PurgePlan, outcomes: readonly Outcome[]): number {
  const done = new Set(outcomes.flatMap(({ path, outcome }) => (outcome === 'done' ? path : [])));
  return totalSize(deletionsOf(plan).filter(({ folder }) => done.has(folder.path))).bytes;
}

export function purgeResultLines(plan: PurgePlan, outcomes: readonly Outcome[], view: PlanView): string[] {
  const inPart = new Set(
    plan.runs.flatMap(({ isWhole, deletions }) => (isWhole ? [] : deletions.map(({ folder }) => folder.path))),
  );
  const worded = outcomes.map((each) => (inPart.has(each.path) ? { ...each, path: `part of ${each.path}` } : each));
  const isAnyDone = outcomes.some(({ outcome }) => outcome === 'done');
  return [
    ...abridgedOutcomeLines(worded, 'Purged', view),
    ...(isAnyDone ? [`Freed ${formatBytes(freedBytes(plan, outcomes))}.`] : []),
  ];
}
