import type { Git, GitCall } from '../host/git.ts';

/** Each commit's parents, with children before their parents. */
export type CommitGraph = ReadonlyMap<string, readonly string[]>;

/** The commits that `revisions` select, for as long as `wantsMore` says. */
export async function readGraph(
  git: Git,
  call: GitCall,
  revisions: readonly string[],
  wantsMore: (id: string, count: number) => boolean = () => true,
): Promise<CommitGraph> {
  const graph = new Map<string, string[]>();
  await git(['rev-list', '--parents', '--date-order', '--stdin'], {
    ...call,
    input: `${[...new Set(revisions)].join('\n')}\n`,
    onLine(line) {
      const [id = '', ...parents] = line.split(' ');
      return wantsMore(id, graph.set(id, parents).size);
    },
  });
  return graph;
}

/** Those of the graph's commits that the tips lead to, themselves included. */
export function ancestorsIn(graph: CommitGraph, tips: readonly string[]): Set<string> {
  const found = new Set(tips.filter((id) => graph.has(id)));
  for (const id of found) {
    for (const parent of graph.get(id) ?? []) if (graph.has(parent)) found.add(parent);
  }
  return found;
}
