// The part of a scan that only reads files. It starts no process, so the session hook can use it.
import { identityOf } from '../host/file-system.ts';
import { foldersHolding } from '../host/locate.ts';
import { type Checkout, readCheckouts } from '../worktree/checkout.ts';
import type { Candidate, Search, Skipped, Unreadable } from './finding.ts';
import { ignorePolicy } from '../config/ignore.ts';
import type { Machine } from './machine.ts';
import { whyUnreadable } from './search-roots.ts';
import { type Tree, type WalkOptions, walkTree } from './walk.ts';

/** A candidate that has been walked. Its checkouts are as their files describe them; git has not confirmed them. */
export interface Surveyed {
  candidate: Candidate;
  tree: Tree;
  checkouts: Checkout[];
  holdsCwd: boolean;
}

export interface Survey {
  litter: Surveyed[];
  skipped: Skipped[];
  unreadable: Unreadable[];
}

export type KeepGoing = WalkOptions['keepGoing'];

export function survey(machine: Machine, search: Search, keepGoing?: KeepGoing): Survey {
  const result: Survey = { litter: [], skipped: [...search.skipped], unreadable: [...search.unreadable] };
  const surveyor = createSurveyor(machine, keepGoing);
  for (const candidate of search.candidates) {
    const { path } = candidate;
    try {
      if (candidate.confidence === 'low' && surveyor.holdsCwd(candidate)) {
        result.skipped.push({ path, reason: 'holds-cwd' });
        continue;
      }
      const surveyed = surveyor.walk(candidate);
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
  walk(candidate: Candidate): Surveyed;
}

export function createSurveyor(machine: Machine, keepGoing?: KeepGoing): Surveyor {
  const { files, cwd } = machine;
  const ignored = ignorePolicy(machine);
  let holding: Set<string | undefined> | undefined;

  function holdsCwd({ hostPath }: Candidate): boolean {
    holding ??= foldersHolding(files, cwd);
    return holding.has(identityOf(files, hostPath));
  }

  function walk(candidate: Candidate): Surveyed {
    const tree = walkTree(files, candidate, { ignored, keepGoing });
    return { candidate, tree, checkouts: readCheckouts(machine, tree.gitFolders), holdsCwd: holdsCwd(candidate) };
  }
  return { holdsCwd, walk };
}
