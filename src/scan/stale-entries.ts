// Entries that a repository still lists, although no gitfile is at their path.
import { causeOf } from '../host/errors.ts';
import { identityOf } from '../host/file-system.ts';
import { ancestry, childOf, hostSegmentsBelow, placeOf } from '../paths/drive-map.ts';
import type { FoundCheckout } from '../worktree/classify.ts';
import { type StaleEntry, staleCheckout, staleEntriesOf } from '../worktree/registrations.ts';
import type { Candidate, Unreadable } from './finding.ts';
import type { Machine } from './machine.ts';
import type { Surveyed } from './survey.ts';
import { creationTime } from './walk.ts';

export function readStaleEntries(
  machine: Machine,
  parents: Iterable<string>,
  litter: readonly Surveyed[],
): { entries: StaleEntry[]; unreadable: Unreadable[] } {
  // The entry of a tree that was moved without git is that tree's, and not stale.
  const ofMovedTrees = new Set(
    litter.flatMap(({ checkouts }) => checkouts.flatMap(({ state, gitDir }) => (state === 'moved' ? gitDir : []))),
  );
  const unreadable: Unreadable[] = [];
  const entries = [...parents].flatMap((commonDir) => {
    try {
      return staleEntriesOf(machine, commonDir).filter(({ adminDir }) => !ofMovedTrees.has(adminDir));
    } catch (error) {
      const reason = `its worktree entries could not be read: ${causeOf(error)}`;
      unreadable.push({ path: placeOf(machine.drives, commonDir).path, reason });
      return [];
    }
  });
  return { entries, unreadable };
}

/** Each entry that names a path in one of the trees, by whatever route, as a checkout of that tree. */
export function staleCheckoutsIn(
  { files }: Machine,
  entries: readonly StaleEntry[],
  trees: readonly Candidate[],
): FoundCheckout[] {
  if (entries.length === 0) return [];
  const byIdentity = new Map(trees.map((tree) => [identityOf(files, tree.hostPath), tree]));
  byIdentity.delete(undefined);
  const holderAt = (hostPath: string): Candidate | undefined => byIdentity.get(identityOf(files, hostPath));

  return entries.flatMap(
    (entry) =>
      entry.hostPaths
        .map((hostPath) =>
          ancestry(hostPath).flatMap((above) => {
            const foundIn = holderAt(above);
            if (!foundIn) return [];
            const place = childOf(foundIn, ...(hostSegmentsBelow(above, hostPath) ?? []));
            return { ...staleCheckout(files, entry, place), foundIn };
          }),
        )
        .find((found) => found.length > 0) ?? [],
  );
}

/** What stands for a walk of a tree that is gone. Its times are those of its entry. */
export function surveyGone({ files }: Machine, entry: StaleEntry, candidate: Candidate): Surveyed {
  const stats = files.statSync(entry.adminDir);
  const tree = {
    files: 0,
    bytes: 0,
    copyBytes: 0,
    links: 0,
    firstFiles: [],
    createdMs: creationTime(stats),
    lastCreatedMs: 0,
    modifiedMs: stats.mtimeMs,
    gitFolders: [],
    unreadable: [],
    ignored: [],
    changed: false,
    stopped: false,
  };
  return { candidate, tree, children: [], checkouts: [staleCheckout(files, entry, candidate)], holdsCwd: false };
}
