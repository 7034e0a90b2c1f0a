// The part of a scan that only reads files. It starts no process, so the session hook can use it.
import { identityOf } from '../host/file-system.ts';
import { foldersHolding } from '../host/locate.ts';
import { type Checkout, readCheckouts } from '../worktree/checkout.ts';
import type { Candidate, OwnedChild, Search, Skipped, Unreadable } from './finding.ts';
import { ignorePolicy } from '../config/ignore.ts';
import type { Machine } from './machine.ts';
import { whyUnreadable } from './search-roots.ts';
import { KINDS } from './kinds/index.ts';
import { type ChildTotals, type Tree, type WalkOptions, walkTree } from './walk.ts';

/** A candidate that has been walked. Its checkouts are as their files describe them; git has not confirmed them. */
export interface Surveyed {
  candidate: Candidate;
  tree: Tree;
  /** Empty unless they were asked for. */
  children: ChildTotals[];
  checkouts: Checkout[];
  holdsCwd: boolean;
}

export interface Survey {
  litter: Surveyed[];
  skipped: Skipped[];
  unreadable: Unreadable[];
}

export type KeepGoing = WalkOptions['keepGoing'];

/** Walks each candidate, and lists the children of those whose host paths are in `listed`. */
export function survey(machine: Machine, search: Search, keepGoing?: KeepGoing, listed?: ReadonlySet<string>): Survey {
  const result: Survey = { litter: [], skipped: [...search.skipped], unreadable: [...search.unreadable] };
  const surveyor = createSurveyor(machine, keepGoing);
  for (const candidate of search.candidates) {
    const { path } = candidate;
    try {
      if (candidate.confidence === 'low' && surveyor.holdsCwd(candidate)) {
        result.skipped.push({ path, reason: 'holds-cwd' });
        continue;
      }
      const surveyed = surveyor.walk(candidate, listed?.has(candidate.hostPath));
      const { files, links, ignored, unreadable, stopped, gitFolders } = surveyed.tree;
      result.skipped.push(...ignored.map((inner) => ({ path: inner, reason: 'ignored' as const })));
      const holdsNothingElse = files + unreadable.length + gitFolders.length === 0 && !stopped;
      if (holdsNothingElse && links > 0) result.skipped.push({ path, reason: 'link' });
      else if (!holdsNothingElse || ignored.length === 0) result.litter.push(surveyed);
    } catch (error) {
      result.unreadable.push({ path, reason: whyUnreadable(error) });
    }
  }
  return result;
}

export interface Surveyor {
  holdsCwd(candidate: Candidate): boolean;
  walk(candidate: Candidate, listsChildren?: boolean): Surveyed;
}

export function createSurveyor(machine: Machine, keepGoing?: KeepGoing): Surveyor {
  const { files, cwd } = machine;
  const ignored = ignorePolicy(machine);
  let holding: Set<string | undefined> | undefined;

  function holdsCwd({ hostPath }: Candidate): boolean {
    holding ??= foldersHolding(files, cwd);
    return holding.has(identityOf(files, hostPath));
  }

  function walk(candidate: Candidate, listsChildren = false): Surveyed {
    const ownerOf = candidate.isPart ? undefined : KINDS[candidate.kind].ownerOf;
    const owned: OwnedChild[] = [];
    const children: ChildTotals[] = [];
    function onChild(child: ChildTotals): void {
      const owner = ownerOf?.(child.name);
      if (owner) owned.push({ name: child.name, owner });
      if (listsChildren) children.push(child);
    }
    const tree = walkTree(files, candidate, { ignored, keepGoing, ...((ownerOf || listsChildren) && { onChild }) });
    return {
      candidate: owned.length > 0 ? { ...candidate, owned } : candidate,
      tree,
      children,
      checkouts: readCheckouts(machine, tree.gitFolders),
      holdsCwd: holdsCwd(candidate),
    };
  }
  return { holdsCwd, walk };
}
