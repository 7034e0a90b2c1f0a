export type Some<Member> = [Member, ...Member[]];

/** Node 20 has no `Map.groupBy`. The groups come in the order in which each first appears. */
export function groupBy<Key, Member>(
  members: Iterable<Member>,
  keyOf: (member: Member) => Key,
): Map<Key, Some<Member>> {
  const groups = new Map<Key, Some<Member>>();
  for (const member of members) addTo(groups, keyOf(member), member);
  return groups;
}

export function addTo<Key, Member>(groups: Map<Key, Member[]>, key: Key, member: Member): void {
  if (!groups.get(key)?.push(member)) groups.set(key, [member]);
}

/** Computes the result for each key once. */
export function remembering<Result>(compute: (key: string) => Result): (key: string) => Result {
  const results = new Map<string, Result>();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as Result;
  };
}
