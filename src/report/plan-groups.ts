// Long lists in a plan are shown as groups.
import { type OnlyCopies, totalOnlyCopies } from '../scan/second-copies/prove.ts';
import { counted } from './format.ts';

const MAX_UNGROUPED = 3;

export type Some<Member> = [Member, ...Member[]];

/** Members that share a key come as one list if there are more than a few. Any other comes in a list of its own. */
export function grouped<Member>(
  members: readonly Member[],
  { verbose }: { verbose: boolean },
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

export function firstFew(members: readonly { path: string }[], folder: string): string {
  const names = members.slice(0, MAX_UNGROUPED).map(({ path }) => path.slice(folder.length).replace(/^[/\\]/, ''));
  return `${names.join(', ')} and ${counted(members.length - names.length, 'more', 'more')}`;
}

export function onlyCopiesIn(members: readonly { onlyCopies?: OnlyCopies | undefined }[]): OnlyCopies {
  return totalOnlyCopies(members.flatMap(({ onlyCopies }) => onlyCopies ?? []));
}
