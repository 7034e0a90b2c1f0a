// The one resolver from typed PATHs to findings and parts of findings. It takes time in proportion to the PATHs.
import { basename, dirname, sep } from 'node:path';
import { remembering } from '../collections/maps.ts';
import { ignorePolicy } from '../config/ignore.ts';
import { UserError } from '../host/errors.ts';
import { entryAt, exists, identityOf, namesIn } from '../host/file-system.ts';
import { hasInvalidName } from './walk.ts';
import { createListings } from '../host/listing.ts';
import { matchCase } from '../host/locate.ts';
import { ancestry, hostSegmentsBelow, isOnDrive, type Place, placeOf } from '../paths/drive-map.ts';
import { spell } from '../paths/spellings.ts';
import { readCheckout } from '../worktree/checkout.ts';
import { isBareRepository } from '../worktree/registrations.ts';
import type { Candidate, Search } from './finding.ts';
import { KINDS } from './kinds/index.ts';
import type { Machine } from './machine.ts';
import { type Expansion, pathExpander } from './typed-paths.ts';

/** A finding, or a path inside one. */
export interface Part {
  typed: string;
  root: Candidate;
  /** `root` itself, or a path inside it described as if it were a finding. */
  part: Candidate;
  /** The user named this very path, or else a folder above it or a pattern, and may not have had it in mind. */
  named?: 'itself' | 'above' | undefined;
  /** The first checkout on the way down from the root. */
  checkout?: Place | undefined;
}

/** The PATH is sound, but is no part of a finding that can be taken alone. It may yet be something else. */
export class NoFinding extends UserError {}

export interface ResolveOptions {
  project?: Place | undefined;
  /** A worktree moves whole, so a path inside one is refused unless it is only to be looked at. */
  entersCheckouts?: boolean;
  /** Words the error for a PATH that is there, but in no finding. */
  whenNoFinding?: (typed: string) => UserError;
  /** Asked about a PATH that is not there, before that is called an error. */
  whenMissing?: (typed: string) => Pick<Part, 'root' | 'part'> | undefined;
  /** Takes over a PATH that names no part, in place of the error. */
  otherwise?: ((typed: string, error: UserError) => void) | undefined;
}

interface Descent extends Pick<Part, 'root' | 'part' | 'checkout'> {
  /** The first link on the way down from the root. */
  link?: Place | undefined;
}

/** Every part that the PATHs name, in their order. It throws for a PATH that names none. */
export function resolveParts(
  machine: Machine,
  search: Pick<Search, 'candidates' | 'skipped' | 'unreadable'>,
  typedPaths: readonly string[],
  options: ResolveOptions = {},
): Part[] {
  const { project, entersCheckouts, whenMissing, otherwise } = options;
  const listings = createListings(machine.files);
  const expand = pathExpander(machine, listings, project ? [machine.cwd, project.hostPath] : [machine.cwd]);
  const locate = locator(machine, search.candidates, (folder, name) => listings(folder).find(name) ?? name);
  const ignored = ignorePolicy(machine);

  function partsOf(typed: string, { hostPaths, isPattern }: Expansion): Part[] {
    const parts = hostPaths.flatMap((hostPath): Part | Part[] => {
      const location = locate(hostPath);
      if (!location && !isPattern) throw notAFinding(typed, placeOf(machine.drives, hostPath), search, options);
      if (!location) return [];
      const { root, part, link, checkout } = location;
      if (link) throw new UserError(`${typed} lies beyond the link ${link.path}, and links are never followed`);
      if (checkout && !entersCheckouts) {
        const hint = 'A worktree moves whole: name that folder instead.';
        throw new NoFinding(`${typed} is part of the worktree ${checkout.path}`, hint);
      }
      if (!ignored.covers(part.hostPath)) return { typed, root, part, checkout, named: isPattern ? 'above' : 'itself' };
      if (isPattern) return [];
      throw new UserError(`${typed} is ignored by your settings`);
    });
    if (parts.length > 0) return parts;
    throw new NoFinding(`${typed} matches no finding, and nothing inside one`, scanHint(project));
  }

  return typedPaths.flatMap((typed) => {
    let expansion: Expansion | undefined;
    try {
      expansion = expand(typed);
      return partsOf(typed, expansion);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const gone = !expansion && whenMissing?.(typed);
      if (gone) return { ...gone, typed };
      if (!otherwise) throw error;
      otherwise(typed, error);
      return [];
    }
  });
}

/** Finds the candidate that holds a host path, by whatever route reaches it. */
function locator(
  machine: Machine,
  roots: readonly Candidate[],
  listedName: (folder: string, name: string) => string,
): (hostPath: string) => Descent | undefined {
  const { files } = machine;
  const byPath = new Map(roots.map((root) => [root.hostPath, root]));
  let byIdentity: Map<string | undefined, Candidate> | undefined;

  const natures = remembering((folder) => natureOf(machine, folder));

  function descend({ root, part: folder, link, checkout }: Descent, typedName: string): Descent {
    const nature = link ? 'link' : natures(folder.hostPath);
    return {
      root,
      // Windows finds a name in any case, but an undo must bring it back in its own.
      part: partOf(folder, nature === 'link' ? typedName : listedName(folder.hostPath, typedName)),
      link: link ?? (nature === 'link' ? folder : undefined),
      checkout: checkout ?? (nature === 'checkout' ? folder : undefined),
    };
  }

  const locate = remembering((hostPath): Descent | undefined => {
    let root = byPath.get(hostPath);
    if (!root) {
      const above = dirname(hostPath) === hostPath ? undefined : locate(dirname(hostPath));
      if (above) return descend(above, basename(hostPath));
      byIdentity ??= new Map(roots.map((each) => [identityOf(files, each.hostPath), each]));
      const identity = identityOf(files, hostPath);
      root = identity ? byIdentity.get(identity) : undefined;
    }
    return root && { root, part: root };
  });
  return locate;
}

function natureOf(machine: Machine, hostPath: string): 'link' | 'checkout' | 'folder' {
  const { files } = machine;
  if (entryAt(files, hostPath)?.isSymbolicLink()) return 'link';
  const hasDotGit = exists(files, matchCase(files, hostPath, ['.git']));
  const isCheckout = hasDotGit
    ? readCheckout(machine, { path: hostPath, hostPath, bare: false }, false)
    : isBareRepository(machine, hostPath);
  return isCheckout ? 'checkout' : 'folder';
}

/** What lies at `route` inside a candidate, described as if it were one. */
export function partOf(folder: Candidate, ...route: string[]): Candidate {
  const { kind, confidence, evidence, isThrowaway } = folder;
  const [path, hostPath] = [
    below(folder.path, route),
    route.length > 0 ? folder.hostPath + sep + route.join(sep) : folder.hostPath,
  ];
  const intendedPath = folder.intendedPath && below(folder.intendedPath, route);
  return { path, hostPath, kind, confidence, evidence, intendedPath, isThrowaway, isPart: true };
}

/** `pathBelow` for names that need no normalising, at a fraction of its cost. */
function below(path: string, route: readonly string[]): string {
  const separator = isOnDrive({ path }) ? '\\' : sep;
  return route.reduce((folder, name) => (folder.endsWith(separator) ? folder : folder + separator) + name, path);
}

/**
 * The entries of a plain folder by name, without the ignored ones. A file, a link or a checkout has none. Nor has a
 * folder with a name that is not valid Unicode: that entry cannot be reached, so only the whole folder can report it.
 */
export function childNames(machine: Machine, folder: string): string[] {
  if (natureOf(machine, folder) !== 'folder') return [];
  const names = namesIn(machine.files, folder).sort();
  const garbled = names.filter(hasInvalidName);
  if (new Set(garbled).size < garbled.length || garbled.some((name) => !exists(machine.files, folder + sep + name)))
    return [];
  const ignored = ignorePolicy(machine);
  return names.filter((name) => !ignored.covers(folder + sep + name));
}

export function childPart({ typed, root, part, named }: Part, name: string): Part {
  return { typed, root, part: partOf(part, name), named: named && 'above' };
}

export function childParts(machine: Machine, folder: Part): Part[] {
  return childNames(machine, folder.part.hostPath).map((name) => childPart(folder, name));
}

/** The program that keeps a part there on purpose. */
export function ownerOf({ root, part }: Pick<Part, 'root' | 'part'>): string | undefined {
  const [top] = hostSegmentsBelow(root.hostPath, part.hostPath) ?? [];
  return top && KINDS[root.kind].ownerOf?.(top);
}

/** Leaves out what is named twice, or lies inside another part. */
export function outermost(parts: readonly Part[]): Part[] {
  const firsts = new Map<string, Part>();
  for (const each of parts) if (!firsts.has(each.part.hostPath)) firsts.set(each.part.hostPath, each);
  const isHeld = remembering((folder) => ancestry(folder).some((above) => firsts.has(above)));
  return [...firsts.values()].filter(({ part }) => !isHeld(dirname(part.hostPath)));
}

export function notAFinding(
  typed: string,
  { path }: Place,
  { skipped, unreadable }: Pick<Search, 'skipped' | 'unreadable'>,
  { project, whenNoFinding }: ResolveOptions,
): UserError {
  const unread = unreadable.find((above) => liesIn(above.path, path));
  if (unread) return new UserError(`${unread.path} could not be read: ${unread.reason}`);
  if (skipped.some((entry) => entry.reason === 'tracked' && entry.path === path))
    return new UserError(`${typed} is tracked by git, so it is never moved`, 'Have git stop tracking it first.');
  return whenNoFinding?.(typed) ?? new NoFinding(`${typed} is not a finding, or inside one`, scanHint(project));
}

/** For paths as reports spell them. */
function liesIn(folder: string, path: string): boolean {
  const asFolder = (text: string): string =>
    text
      .toLowerCase()
      .replace(/[/\\]?$/, '/')
      .replaceAll('\\', '/');
  return asFolder(path).startsWith(asFolder(folder));
}

function scanHint(project: Place | undefined): string {
  if (!project) return 'To list the findings: drive-litter scan';
  const folder = isOnDrive(project) ? spell(project.path, 'slash') : project.path;
  const plain = /^[\w./:-]+$/.test(folder);
  return plain
    ? `To list the findings: drive-litter scan --project ${folder}`
    : `A scan of ${project.path} lists them.`;
}
