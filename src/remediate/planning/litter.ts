// What the choices of a plan name. One look at the litter serves them all.
import { join } from 'node:path';
import { UserError } from '../../host/errors.ts';
import { entryAt, exists } from '../../host/file-system.ts';
import { createListings } from '../../host/listing.ts';
import type { Finding, Unreadable } from '../../scan/finding.ts';
import { childParts, outermost, type Part, resolveParts } from '../../scan/parts.ts';
import { examineGoneEntries, type Scanner, type Scope, type ScopeSurvey, surveyScope } from '../../scan/scan.ts';
import { examineParts, surveyParts, type Target } from '../../scan/targets.ts';
import { pathExpander } from '../../scan/typed-paths.ts';
import { hasInvalidName } from '../../scan/walk.ts';
import { examineWorktrees, findStaleEntry } from '../../scan/worktrees.ts';
import type { PathSet } from './planner.ts';

export interface ExaminedPart extends Target {
  /** Missing for a worktree or an entry that was not reached through a finding. */
  source?: Part | undefined;
  /** The paths in it that the config ignores. */
  ignored: string[];
}

export interface Selection {
  parts: Part[];
  /** What is no part of a finding on disk: stale entries, and worktrees that were named as such. */
  examined: ExaminedPart[];
}

export class Litter {
  #survey: Promise<ScopeSurvey> | undefined;

  constructor(
    readonly scanner: Scanner,
    readonly scope: Scope,
  ) {}

  #surveyed(): Promise<ScopeSurvey> {
    this.#survey ??= surveyScope(this.scanner, this.scope);
    return this.#survey;
  }

  async everything(): Promise<Selection & { unreadable: Unreadable[] }> {
    const whole = await this.#surveyed();
    return {
      parts: whole.litter.map(({ candidate: root }) => ({ typed: root.path, root, part: root, isMatch: false })),
      examined: (await examineGoneEntries(this.scanner, this.scope, whole)).map(standingAlone),
      unreadable: whole.unreadable,
    };
  }

  async parts(typedPaths: readonly string[]): Promise<Part[]> {
    const { project } = this.scope;
    return outermost(resolveParts(this.scanner.machine, await this.#surveyed(), typedPaths, { project }));
  }

  /** As `parts`, but a path may also be that of a stale entry. */
  async partsAndEntries(typedPaths: readonly string[]): Promise<Selection> {
    const { scanner, scope } = this;
    const whole = await this.#surveyed();
    const missing: string[] = [];
    const whenMissing = (typed: string): 'skip' => {
      missing.push(typed);
      return 'skip';
    };
    const parts = resolveParts(scanner.machine, whole, typedPaths, { project: scope.project, whenMissing });
    const examined: ExaminedPart[] = [];
    for (const typed of missing) {
      const entry = await findStaleEntry(scanner, scope, typed, whole.parents);
      // Without an entry, this throws the usual error for a path that does not exist.
      if (entry) examined.push(standingAlone(entry));
      else await this.parts([typed]);
    }
    return { parts: outermost(parts), examined };
  }

  /** Linked worktrees, wherever they are. A `*` matches nothing else. */
  async worktrees(typedPaths: readonly string[]): Promise<ExaminedPart[]> {
    const { machine } = this.scanner;
    const expand = pathExpander(machine, createListings(machine.files), [machine.cwd]);
    const hasGitfile = (folder: string): boolean => entryAt(machine.files, join(folder, '.git'))?.isFile() ?? false;
    const paths = typedPaths.flatMap((typed) => {
      const matches = typed.includes('*') ? expand(typed).hostPaths.filter(hasGitfile) : [typed];
      if (matches.length === 0) throw new UserError(`${typed} matches no linked worktree`);
      return matches;
    });
    return (await examineWorktrees(this.scanner, this.scope, paths)).map(standingAlone);
  }

  /**
   * The entries of a plain folder, by name. A file, a link or a checkout has none. Nor has a folder with a name that is
   * not valid Unicode: that entry cannot be reached, so only the whole folder can report it.
   */
  childrenOf(part: Part): Part[] {
    const { machine } = this.scanner;
    const children = childParts(machine, part).sort((one, other) => (one.part.path < other.part.path ? -1 : 1));
    const garbled = children.map(({ part: child }) => child.hostPath).filter(hasInvalidName);
    const areReachable =
      new Set(garbled).size === garbled.length && garbled.every((path) => exists(machine.files, path));
    return areReachable ? children : [];
  }

  /** The largest pieces of the parts that hold nothing of `taken`. */
  piecesBeside(parts: readonly Part[], taken: PathSet): Part[] {
    return parts.flatMap((each) => {
      if (taken.hasAtOrAbove(each.part.hostPath)) return [];
      return taken.hasBelow(each.part.hostPath) ? this.piecesBeside(this.childrenOf(each), taken) : each;
    });
  }

  /** Git is not asked about a part in which anything has changed since `unchangedSinceMs`, and it is left out. */
  async examine(parts: readonly Part[], unchangedSinceMs = Number.POSITIVE_INFINITY): Promise<ExaminedPart[]> {
    if (parts.length === 0) return [];
    const whole = await this.#surveyed();
    const walked = surveyParts(this.scanner, this.scope, whole, parts).parts;
    const wanted = walked.filter(({ surveyed }) => surveyed.tree.modifiedMs <= unchangedSinceMs);
    const targets = await examineParts(this.scanner, { parts: wanted, whole });
    return targets.map((target, index) => ({
      ...target,
      source: wanted[index],
      ignored: wanted[index]?.surveyed.tree.ignored ?? [],
    }));
  }
}

function standingAlone(finding: Finding): ExaminedPart {
  return { ...finding, emptiesUpTo: finding.hostPath, ignored: [] };
}
