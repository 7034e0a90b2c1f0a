// Every command's way from what the user named to items. One look at the litter serves all that a command asks.
import { join } from 'node:path';
import { UserError } from '../host/errors.ts';
import { entryAt, exists } from '../host/file-system.ts';
import { createListings } from '../host/listing.ts';
import { PathSet } from '../paths/path-set.ts';
import { examine } from '../scan/examine.ts';
import type { Search, Unreadable } from '../scan/finding.ts';
import { childParts, notAFinding, outermost, ownerOf, type Part, resolveParts } from '../scan/parts.ts';
import {
  examineGoneEntries,
  type Scanner,
  type Scope,
  type ScopeSurvey,
  searchScope,
  surveySearch,
} from '../scan/scan.ts';
import { proveSpare, type Subject } from '../scan/second-copies/prove.ts';
import { createSurveyor } from '../scan/survey.ts';
import { pathExpander } from '../scan/typed-paths.ts';
import { lastChangeIn } from '../scan/walk.ts';
import { examineWorktrees, findStaleEntry } from '../scan/worktrees.ts';
import type { Item, Proven } from './item.ts';

/** What was selected, before the costly questions. `Selection.items` asks them. */
export interface Picked {
  parts: Part[];
  /** What is no part of a finding on disk, and so is examined already: stale entries and worktrees. */
  others: Item[];
  /** What could not be read outside any finding. */
  unreadable?: Unreadable[];
}

export class Selection {
  #search: Promise<Search> | undefined;
  #survey: ScopeSurvey | undefined;

  /** `looksInside` allows a path inside a checkout, and has each item list its `entries`. */
  constructor(
    readonly scanner: Scanner,
    readonly scope: Scope,
    readonly looksInside = false,
  ) {}

  #searched(): Promise<Search> {
    return (this.#search ??= searchScope(this.scanner, this.scope));
  }

  /** The whole scope is walked, since what else is in it can stand in the way of a part. */
  async #surveyed(wanted: readonly Part[] = []): Promise<ScopeSurvey> {
    const listed = new Set(this.looksInside ? wanted.map(({ part }) => part.hostPath) : []);
    return (this.#survey ??= surveySearch(this.scanner, this.scope, await this.#searched(), listed));
  }

  async all(): Promise<Picked> {
    const whole = await this.#surveyed();
    return {
      parts: whole.litter.map(({ candidate: root }) => ({ typed: root.path, root, part: root })),
      others: await examineGoneEntries(this.scanner, this.scope, whole),
      unreadable: whole.unreadable,
    };
  }

  /** Findings and paths inside them. It throws for any other PATH, unless `otherwise` takes that over. */
  async parts(typedPaths: readonly string[], otherwise?: (typed: string, error: UserError) => void): Promise<Part[]> {
    const options = { project: this.scope.project, entersCheckouts: this.looksInside, otherwise };
    return outermost(resolveParts(this.scanner.machine, await this.#searched(), typedPaths, options));
  }

  /** As `parts`, but a PATH may also be that of a stale entry. */
  async named(typedPaths: readonly string[]): Promise<Picked> {
    const unresolved = new Map<string, UserError>();
    const parts = await this.parts(typedPaths, (typed, error) => unresolved.set(typed, error));
    const others: Item[] = [];
    for (const [typed, error] of unresolved) {
      const entry = await findStaleEntry(this.scanner, this.scope, typed, (await this.#surveyed(parts)).parents);
      if (!entry?.gone) throw error;
      others.push({ ...entry, named: 'itself' });
    }
    return { parts, others };
  }

  /** Linked worktrees, wherever they are. A `*` matches nothing else. */
  async worktrees(typedPaths: readonly string[]): Promise<Picked> {
    const { machine } = this.scanner;
    const expand = pathExpander(machine, createListings(machine.files), [machine.cwd]);
    const hasGitfile = (folder: string): boolean => entryAt(machine.files, join(folder, '.git'))?.isFile() ?? false;
    const matched = new Set<string>();
    const paths = typedPaths.flatMap((typed) => {
      if (!typed.includes('*')) return typed;
      const matches = expand(typed).hostPaths.filter(hasGitfile);
      if (matches.length === 0) throw new UserError(`${typed} matches no linked worktree`);
      for (const match of matches) matched.add(match);
      return matches;
    });
    const found = await examineWorktrees(this.scanner, this.scope, paths);
    return {
      parts: [],
      others: found.map((each) => ({ ...each, named: matched.has(each.hostPath) ? 'above' : 'itself' })),
    };
  }

  /** None for a file or a checkout. A folder that holds only one folder is passed through. */
  async childrenOf(item: Item): Promise<Picked> {
    const { machine } = this.scanner;
    let parts = item.source ? childParts(machine, { ...item.source, named: 'above' }) : [];
    for (let [only] = parts; only && parts.length === 1; [only] = parts) {
      const inner = childParts(machine, only);
      if (inner.length === 0) break;
      parts = inner;
    }
    return { parts, others: parts.length > 0 ? await this.entriesBeside(item, parts) : [] };
  }

  /** The stale entries of an item that lie in none of its `parts`. They have no folder to be listed by. */
  async entriesBeside({ repositories }: Item, parts: readonly Part[]): Promise<Item[]> {
    const inParts = new PathSet(parts.map(({ part }) => part.hostPath));
    const gone = repositories
      .map(({ hostPath }) => hostPath)
      .filter((hostPath) => !inParts.hasAtOrAbove(hostPath) && !exists(this.scanner.machine.files, hostPath));
    return gone.length > 0 ? (await this.named(gone)).others : [];
  }

  /** The largest pieces of the parts that hold nothing of `taken`. */
  piecesBeside(parts: readonly Part[], taken: PathSet): Part[] {
    return parts.flatMap((each) => {
      if (taken.hasAtOrAbove(each.part.hostPath)) return [];
      return taken.hasBelow(each.part.hostPath)
        ? this.piecesBeside(childParts(this.scanner.machine, each), taken)
        : each;
    });
  }

  /** Walks each part and asks git. One that has changed since `unchangedSinceMs` is left out before git is asked. */
  async items({ parts, others }: Picked, unchangedSinceMs = Number.POSITIVE_INFINITY): Promise<Item[]> {
    if (parts.length === 0) return others;
    const { machine, git, keepGoing } = this.scanner;
    const whole = await this.#surveyed(parts);
    const walked = new Map(whole.litter.map((surveyed) => [surveyed.candidate.path, surveyed]));
    const holdingCwd = new Set(whole.skipped.flatMap(({ path, reason }) => (reason === 'holds-cwd' ? path : [])));
    const isReported = ({ root }: Part): boolean => walked.has(root.path) || holdingCwd.has(root.path);
    const reported = parts.filter(isReported);
    const stray = parts.find((each) => !isReported(each) && (each.named === 'itself' || reported.length === 0));
    if (stray) throw notAFinding(stray.typed, stray.part, whole, this.scope);

    const surveyor = createSurveyor(machine, keepGoing);
    const wanted = reported
      .map((source) => ({ source, ...(walked.get(source.part.path) ?? surveyor.walk(source.part, this.looksInside)) }))
      .filter(({ tree }) => lastChangeIn(tree) <= unchangedSinceMs);
    const findings = await examine(machine, git, wanted, whole.parents, whole.litter);
    const items = findings.map((finding, index): Item => {
      const { source, children } = wanted[index] ?? {};
      const entries = this.looksInside ? children : undefined;
      if (source?.checkout) {
        const reason = `it is part of the worktree ${source.checkout.path}`;
        finding.blockers.push({ reason, wayForward: 'a worktree moves whole, so name that folder' });
      }
      return Object.assign(finding, { source, entries, named: source?.named, owner: source && ownerOf(source) });
    });
    return [...items, ...others];
  }

  /** None of the items vouches for another. */
  async proven(items: readonly Item[], onOnlyCopy?: Subject['onOnlyCopy']): Promise<Proven[]> {
    const proofs = await proveSpare(
      this.scanner,
      items.map((item) => ({ ...item, onOnlyCopy })),
    );
    return items.flatMap((item, index) => (proofs[index] ? { ...item, proof: proofs[index] } : []));
  }
}
