// Long lists in a plan are shown as groups.
import { groupBy, type Some } from '../collections/maps.ts';
import { andMore, firstNames, formatCount } from '../collections/wording.ts';
import { type OnlyCopies, totalOnlyCopies } from '../scan/second-copies/prove.ts';
import type { Style } from './terminal.ts';

export interface PlanView {
  style: Style;
  /** Lists every path and every step. */
  verbose: boolean;
}

const MAX_UNGROUPED = 3;

/** A plan of up to this many items has a line for each. */
const MAX_LISTED = 100;

/** The lines that a longer plan has for what it does and for what it leaves, so that all of it fits one screen. */
export const ROOM = { done: 9, left: 6 };

export function isLong(members: number, { verbose }: PlanView): boolean {
  return !verbose && members > MAX_LISTED;
}

/** The lines for one item, or for a group of them. */
export interface Block {
  lines: string[];
  members: number;
  /** It warns of nothing, so it is the first to be left out. */
  isPlain?: boolean;
}

/** As many blocks as there is room for, but at least one, and a line that counts the others. */
export function blockLines(blocks: readonly Block[], room: number): string[] {
  const all = blocks.flatMap(({ lines }) => lines);
  if (all.length <= room + 1) return all;
  const [shown, hidden]: [string[], Block[]] = [[], []];
  for (const block of blocks.toSorted((left, right) => Number(left.isPlain ?? 0) - Number(right.isPlain ?? 0))) {
    if (shown.length === 0 || (hidden.length === 0 && shown.length + block.lines.length <= room))
      shown.push(...block.lines);
    else hidden.push(block);
  }
  if (hidden.length === 0) return shown;
  const count = (some: Block[]): number => some.reduce((sum, { members }) => sum + members, 0);
  const warned = count(hidden.filter(({ isPlain }) => isPlain === false));
  const remark = warned > 0 ? `, ${formatCount(warned)} of them with a remark` : '';
  return [...shown, `… ${andMore(count(hidden))}${remark}; --verbose lists them all.`];
}

/** Members that share a key come as one list if there are more than a few. Any other comes in a list of its own. */
export function grouped<Member>(
  members: readonly Member[],
  { verbose }: { verbose: boolean },
  keyOf: (member: Member) => string | undefined,
): Some<Member>[] {
  const groups = groupBy(members, (member) => (verbose ? undefined : keyOf(member)) ?? member);
  return [...groups.values()].flatMap((group) =>
    group.length > MAX_UNGROUPED ? [group] : group.map((member): Some<Member> => [member]),
  );
}

export function firstFew(members: readonly { path: string }[], folder: string): string {
  const names = members.map(({ path }) => path.slice(folder.length).replace(/^[/\\]/, ''));
  return firstNames(names, MAX_UNGROUPED);
}

export function onlyCopiesIn(members: readonly { onlyCopies?: OnlyCopies | undefined }[]): OnlyCopies {
  return totalOnlyCopies(members.flatMap(({ onlyCopies }) => onlyCopies ?? []));
}
