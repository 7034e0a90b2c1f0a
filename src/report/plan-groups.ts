// Long lists in a plan are shown as groups.
import { groupBy, type Some } from '../collections/maps.ts';
import { type OnlyCopies, totalOnlyCopies } from '../scan/second-copies/prove.ts';
import { firstNames } from './abridge.ts';

const MAX_UNGROUPED = 3;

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
