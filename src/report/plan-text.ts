// The plan of a clean or a rescue, and its result.
import { printable } from '../paths/printable.ts';
import {
  type Comparison,
  type Group,
  type Outcome,
  type Plan,
  type PlannedItem,
  type Refusal,
  totalRisks,
} from '../remediate/plan.ts';
import { risksIn } from '../worktree/risks.ts';
import { counted, formatTable } from './format.ts';
import { describeRisks } from './repository-text.ts';
import { block, describeSize, forwardRows, outcomeLines } from './step-text.ts';
import type { Style } from './terminal.ts';
import { comparisonRow, describeWarning } from './twin-text.ts';

export interface PlanView {
  style: Style;
  /** Lists everything, where a long list would be grouped or cut short. */
  verbose: boolean;
}

const MAX_UNGROUPED = 3;
const MAX_STEPS = 12;
const MAX_ROWS = { missing: 10, identical: 5, different: 40 };

/** What the plan does, and then what it leaves. */
export function planLines({ items, refusals }: Plan, view: PlanView): string[] {
  const groups = grouped(items, view, itemKey);
  const isCutShort =
    !view.verbose && groups.some(([first, second]) => second !== undefined || first.steps.length > MAX_STEPS);
  return [
    ...groups.flatMap((group) => (group.length > 1 ? groupBlock(group, view) : itemBlock(group[0], view))),
    ...(groups.length > 1 ? [`In all, ${describeSize(totalSize(items))} will go to the quarantine.`] : []),
    ...(isCutShort ? ['Add --verbose to see every path and step.'] : []),
    ...grouped(refusals, view, refusalKey).flatMap((group) => refusalLines(group, view)),
  ];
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

type Some<Member> = [Member, ...Member[]];

/** Members that share a key come as one list if there are more than a few. Any other comes in a list of its own. */
function grouped<Member>(
  members: readonly Member[],
  { verbose }: PlanView,
  keyOf: (member: Member) => string | undefined,
): Some<Member>[] {
  const groups = new Map<unknown, Some<Member>>();
  for (const member of members) {
    const key = (verbose ? undefined : keyOf(member)) ?? member;
    if (!groups.get(key)?.push(member)) groups.set(key, [member]);
  }
  return [...groups.values()].flatMap((group) =>
    group.length > MAX_UNGROUPED ? [group] : group.map((member): Some<Member> => [member]),
  );
}

/** An item with something of its own to say is not grouped. */
function itemKey({ action, group, risks, notes, comparisons = [] }: PlannedItem): string | undefined {
  const isPlain = comparisons.every(({ difference, warnings }) => !difference && !warnings);
  return isPlain && notes.length + risksIn(risks).length === 0 ? JSON.stringify([action, group]) : undefined;
}

function refusalKey({ group, reason, leftIn, comparisons }: Refusal): string | undefined {
  return comparisons?.[0]?.difference && !comparisons[0].warnings
    ? JSON.stringify([leftIn, reason?.replace(/^.*; /s, '')])
    : group && JSON.stringify([group, reason]);
}

function describeGroup(count: number, { folder, kind }: Group): string {
  return `${counted(count, `${kind} path`)} in ${folder}`;
}

function totalSize(items: readonly PlannedItem[]): { files: number; bytes: number } {
  return {
    files: items.reduce((sum, { files }) => sum + files, 0),
    bytes: items.reduce((sum, { bytes }) => sum + bytes, 0),
  };
}

function itemBlock(item: PlannedItem, view: PlanView): string[] {
  const { path, steps, store, comparisons = [], notes } = item;
  const moving = comparisons.filter(({ status, settled, warnings }) =>
    status === 'different' ? settled : !warnings?.[0]?.heldBack,
  );
  const details = [
    ...comparisonLines(moving, view),
    ...moving.flatMap(({ warnings = [] }) => warnings.map((warning) => `Warning: ${describeWarning(warning)}.`)),
    ...notes,
    ...workLines([item]),
  ];
  const rows = forwardRows(steps, store);
  const heading = item.action === 'rescue' ? path : `${path}  (${describeSize(item)})`;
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
  const work = describeRisks(totalRisks(items.map(({ risks }) => risks)));
  return work ? [`The quarantine will keep ${work}.`] : [];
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

function firstFew(members: readonly { path: string }[], folder: string): string {
  const names = members.slice(0, MAX_UNGROUPED).map(({ path }) => path.slice(folder.length).replace(/^[/\\]/, ''));
  return `${names.join(', ')} and ${counted(members.length - names.length, 'more', 'more')}`;
}

function comparisonLines(comparisons: readonly Comparison[], { verbose }: PlanView): string[] {
  const rows = Object.entries(MAX_ROWS).flatMap(([wanted, most]) => {
    const matching = comparisons.filter(({ status }) => status === wanted);
    // What needs no thought comes last, and is the first to be cut.
    matching.sort(
      (one, other) => Number(one.difference?.lineEndingsOnly) - Number(other.difference?.lineEndingsOnly) || 0,
    );
    const listed = verbose ? matching : matching.slice(0, most);
    const rest = matching.length - listed.length;
    const others = [wanted, `at ${counted(rest, 'more path')}, which --verbose lists`];
    return [...listed.map(comparisonRow), ...(rest > 0 ? [others] : [])];
  });
  return formatTable(rows);
}

function refusalLines(refusals: Some<Refusal>, view: PlanView): string[] {
  const [first] = refusals;
  const { group, leftIn, reason } = first;
  const left = (outcome: Partial<Outcome>): string[] => outcomeLines([{ ...first, ...outcome }], '', view.style);
  const comparisons = refusals.flatMap((refusal) => refusal.comparisons ?? []);
  const indented = (lines: string[]): string[] => lines.map((line) => `  ${printable(line)}`);
  const twins = indented(
    comparisonLines(
      comparisons.filter(({ difference }) => difference),
      view,
    ),
  );
  if (refusals.length === 1) {
    const warnings = comparisons[0]?.warnings ?? [];
    return [...left({}), ...twins, ...indented(warnings.map((warning) => `${describeWarning(warning)}.`))];
  }
  if (group) return left({ path: `${describeGroup(refusals.length, group)} (${firstFew(refusals, group.folder)})` });
  const why = `each differs from the file at its intended path; ${reason?.replace(/^.*; /s, '')}, and --diff shows how they differ`;
  return [...left({ path: `${counted(refusals.length, 'file')} in ${leftIn}`, reason: why }), ...twins];
}

export { describeSize, outcomeLines };
export { purgeLines, undoLines } from './old-plan-text.ts';
