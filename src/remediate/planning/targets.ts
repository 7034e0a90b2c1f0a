// From what the user named, or from a whole scan, to the trees that a plan may move.
import { basename, dirname, join } from 'node:path';
import { UserError } from '../../host/errors.ts';
import { entryAt, exists, namesIn } from '../../host/file-system.ts';
import { findTypedPath, listedAs, matchCase, routeFrom } from '../../host/locate.ts';
import { ancestry, childOf, type Place, pathBelow, placeOf } from '../../paths/drive-map.ts';
import { examine } from '../../scan/examine.ts';
import type { Candidate, Finding, Unreadable } from '../../scan/finding.ts';
import { ignorePolicy } from '../../config/ignore.ts';
import type { Machine } from '../../scan/machine.ts';
import { type Scanner, type Scope, surveyScope } from '../../scan/scan.ts';
import { createSurveyor } from '../../scan/survey.ts';
import { isBareRepository } from '../../worktree/registrations.ts';
import type { PathSet } from './planner.ts';

/** A finding, or something inside one. */
export interface Part extends Candidate {
  /** The highest folder that goes along once it is empty. */
  emptiesUpTo: string;
}

/** A part that has been examined as if it were a finding. */
export type Target = Finding & Part;

/** One look at the litter, which serves every choice of a plan. */
export interface Litter {
  findings: Part[];
  unreadable: Unreadable[];
  named(typedPaths: readonly string[]): Part[];
  examine(parts: readonly Part[]): Promise<Target[]>;
  childrenOf(part: Part): Part[];
}

export async function openLitter(scanner: Scanner, scope: Scope): Promise<Litter> {
  const { machine, git, keepGoing } = scanner;
  const { litter, candidates, skipped, unreadable, parents } = await surveyScope(scanner, scope);
  const walked = new Map(litter.map((surveyed) => [surveyed.candidate.hostPath, surveyed]));
  const heldByCwd = new Set(skipped.flatMap(({ reason, path }) => (reason === 'holds-cwd' ? path : [])));
  const roots = candidates.filter(({ path, hostPath }) => walked.has(hostPath) || heldByCwd.has(path));
  const bases = scope.project ? [machine.cwd, scope.project.hostPath] : [machine.cwd];
  const surveyor = createSurveyor(machine, keepGoing);

  return {
    findings: litter.map(({ candidate }) => ({ ...candidate, emptiesUpTo: topOf(candidate, scope) })),
    unreadable,
    named(typedPaths) {
      const parts = typedPaths.map((typed) => {
        const hostPath = findTypedPath(machine, typed, ...bases);
        const found = narrow(machine, roots, hostPath, typed);
        if (!found) throw notAFinding(typed, placeOf(machine.drives, hostPath), unreadable, scope);
        return { ...found.part, emptiesUpTo: topOf(found.root, scope) };
      });
      const byPath = new Map(parts.map((part) => [part.hostPath, part]));
      return [...byPath.values()].filter(({ hostPath }) => !ancestry(dirname(hostPath)).some((up) => byPath.has(up)));
    },
    async examine(parts) {
      const surveyed = parts.map((part) => walked.get(part.hostPath) ?? surveyor.walk(part));
      const findings = await examine(machine, git, surveyed, parents, litter);
      return findings.map((finding, index) => ({ ...finding, emptiesUpTo: parts[index]?.emptiesUpTo ?? '' }));
    },
    childrenOf: (part) =>
      namesIn(machine.files, part.hostPath)
        .sort()
        .map((name) => ({
          ...part,
          ...childOf(part, name),
          intendedPath: part.intendedPath && pathBelow(part.intendedPath, name),
        })),
  };
}

/** The largest pieces of a part that hold nothing of `taken`. */
export function piecesBeside(litter: Litter, part: Part, taken: PathSet): Part[] {
  if (taken.hasAtOrAbove(part.hostPath)) return [];
  if (!taken.hasBelow(part.hostPath)) return [part];
  return litter.childrenOf(part).flatMap((child) => piecesBeside(litter, child, taken));
}

/** `C:\mnt`, and a project's `dev`, exist only for the litter in them. A real `C:\dev` is someone's folder. */
function topOf({ kind, hostPath }: Candidate, { project }: Scope): string {
  return kind === 'mount-prefix' || (kind === 'null-device' && project) ? dirname(hostPath) : hostPath;
}

function narrow(
  machine: Machine,
  roots: Candidate[],
  hostPath: string,
  typed: string,
): { root: Candidate; part: Candidate } | undefined {
  const { files } = machine;
  for (const root of roots) {
    const typedRoute = routeFrom(files, root.hostPath, hostPath);
    if (!typedRoute) continue;
    if (typedRoute.length === 0) return { root, part: root };

    // Windows finds a name in any case, but an undo must bring it back in its own.
    const route: string[] = [];
    for (const name of typedRoute) {
      const folder = childOf(root, ...route);
      if (entryAt(files, folder.hostPath)?.isSymbolicLink())
        throw new UserError(`${typed} lies beyond the link ${folder.path}, and links are never followed`);
      if (exists(files, matchCase(files, folder.hostPath, ['.git'])) || isBareRepository(machine, folder.hostPath)) {
        throw new UserError(
          `${typed} is part of the worktree ${folder.path}`,
          'A worktree moves whole: name that folder instead.',
        );
      }
      route.push(basename(listedAs(files, folder.hostPath, name)));
    }
    if (ignorePolicy(machine).covers(join(root.hostPath, ...route)))
      throw new UserError(`${typed} is ignored by your settings`);
    const intendedPath = root.intendedPath && pathBelow(root.intendedPath, ...route);
    return { root, part: { ...root, ...childOf(root, ...route), intendedPath } };
  }
  return undefined;
}

function notAFinding(typed: string, { path }: Place, unreadable: Unreadable[], { project }: Scope): UserError {
  const asFolder = (text: string): string =>
    text
      .toLowerCase()
      .replace(/[/\\]?$/, '/')
      .replaceAll('\\', '/');
  const unread = unreadable.find((above) => asFolder(path).startsWith(asFolder(above.path)));
  if (unread) return new UserError(`${unread.path} could not be read: ${unread.reason}`);
  const hint = project
    ? 'drive-litter scan --project lists the findings.'
    : 'drive-litter scan lists the findings. For litter inside a project, add --project.';
  return new UserError(`${typed} is not a finding, or inside one`, hint);
}
