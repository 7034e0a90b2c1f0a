import { UserError } from '../host/errors.ts';
import type { Git } from '../host/git.ts';
import { findTypedPath } from '../host/locate.ts';
import type { HolderFinder } from '../host/processes.ts';
import { type Place, placeOf } from '../paths/drive-map.ts';
import { letterOf } from '../paths/windows-path.ts';
import type { MountedDrive } from './drives.ts';
import { examine, examineStaleEntries, knownParents } from './examine.ts';
import type { Finding, Search, Skipped, Unreadable } from './finding.ts';
import type { Machine } from './machine.ts';
import { searchProject } from './project/search.ts';
import { searchIndex, type Tracking, trackedFinding } from './project/tracked.ts';
import { searchRoots } from './search-roots.ts';
import { type KeepGoing, type Survey, type Surveyed, survey } from './survey.ts';

/** Where to look. With nothing set, that is the root of every drive. */
export interface Scope {
  /** Upper-case letters. */
  letters?: string[];
  /** Look inside this folder instead of at drive roots. */
  project?: Place;
  sinceMs?: number;
  /** More repositories to check for stale entries, as the user typed them. */
  repos?: string[];
  /** In a project, also report what git tracks, or only what is staged. Only `scan` heeds it. */
  tracking?: Tracking | undefined;
}

export interface Scanner {
  machine: Machine;
  git: Git;
  keepGoing?: KeepGoing;
  /** Asks the system at most once for each plan or list. Without it, no process is known to work anywhere. */
  findHolders?: () => Promise<HolderFinder>;
}

export type Status = 'clean' | 'litter' | 'incomplete' | 'not-windows';

export interface ScanResult {
  status: Status;
  drives: MountedDrive[];
  findings: Finding[];
  skipped: Skipped[];
  /** What could not be read outside any finding, whole drives included. */
  unreadable: Unreadable[];
}

export async function scan(scanner: Scanner, scope: Scope): Promise<ScanResult> {
  const { machine } = scanner;
  if (!hasPlaceToLook(machine, scope)) {
    return { status: 'not-windows', drives: [], findings: [], skipped: [], unreadable: [] };
  }
  const { project, tracking } = scope;
  const search: Search =
    tracking === 'staged' ? { candidates: [], skipped: [], unreadable: [] } : await searchScope(scanner, scope);
  const { litter, unreadable, parents, ...surveyed } = surveySearch(scanner, scope, search);
  const findings = await examineScope(scanner, scope, { litter, parents });
  let { skipped } = surveyed;
  if (project && tracking) {
    const listed = await searchIndex(scanner, project, tracking);
    // The search of the disk adds what repositories inside the project track.
    const tracked = new Map(
      [...(search.tracked ?? []), ...listed.candidates].map((candidate) => [candidate.path, candidate]),
    );
    for (const candidate of tracked.values()) findings.push(trackedFinding(machine, candidate, tracking));
    const all = [...skipped.filter(({ reason }) => reason !== 'tracked'), ...listed.skipped];
    skipped = [...new Map(all.map((entry) => [entry.path, entry])).values()];
  }
  findings.sort((left, right) => Number(left.confidence === 'low') - Number(right.confidence === 'low'));
  return { status: statusOf(findings, unreadable), drives: drivesIn(machine, scope), findings, skipped, unreadable };
}

/** False on another OS with no mount root, unless a project is named. */
export function hasPlaceToLook({ mounted }: Machine, { project }: Scope): boolean {
  return mounted.length > 0 || project !== undefined;
}

/** Only what was read in full is called clean. */
export function statusOf(litter: readonly unknown[], unreadable: readonly Unreadable[]): Status {
  return litter.length > 0 ? 'litter' : unreadable.length > 0 ? 'incomplete' : 'clean';
}

export interface ScopeSurvey extends Survey, Pick<Search, 'candidates'> {
  parents: Set<string>;
}

/** The candidates in a scope. What they hold has not been read. */
export async function searchScope({ machine, git }: Scanner, scope: Scope): Promise<Search> {
  const { project, sinceMs } = scope;
  return project ? searchProject(machine, git, project) : searchRoots(machine, drivesIn(machine, scope), sinceMs);
}

/** Everything up to the point where git is asked about the checkouts. */
export async function surveyScope(scanner: Scanner, scope: Scope): Promise<ScopeSurvey> {
  return surveySearch(scanner, scope, await searchScope(scanner, scope));
}

export function surveySearch(
  { machine, keepGoing }: Scanner,
  { project, sinceMs, repos = [] }: Scope,
  search: Search,
  listed?: ReadonlySet<string>,
): ScopeSurvey {
  const surveyed = survey(machine, search, keepGoing, listed);
  const folders = project ? [machine.cwd, project.hostPath] : [machine.cwd];
  return {
    ...surveyed,
    litter: surveyed.litter.filter((litter) => sinceMs === undefined || mayHaveChangedSince(litter, sinceMs)),
    candidates: search.candidates,
    parents: knownParents(machine, surveyed.litter, folders, repos),
  };
}

type Examinable = Pick<ScopeSurvey, 'litter' | 'parents'>;

/** Every finding of a scope. */
async function examineScope(scanner: Scanner, scope: Scope, whole: Examinable): Promise<Finding[]> {
  const findings = await examine(scanner.machine, scanner.git, whole.litter, whole.parents);
  return [...findings, ...(await examineGoneEntries(scanner, scope, whole))];
}

/** The stale worktree entries whose litter is gone. */
export async function examineGoneEntries(
  { machine, git }: Scanner,
  { project, letters, sinceMs }: Scope,
  { litter, parents }: Examinable,
): Promise<Finding[]> {
  // Git does not record when a tree went, so no such entry is known to be recent.
  if (project || sinceMs !== undefined) return [];
  const gone = await examineStaleEntries(machine, git, parents, litter);
  return gone.filter(({ path }) => letters?.includes(letterOf(path)) ?? true);
}

function mayHaveChangedSince({ tree }: Surveyed, sinceMs: number): boolean {
  return Math.max(tree.createdMs, tree.modifiedMs) >= sinceMs || tree.unreadable.length > 0;
}

export function drivesIn({ mounted, mountRoot }: Machine, { letters, project }: Scope): MountedDrive[] {
  if (project) return [];
  const absent = letters?.find((wanted) => !mounted.some(({ letter }) => letter === wanted));
  if (absent) {
    const present = mounted.map(({ letter }) => `${letter}:`).join(' ');
    throw new UserError(`Drive ${absent}: is not mounted${mountRoot ? ` in ${mountRoot}` : ''}`, `Mounted: ${present}`);
  }
  return mounted.filter(({ letter }) => letters?.includes(letter) ?? true);
}

/** The folder that `--project` names. */
export function findProject(machine: Machine, typed: string): Place {
  const hostPath = findTypedPath(machine, typed, machine.cwd);
  if (!machine.files.statSync(hostPath).isDirectory()) throw new UserError(`--project ${typed} is not a folder`);
  // A project that is reached through a link is quarantined on the drive that really holds it.
  const real = placeOf(machine.drives, machine.files.realpathSync.native(hostPath));
  return real.path === real.hostPath && machine.platform !== 'win32' ? placeOf(machine.drives, hostPath) : real;
}
