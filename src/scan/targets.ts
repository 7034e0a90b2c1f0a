// From what the user named, or from a whole scan, to examined findings that a command can act on.
import { dirname } from 'node:path';
import { findTypedPath } from '../host/locate.ts';
import { examine } from './examine.ts';
import type { Candidate, Finding, Unreadable } from './finding.ts';
import { notAFinding, outermost, ownerOf, type Part, resolveParts } from './parts.ts';
import {
  examineScope,
  type Scanner,
  type Scope,
  type ScopeSurvey,
  searchScope,
  surveyScope,
  surveySearch,
} from './scan.ts';
import { createSurveyor, type Surveyed } from './survey.ts';
import { findStaleEntry } from './worktrees.ts';

/** A finding, or a part of one that has been examined as if it were one. */
export interface Target extends Finding {
  /** The highest folder that goes along once it is empty. */
  emptiesUpTo: string;
  /** Only a `*` named it. */
  isMatch?: boolean;
}

export async function allTargets(
  scanner: Scanner,
  scope: Scope,
): Promise<{ targets: Target[]; unreadable: Unreadable[] }> {
  const { unreadable, ...whole } = await surveyScope(scanner, scope);
  const findings = await examineScope(scanner, scope, whole);
  return { targets: findings.map((finding) => ({ ...finding, emptiesUpTo: topOf(finding) })), unreadable };
}

export async function namedTargets(scanner: Scanner, scope: Scope, typedPaths: readonly string[]): Promise<Target[]> {
  return (await examineNamed(scanner, scope, typedPaths)).targets;
}

export interface NamedSurvey {
  parts: (Part & { surveyed: Surveyed })[];
  /** The whole scope, since what else is in it can stand in the way of a part. */
  whole: ScopeSurvey;
}

/**
 * A target for each of `parts`, and after them one for each stale worktree entry that was named. `looksInside` also
 * lists each part's children, and allows a path inside a checkout.
 */
export async function examineNamed(
  scanner: Scanner,
  scope: Scope,
  typedPaths: readonly string[],
  looksInside = false,
): Promise<Pick<NamedSurvey, 'parts'> & { targets: Target[] }> {
  const { machine } = scanner;
  const search = await searchScope(scanner, scope);
  const missing: string[] = [];
  const whenMissing = (typed: string): 'skip' => {
    missing.push(typed);
    return 'skip';
  };
  const named = resolveParts(machine, search, typedPaths, {
    project: scope.project,
    entersCheckouts: looksInside,
    whenMissing,
  });
  const whole = surveySearch(
    scanner,
    scope,
    search,
    new Set(looksInside ? named.map(({ part }) => part.hostPath) : []),
  );

  const stale: Target[] = [];
  for (const typed of missing) {
    const entry = await findStaleEntry(scanner, scope, typed, whole.parents);
    // It throws, with the usual advice on how to type a path.
    if (!entry) findTypedPath(machine, typed, machine.cwd);
    else stale.push({ ...entry, emptiesUpTo: entry.hostPath });
  }
  const surveyed = surveyParts(scanner, scope, whole, named, looksInside);
  return { parts: surveyed.parts, targets: [...(await examineParts(scanner, surveyed)), ...stale] };
}

/** Walks the outermost of `named`, which `resolveParts` found in `whole`. A whole finding is not walked again. */
export function surveyParts(
  { machine, keepGoing }: Scanner,
  { project }: Scope,
  whole: ScopeSurvey,
  named: readonly Part[],
  listsChildren = false,
): NamedSurvey {
  const walked = new Map(whole.litter.map((surveyed) => [surveyed.candidate.path, surveyed]));
  const holdingCwd = new Set(whole.skipped.flatMap(({ path, reason }) => (reason === 'holds-cwd' ? path : [])));
  const isReported = ({ root }: Part): boolean => walked.has(root.path) || holdingCwd.has(root.path);
  const reported = named.filter(isReported);
  const stray = named.find((each) => !isReported(each) && (!each.isMatch || reported.length === 0));
  if (stray) throw notAFinding(stray.typed, stray.part, whole, { project });

  const surveyor = createSurveyor(machine, keepGoing);
  const parts = outermost(reported).map((each) => ({
    ...each,
    surveyed: walked.get(each.part.path) ?? surveyor.walk(each.part, listsChildren),
  }));
  return { parts, whole };
}

/** One target for each part, in the same order. */
export async function examineParts({ machine, git }: Scanner, { parts, whole }: NamedSurvey): Promise<Target[]> {
  const findings = await examine(
    machine,
    git,
    parts.map(({ surveyed }) => surveyed),
    whole.parents,
    whole.litter,
  );
  return findings.map((finding, index) => ({
    ...finding,
    emptiesUpTo: topOf(parts[index]?.root ?? finding),
    isMatch: parts[index]?.isMatch,
    owner: parts[index] && ownerOf(parts[index]),
  }));
}

function topOf({ hostPath, ownsParent }: Candidate): string {
  return ownsParent ? dirname(hostPath) : hostPath;
}
