// The plan of a clean or a rescue, and its result.
import type { Some } from '../collections/maps.ts';
import { printable } from '../paths/printable.ts';
import type { Group, Outcome, Plan, PlannedItem } from '../remediate/plan.ts';
import { totalSize } from '../remediate/store/runs.ts';
import { KINDS } from '../scan/kinds/index.ts';
import { risksIn, totalRisks } from '../worktree/risks.ts';
import { counted } from './format.ts';
import { describeOnlyCopies } from './only-copies-text.ts';
import { firstFew, grouped, onlyCopiesIn } from './plan-groups.ts';
import { refusalKey, refusalLines } from './refusal-text.ts';
import { describeRisks } from './repository-text.ts';
import { block, describeSize, forwardRows, outcomeLines } from './step-text.ts';
import type { Style } from './terminal.ts';
import { comparisonLines, warningLines } from './twin-text.ts';

export interface PlanView {
  style: Style;
  /** Lists everything, where a long list would be grouped or cut short. */
  verbose: boolean;
}

const MAX_STEPS = 12;

/** What the plan does, and then what it leaves. */
export function planLines({ items, refusals, notes = [] }: Plan, view: PlanView): string[] {
  const groups = grouped(items, view, itemKey);
  const refusalGroups = grouped(refusals, view, refusalKey);
  const isCutShort =
    groups.some(([first, second]) => second !== undefined || first.steps.length > MAX_STEPS) ||
    refusalGroups.some(([first, second]) => second !== undefined && first.group !== undefined);
  return [
    ...groups.flatMap((group) => (group.length > 1 ? groupBlock(group, view) : itemBlock(group[0], view))),
    ...(groups.length > 1 ? [totalLine(items)] : []),
    ...notes,
    ...refusalGroups.flatMap((group) => refusalLines(group, view.style, view.verbose)),
    ...(isCutShort && !view.verbose ? ['Add --verbose to see every path and step.'] : []),
  ];
}

export function planQuestion({ items }: Plan): string {
  const { files, bytes } = onlyCopiesIn(items);
  const warning = describeOnlyCopies({ files, bytes, paths: [] });
  return warning ? `${warning}, and will be kept in the quarantine. Carry out this plan?` : 'Carry out this plan?';
}

/** A tree that something was left in is never called rescued. */
export function resultLines({ items, refusals }: Plan, outcomes: readonly Outcome[], view: PlanView): string[] {
  const { style } = view;
  const itemAt = new Map(items.map((item) => [item.path, item]));
  const leftCounts = new Map<string | undefined, number>();
  for (const { leftIn } of refusals) leftCounts.set(leftIn, (leftCounts.get(leftIn) ?? 0) + 1);
  const keyOf = ({ path, outcome, reason }: Outcome): string | undefined => {
    const item = itemAt.get(path);
    return item && outcome === 'done' && !reason && !leftCounts.has(path) ? itemKey(item) : undefined;
  };

  return grouped(outcomes, view, keyOf).flatMap((group) => {
    const [first] = group;
    const item = itemAt.get(first.path);
    const left = leftCounts.get(first.path);
    if (left && first.outcome === 'done') {
      const rest = `${counted(left, 'path is', 'paths are')} still there${first.reason ? `; ${first.reason}` : ''}`;
      return `${style.yellow('Moved only part of')} ${printable(`${first.path}: ${rest}.`)}`;
    }
    const path = item && group.length > 1 ? describeGroup(group.length, item.group) : first.path;
    return outcomeLines([{ ...first, path }], item?.action === 'rescue' ? 'Rescued' : 'Cleaned', style);
  });
}

/** An item with something of its own to say is not grouped. */
function itemKey({ action, group, risks, notes, comparisons = [] }: PlannedItem): string | undefined {
  const isPlain = comparisons.every(({ difference, warnings }) => !difference && !warnings);
  return isPlain && notes.length + risksIn(risks).length === 0 ? JSON.stringify([action, group]) : undefined;
}

function describeGroup(count: number, { folder, kind }: Group): string {
  return `${counted(count, 'path')} in ${folder} (${KINDS[kind].label})`;
}

function totalLine(items: readonly PlannedItem[]): string {
  const onlyCopies = describeOnlyCopies({ ...onlyCopiesIn(items), paths: [] });
  return `In all, the quarantine will get ${describeSize(totalSize(items))}${onlyCopies && `; ${onlyCopies}`}.`;
}

function itemBlock(item: PlannedItem, view: PlanView): string[] {
  const { path, steps, store, comparisons = [], notes } = item;
  const moving = comparisons.filter(({ status, settled, warnings }) =>
    status === 'different' ? settled : !warnings?.[0]?.heldBack,
  );
  const warnings = moving.flatMap((comparison) => comparison.warnings ?? []);
  const details = [
    ...comparisonLines(moving, view.verbose),
    ...(moving.some(({ settled }) => settled) ? ['Of two files that differ, the other goes to the quarantine.'] : []),
    ...warningLines(warnings, view.verbose),
    ...(warnings.length > 0 ? ['With --hold-back, such files stay where they are.'] : []),
    ...notes,
    ...workLines([item]),
  ];
  const rows = forwardRows(steps, store);
  const hasTree = steps.some(({ type }) => type === 'quarantine');
  const contents = hasTree ? describeSize(item) : 'a stale entry, whose folder is gone';
  const heading = item.action === 'rescue' ? path : `${path}  (${contents})`;
  return block(heading, details, view.verbose || rows.length <= MAX_STEPS ? rows : byVerb(rows), view.style);
}

function groupBlock(items: Some<PlannedItem>, { style }: PlanView): string[] {
  const [{ action, group }] = items;
  const heading =
    describeGroup(items.length, group) + (action === 'clean' ? `  (${describeSize(totalSize(items))})` : '');
  const rows = items.flatMap(({ steps, store }) => forwardRows(steps, store));
  return block(heading, [firstFew(items, group.folder), ...workLines(items)], byVerb(rows), style);
}

function workLines(items: readonly PlannedItem[]): string[] {
  const work = describeRisks(totalRisks(items.map(({ risks }) => risks)), items[0]?.riskNames);
  const onlyCopies = describeOnlyCopies(onlyCopiesIn(items));
  const isSpare = items.every(({ action, notes, files }) => action === 'clean' && notes.length === 0 && files > 0);
  const lines = [onlyCopies && `${onlyCopies}.`, work && `The quarantine will keep ${work}.`].filter(Boolean);
  return lines.length === 0 && isSpare ? ['Every file has a second copy, or needs none.'] : lines;
}

/** The first step with each verb, and the number of the others. */
function byVerb(rows: string[][]): string[][] {
  const verbs = new Map<string, { first: string; count: number }>();
  for (const [, verb = '', object = ''] of rows) {
    const { first = object, count = 0 } = verbs.get(verb) ?? {};
    verbs.set(verb, { first, count: count + 1 });
  }
  return [...verbs].map(([verb, { first, count }]) => [
    verb,
    count > 1 ? `${first} (and ${counted(count - 1, 'more', 'more')})` : first,
  ]);
}
