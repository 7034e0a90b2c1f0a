// The plan of a clean or a rescue, and its result.
import type { Some } from '../collections/maps.ts';
import { counted } from '../collections/wording.ts';
import { printable } from '../paths/printable.ts';
import type { Group, Outcome, Plan, PlannedItem } from '../remediate/plan.ts';
import { displayed } from '../remediate/run-host.ts';
import { totalSize } from '../remediate/store/runs.ts';
import { KINDS } from '../scan/kinds/index.ts';
import { describeRisks } from '../worktree/risk-text.ts';
import { totalRisks } from '../worktree/risks.ts';
import { describeSize } from './format.ts';
import { describeOnlyCopies, SEEMS_SPARE } from './only-copies-text.ts';
import { type Block, blockLines, firstFew, grouped, isLong, onlyCopiesIn, type PlanView, ROOM } from './plan-groups.ts';
import { refusalKey, refusalLines } from './refusal-text.ts';
import { branchesIn, forwardRows, itemLines, outcomeSummary, workOf, worktreesIn } from './step-text.ts';
import { comparisonLines, fateLines, warningLines } from './twin-text.ts';

/** What the plan does, and then what it leaves. */
export function planLines({ items, refusals, notes = [] }: Plan, view: PlanView): string[] {
  const isCut = isLong(items.length + refusals.length, view);
  const groups = grouped(items, view, (item) => (isCut || worktreesIn(item.steps) === 0 ? itemKey(item) : undefined));
  const refusalGroups = grouped(refusals, view, refusalKey);
  const blocks = groups.map((group): Block => {
    const lines = group.length > 1 ? groupLines(group, view) : plannedLines(group[0], view);
    return { lines, members: group.length, isPlain: lines.length === 1 };
  });
  const left = refusalGroups.map((group) => ({
    lines: refusalLines(group, view.style, view.verbose),
    members: group.length,
  }));
  const hidesPaths = groups.length < items.length || refusalGroups.length < refusals.length;
  return [
    ...blockLines(blocks, isCut ? ROOM.done : Infinity),
    ...totalLines(items, groups.length),
    ...notes,
    ...blockLines(left, isCut ? ROOM.left : Infinity),
    ...(hidesPaths && !isCut ? ['Add --verbose to see every path and step.'] : []),
  ];
}

export function planQuestion({ items }: Plan): string {
  const warning = describeOnlyCopies({ ...onlyCopiesIn(items), paths: [] });
  return `${warning && `${warning}. Nothing is deleted. `}Carry out this plan?`;
}

/** A tree that something was left in is never called rescued. */
export function resultLines({ items, refusals }: Plan, outcomes: readonly Outcome[], view: PlanView): string[] {
  const { style } = view;
  const rescued = new Set(items.flatMap(({ action, path }) => (action === 'rescue' ? path : [])));
  const leftCounts = new Map<string | undefined, number>();
  for (const { leftIn } of refusals) leftCounts.set(leftIn, (leftCounts.get(leftIn) ?? 0) + 1);
  const isPartial = ({ path, outcome }: Outcome): boolean => outcome === 'done' && leftCounts.has(path);
  const others = outcomes.filter((outcome) => !isPartial(outcome));
  const partial = outcomes.filter(isPartial).map(({ path, reason }) => {
    const rest = `${counted(leftCounts.get(path) ?? 0, 'path is', 'paths are')} still there${reason ? `; ${reason}` : ''}`;
    return { lines: [`${style.yellow('Moved only part of')} ${printable(`${path}: ${rest}.`)}`], members: 1 };
  });
  return [
    ...outcomeSummary(
      others.filter(({ path }) => rescued.has(path)),
      'Rescued',
      view,
    ),
    ...blockLines(partial, isLong(partial.length, view) ? ROOM.left : Infinity),
    ...outcomeSummary(
      others.filter(({ path }) => !rescued.has(path)),
      'Cleaned',
      view,
    ),
  ];
}

/** An item with something of its own to say is not grouped. */
function itemKey(item: PlannedItem): string | undefined {
  const { action, group, notes, comparisons = [] } = item;
  const isPlain = comparisons.every(({ difference, warnings }) => !difference && !warnings);
  return isPlain && notes.length === 0 && !workIn([item]) ? JSON.stringify([action, group]) : undefined;
}

function describeGroup(count: number, { folder, kind }: Group): string {
  return `${counted(count, 'path')} in ${folder} (${KINDS[kind].label})`;
}

function totalLines(items: readonly PlannedItem[], shown: number): string[] {
  const size = totalSize(items);
  const [onlyCopies, work] = [describeOnlyCopies({ ...onlyCopiesIn(items), paths: [] }), workIn(items, false)];
  const isSpare = !onlyCopies && !work && items.every(({ action, notes }) => action === 'clean' && notes.length === 0);
  const total = [`In all, the quarantine will get ${describeSize(size)}${work && `, with ${work}`}`, onlyCopies];
  const hasWorktrees = items.some(({ steps }) => worktreesIn(steps) > 0);
  const sentences = [
    ...(shown > 1 && size.files > 0 ? total.filter(Boolean).map((clause) => `${clause}.`) : []),
    ...(isSpare && size.files > 0 ? [hasWorktrees ? SEEMS_SPARE : 'Every file has a second copy, or needs none.'] : []),
  ];
  return sentences.length > 0 ? [sentences.join(' ')] : [];
}

function plannedLines(item: PlannedItem, view: PlanView): string[] {
  const { steps, store, comparisons = [], notes } = item;
  const moving = comparisons.filter(({ status, settled, warnings }) =>
    status === 'different' ? settled : !warnings?.[0]?.heldBack,
  );
  const warnings = moving.flatMap((comparison) => comparison.warnings ?? []);
  const isOneMove = moving.length === 1 && moving[0]?.status === 'missing' && moving[0].path === item.path;
  const details = [
    ...(isOneMove && !view.verbose ? [] : [...comparisonLines(moving, view.verbose), ...fateLines(moving)]),
    ...warningLines(warnings, view.verbose),
    ...(warnings.length > 0 ? ['With --hold-back, such files stay where they are.'] : []),
    ...notes,
    ...workLines([item]),
  ];
  const line = item.action === 'rescue' ? describeRescue(item) : describeClean([item], item.path);
  return itemLines(line, details, view.verbose ? forwardRows(steps, store) : [], view.style);
}

function groupLines(items: Some<PlannedItem>, { style }: PlanView): string[] {
  const [{ action, group }] = items;
  const subject = describeGroup(items.length, group);
  const line = action === 'rescue' ? `Rescue ${subject}` : describeClean(items, subject);
  return itemLines(`${line}: ${firstFew(items, group.folder)}`, workLines(items), [], style);
}

function describeClean(items: readonly PlannedItem[], subject: string): string {
  const steps = items.flatMap((item) => item.steps);
  const deleting = branchesIn(steps) && `, and delete ${branchesIn(steps)}`;
  if (!steps.some(({ type }) => type === 'quarantine')) return `Deregister ${subject}, whose folder is gone${deleting}`;
  const worktrees = worktreesIn(steps);
  const whither = `to the quarantine (${describeSize(totalSize(items))})${deleting}`;
  if (worktrees === 0) return `Move ${subject} ${whither}`;
  const isOne = worktrees === 1 && steps.some((step) => step.type === 'stow-gitfile' && step.route.length === 1);
  return isOne
    ? `Deregister ${subject} and move it ${whither}`
    : `Deregister ${counted(worktrees, 'worktree')} and move ${subject} ${whither}`;
}

function describeRescue({ path, steps }: PlannedItem): string {
  const whole = steps.filter((step) => 'from' in step).find(({ from }) => displayed(from) === path);
  if (!whole) return `Rescue what is in ${path}`;
  const route = `${path} to ${displayed(whole.to)}`;
  return whole.type === 'copy' ? `Copy ${route}, and move the original to the quarantine` : `Move ${route}`;
}

function workIn(items: readonly PlannedItem[], withNames = true): string {
  return describeRisks(totalRisks(items.map(workOf)), withNames ? items[0]?.riskNames : undefined);
}

function workLines(items: readonly PlannedItem[]): string[] {
  const [work, onlyCopies] = [workIn(items), describeOnlyCopies(onlyCopiesIn(items))];
  return [onlyCopies && `${onlyCopies}.`, work && `The quarantine will keep ${work}.`].filter(Boolean);
}
