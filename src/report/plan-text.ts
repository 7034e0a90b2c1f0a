// The plan of a clean or a rescue, and its result.
import { printable } from '../paths/printable.ts';
import {
  type Comparison,
  type Group,
  type Outcome,
  type Plan,
  type PlannedItem,
  type Refusal,
} from '../remediate/plan.ts';
import { totalSize } from '../remediate/store/runs.ts';
import { KINDS } from '../scan/kinds/index.ts';
import { type OnlyCopies, totalOnlyCopies } from '../scan/second-copies/prove.ts';
import { risksIn, totalRisks } from '../worktree/risks.ts';
import { counted, formatTable } from './format.ts';
import { describeOnlyCopies } from './only-copies-text.ts';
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
    ...refusalGroups.flatMap((group) => refusalLines(group, view)),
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

function refusalKey({ group, reason, leftIn, comparisons, onlyCopies }: Refusal): string | undefined {
  if (comparisons?.[0]?.difference && !comparisons[0].warnings) return JSON.stringify([leftIn, wayForwardIn(reason)]);
  return group && JSON.stringify([group, onlyCopies?.files ? 'only copies' : reason]);
}

function wayForwardIn(reason: string | null): string {
  return reason?.replace(/^.*; /s, '') ?? '';
}

function describeGroup(count: number, { folder, kind }: Group): string {
  return `${counted(count, 'path')} in ${folder} (${KINDS[kind].label})`;
}

function onlyCopiesIn(members: readonly Pick<Refusal, 'onlyCopies'>[]): OnlyCopies {
  return totalOnlyCopies(members.flatMap(({ onlyCopies }) => onlyCopies ?? []));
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
    ...comparisonLines(moving, view),
    ...(moving.some(({ settled }) => settled) ? ['Of two files that differ, the other goes to the quarantine.'] : []),
    ...warnings.map((warning) => `Warning: ${describeWarning(warning)}.`),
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
  const comparisons = refusals.flatMap((refusal) => refusal.comparisons ?? []);
  const twins = comparisons.filter(({ difference }) => difference);
  const onlyCopies = describeOnlyCopies(onlyCopiesIn(refusals));
  const details = [
    ...comparisonLines(twins, view),
    ...comparisons.flatMap(({ warnings = [] }) => warnings.map((warning) => `${describeWarning(warning)}.`)),
    ...(onlyCopies && !isOnlyCopyItself(refusals) ? [`${onlyCopies}.`] : []),
  ];
  return [...outcomeLines([asOne(refusals)], '', view.style), ...details.map((line) => `  ${printable(line)}`)];
}

function isOnlyCopyItself([{ path, onlyCopies }, second]: Some<Refusal>): boolean {
  return !second && onlyCopies?.paths[0] === path;
}

function asOne(refusals: Some<Refusal>): Outcome {
  const [first] = refusals;
  const { group, leftIn, reason, onlyCopies } = first;
  const wayForward = wayForwardIn(reason);
  if (!group && refusals.length > 1) {
    const why = `each differs from the file at its intended path; ${wayForward}, and --diff shows the differences`;
    return { ...first, path: `${counted(refusals.length, 'file')} in ${leftIn}`, reason: why };
  }
  const lack = isOnlyCopyItself(refusals) ? 'it exists nowhere else' : 'not everything has a second copy';
  return {
    ...first,
    path: group && refusals.length > 1 ? `${firstFew(refusals, group.folder)} in ${group.folder}` : first.path,
    reason: onlyCopies?.files ? `${lack}; ${wayForward}` : reason,
  };
}
