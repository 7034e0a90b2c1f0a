// Every command's way from what the user named to items. One look at the litter serves all that a command asks.
import { join } from 'node:path';
import { UserError } from '../host/errors.ts';
import { entryAt, exists } from '../host/file-system.ts';
import { createListings } from '../host/listing.ts';
import { MissingPath } from '../host/locate.ts';
import { readDrivePath } from '../paths/spellings.ts';
import { hostPathHolds, type Place, placeOf } from '../paths/drive-map.ts';
import { PathSet } from '../paths/path-set.ts';
import { examine } from '../scan/examine.ts';
import type { Search, Unreadable } from '../scan/finding.ts';
import { childParts, NoFinding, notAFinding, outermost, ownerOf, type Part, resolveParts } from '../scan/parts.ts';
import { isProject, joinSearches, searchAbove } from '../scan/project/around.ts';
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
import { type Expansion, pathExpander } from '../scan/typed-paths.ts';
import { lastChangeIn } from '../scan/walk.ts';
import { examineNamedWorktrees, findStaleEntry, isWorktreeAt } from '../scan/worktrees.ts';
import type { Item, Proven } from './item.ts';

/** What was selected, before the costly questions. `Selection.items` asks them. */
export interface Picked {
  parts: Part[];
  /** What is no part of a finding on disk, and so is examined already: stale entries and worktrees. */
  others: Item[];
  /** What could not be read outside any finding. */
  unreadable?: Unreadable[];
}

/** Takes over a PATH that names nothing, in place of the error. */
export type Otherwise = (typed: string, error: UserError) => void;

type Listeners = Pick<Subject, 'onOnlyCopy' | 'onExempt' | 'onTwin'>;

export class Selection {
  #scanner: Scanner;
  #search: Promise<Search> | undefined;
  /** The litter in projects that PATHs have led to. It lies outside the scope. */
  #inProjects: Search = joinSearches([]);
  #survey: ScopeSurvey | undefined;
  #expander: ((typed: string) => Expansion) | undefined;

  /** `looksInside` allows a path inside a checkout, and has each item list its `entries`. */
  constructor(
    scanner: Scanner,
    readonly scope: Scope,
    readonly looksInside = false,
  ) {
    this.#scanner = scanner;
  }

  get scanner(): Scanner {
    return this.#scanner;
  }

  #searched(): Promise<Search> {
    return (this.#search ??= searchScope(this.scanner, this.scope));
  }

  /** The whole scope is walked if a part lies in it, since what else is there can stand in that part's way. */
  async #surveyed(wanted: readonly Part[] = []): Promise<ScopeSurvey> {
    const listed = new Set(this.looksInside ? wanted.map(({ part }) => part.hostPath) : []);
    const survey = (search: Search): ScopeSurvey => surveySearch(this.scanner, this.scope, search, listed);
    const outside = new Set(this.#inProjects.candidates);
    if (wanted.length > 0 && wanted.every(({ root }) => outside.has(root))) return survey(this.#inProjects);
    return (this.#survey ??= survey(joinSearches([await this.#searched(), this.#inProjects])));
  }

  /** What a PATH or a pattern names on disk. */
  #expand(typed: string): Expansion {
    const { machine } = this.scanner;
    this.#expander ??= pathExpander(machine, createListings(machine.files), [machine.cwd]);
    return this.#expander(typed);
  }

  async all(): Promise<Picked> {
    const whole = await this.#surveyed();
    return {
      parts: whole.litter.map(({ candidate: root }) => ({ typed: root.path, root, part: root })),
      others: await examineGoneEntries(this.scanner, this.scope, whole),
      unreadable: whole.unreadable,
    };
  }

  /** Findings, at a drive's root or in a project, and paths inside them. It throws for any other PATH. */
  async parts(typedPaths: readonly string[], otherwise?: Otherwise): Promise<Part[]> {
    const { project } = this.scope;
    const inScope = await this.#searched();
    const resolve = (onError: Otherwise | undefined): Part[] => {
      const options = { project, entersCheckouts: this.looksInside, otherwise: onError };
      const search = joinSearches([inScope, this.#inProjects]);
      return outermost(resolveParts(this.scanner.machine, search, typedPaths, options));
    };
    if (project) return resolve(otherwise);

    const errors = new Map<string, UserError>();
    const parts = resolve((typed, error) => errors.set(typed, error));
    if (errors.size === 0) return parts;
    const elsewhere = [...errors].flatMap(([typed, error]) => this.#pathsOutsideLitter(typed, error));
    if (elsewhere.length === 0) return resolve(otherwise);
    const { machine, search } = await searchAbove(this.scanner.machine, this.scanner.git, elsewhere);
    this.#scanner = { ...this.scanner, machine };
    this.#inProjects = joinSearches([this.#inProjects, search]);
    if (search.candidates.length > 0) this.#survey = undefined;
    return resolve(otherwise);
  }

  #pathsOutsideLitter(typed: string, error: UserError): string[] {
    return error instanceof NoFinding ? this.#expand(typed).hostPaths : [];
  }

  /** As `parts`, but a PATH may also be a linked worktree, a leftover of one, or that of a stale entry. */
  async named(typedPaths: readonly string[], otherwise?: Otherwise): Promise<Picked> {
    const errors = new Map<string, UserError>();
    const parts = await this.parts(typedPaths, (typed, error) => errors.set(typed, error));
    const worktrees = new Map<string, Item['named']>();
    const entries: Item[] = [];
    for (const [typed, error] of errors) {
      const found = await this.#worktreesAmong(this.#pathsOutsideLitter(typed, error));
      for (const hostPath of found)
        if (worktrees.get(hostPath) !== 'itself') worktrees.set(hostPath, typed.includes('*') ? 'above' : 'itself');
      if (found.length > 0) continue;
      const parents = error instanceof NoFinding ? undefined : (await this.#surveyed(parts)).parents;
      const entry = await findStaleEntry(this.scanner, this.scope, typed, parents);
      if (entry) entries.push({ ...entry, named: 'itself' });
      else if (otherwise) otherwise(typed, error);
      else throw error;
    }

    const inParts = new PathSet(parts.map(({ part }) => part.hostPath));
    const apart = [...worktrees.keys()].filter((hostPath) => !inParts.hasAtOrAbove(hostPath));
    const trees = apart.length > 0 ? await examineNamedWorktrees(this.scanner, this.scope, apart) : [];
    const inTrees = new PathSet(trees.map(({ hostPath }) => hostPath));
    return {
      parts: parts.filter(({ part }) => !inTrees.hasAtOrAbove(part.hostPath)),
      others: [...trees.map((tree) => ({ ...tree, named: worktrees.get(tree.hostPath) ?? 'itself' })), ...entries],
    };
  }

  /** The projects among PATHs. A worktree is one to whoever works in it, and to anyone else it is an item. */
  async projects(typedPaths: readonly string[]): Promise<Place[]> {
    const { machine } = this.scanner;
    const folders: string[] = [];
    await this.parts(typedPaths, (typed, error) => {
      if (!typed.includes('*')) folders.push(...this.#pathsOutsideLitter(typed, error));
    });
    const worktrees = await this.#worktreesAmong(folders.filter((folder) => !hostPathHolds(folder, machine.cwd)));
    return folders
      .filter((folder) => !worktrees.includes(folder) && isProject(machine, folder))
      .map((folder) => placeOf(machine.drives, folder));
  }

  /** Whether a PATH is known to name nothing. Of a drive that did not answer, that is not known. */
  isAbsent(typed: string): boolean {
    const { lostDrives } = this.scanner.machine;
    const path = readDrivePath(typed)?.path;
    if (lostDrives.some(({ letter }) => path?.startsWith(letter))) return false;
    try {
      return this.#expand(typed).hostPaths.length === 0;
    } catch (error) {
      return error instanceof MissingPath;
    }
  }

  async #worktreesAmong(hostPaths: readonly string[]): Promise<string[]> {
    const { files } = this.scanner.machine;
    const found: string[] = [];
    for (const hostPath of hostPaths) {
      const isFolder = entryAt(files, hostPath)?.isDirectory();
      if (isFolder && (await isWorktreeAt(this.scanner, this.scope, hostPath))) found.push(hostPath);
    }
    return found;
  }

  /** Linked worktrees, wherever they are. A `*` matches nothing else. */
  async worktrees(typedPaths: readonly string[]): Promise<Picked> {
    const { machine } = this.scanner;
    const hasGitfile = (folder: string): boolean => entryAt(machine.files, join(folder, '.git'))?.isFile() ?? false;
    const matched = new Set<string>();
    const paths = typedPaths.flatMap((typed) => {
      if (!typed.includes('*')) return typed;
      const matches = this.#expand(typed).hostPaths.filter(hasGitfile);
      if (matches.length === 0) throw new UserError(`${typed} matches no linked worktree`);
      for (const match of matches) matched.add(match);
      return matches;
    });
    const found = await examineNamedWorktrees(this.scanner, this.scope, paths);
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
  async entriesBeside({ repositories, named }: Item, parts: readonly Part[]): Promise<Item[]> {
    const inParts = new PathSet(parts.map(({ part }) => part.hostPath));
    const gone = repositories
      .map(({ hostPath }) => hostPath)
      .filter((hostPath) => !inParts.hasAtOrAbove(hostPath) && !exists(this.scanner.machine.files, hostPath));
    const entries = gone.length > 0 ? (await this.named(gone)).others : [];
    return entries.map((entry) => ({ ...entry, named: named && 'above' }));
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
  async proven(items: readonly Item[], listenersFor?: (item: Item) => Listeners): Promise<Proven[]> {
    const proofs = await proveSpare(
      this.scanner,
      items.map((item) => ({ ...item, ...listenersFor?.(item) })),
    );
    return items.flatMap((item, index) => (proofs[index] ? { ...item, proof: proofs[index] } : []));
  }
}
