// From what the user named, or from a whole scan, to the trees that a plan may move.
import { basename, dirname, join } from 'node:path';
import { UserError } from '../../host/errors.ts';
import { entryAt, exists } from '../../host/file-system.ts';
import { findTypedPath, listedAs, matchCase, routeFrom } from '../../host/locate.ts';
import { childOf, hostPathHolds, type Place, pathBelow, placeOf } from '../../paths/drive-map.ts';
import { examine } from '../../scan/examine.ts';
import type { Candidate, Finding, Unreadable } from '../../scan/finding.ts';
import { ignorePolicy } from '../../config/ignore.ts';
import type { Machine } from '../../scan/machine.ts';
import { type Scanner, type Scope, surveyScope } from '../../scan/scan.ts';
import { createSurveyor } from '../../scan/survey.ts';
import { isBareRepository } from '../../worktree/registrations.ts';

/** A finding, or a part of one that has been examined as if it were one. */
export interface Target extends Finding {
  /** The highest folder that goes along once it is empty. */
  emptiesUpTo: string;
}

export async function allTargets(
  scanner: Scanner,
  scope: Scope,
): Promise<{ targets: Target[]; unreadable: Unreadable[] }> {
  const { litter, parents, unreadable } = await surveyScope(scanner, scope);
  const findings = await examine(scanner.machine, scanner.git, litter, parents);
  return { targets: findings.map((finding) => ({ ...finding, emptiesUpTo: topOf(finding, scope) })), unreadable };
}

export async function namedTargets(scanner: Scanner, scope: Scope, typedPaths: readonly string[]): Promise<Target[]> {
  const { machine, git, keepGoing } = scanner;
  const bases = scope.project ? [machine.cwd, scope.project.hostPath] : [machine.cwd];
  const hostPaths = typedPaths.map((typed) => findTypedPath(machine, typed, ...bases));
  const { litter, candidates, skipped, unreadable, parents } = await surveyScope(scanner, scope);
  const reported = new Set(
    [...litter.map(({ candidate }) => candidate), ...skipped.filter(({ reason }) => reason === 'holds-cwd')].map(
      ({ path }) => path,
    ),
  );
  const roots = candidates.filter(({ path }) => reported.has(path));

  const named = hostPaths.map((hostPath, index) => {
    const typed = typedPaths[index] ?? '';
    const found = narrow(machine, roots, hostPath, typed);
    if (!found) throw notAFinding(typed, placeOf(machine.drives, hostPath), unreadable, scope);
    return found;
  });
  const outermost = named.filter(({ part }, index) =>
    named.every(
      ({ part: other }, otherIndex) =>
        !hostPathHolds(other.hostPath, part.hostPath) || (other.hostPath === part.hostPath && otherIndex >= index),
    ),
  );
  const surveyor = createSurveyor(machine, keepGoing);
  const surveyed = outermost.map(
    ({ part }) => litter.find(({ candidate }) => candidate === part) ?? surveyor.walk(part),
  );
  const findings = await examine(machine, git, surveyed, parents, litter);
  return findings.map((finding, index) => ({
    ...finding,
    emptiesUpTo: topOf(outermost[index]?.root ?? finding, scope),
  }));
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
