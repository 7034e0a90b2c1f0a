// From the paths that a user names to the parts of a run that they mean. A run's things may not exist where they are named.
import { addTo, remembering } from '../../collections/maps.ts';
import { UserError } from '../../host/errors.ts';
import { entryAt } from '../../host/file-system.ts';
import { Listing } from '../../host/listing.ts';
import { toHostPath } from '../../paths/drive-map.ts';
import { readDrivePath } from '../../paths/spellings.ts';
import { join, resolve, sep } from 'node:path';
import { matchesWildcard } from '../../paths/wildcard.ts';
import type { Machine } from '../../scan/machine.ts';
import { pointerReadings } from '../../worktree/pointer-files.ts';
import { stepContext } from '../execute.ts';
import { hostPathOf, type RunHost, unlessUnreachable } from '../run-host.ts';
import type { Route, Step, WorktreeEntry } from '../step.ts';
import type { StepContext } from '../steps/handler.ts';
import { endsOf, isTransfer, placesOf, type Transfer } from '../steps/move.ts';
import type { JournalItem } from '../store/journal.ts';
import type { Run } from '../store/runs.ts';

/** One reading of a typed path, as the names from the root down. A name may hold `*`. */
interface PathPattern {
  names: string[];
  matchesCase: boolean;
}

/** What a typed path may mean, best first. Nothing need be there. */
export function hostPathsOf({ drives, cwd }: Machine, typed: string): Set<string> {
  const spelled = readDrivePath(typed);
  const onDrive = spelled && toHostPath(drives, spelled.path);
  return new Set([...(onDrive ? [onDrive] : []), resolve(cwd, typed), resolve(cwd, typed.replaceAll('\\', '/'))]);
}

/** The readings to try, best first: letter case only matters where two names differ by nothing else. */
function patternsOf(machine: Machine, typed: string): PathPattern[] {
  const readings = Array.from(hostPathsOf(machine, typed), namesOf);
  const cases = typed.includes('*') ? [false] : [true, false];
  return cases.flatMap((matchesCase) => readings.map((names) => ({ names, matchesCase })));
}

function namesOf(hostPath: string): string[] {
  return hostPath.split(sep).filter(Boolean);
}

function fits({ matchesCase }: PathPattern, wanted: string, name: string): boolean {
  return matchesCase ? wanted === name : matchesWildcard(wanted.toLowerCase(), name.toLowerCase());
}

/** The pattern's names below a path: none if it covers the path, and undefined if it leads elsewhere. */
function namesBelow(pattern: PathPattern, hostPath: string): string[] | undefined {
  const names = namesOf(hostPath);
  const agrees = names
    .slice(0, pattern.names.length)
    .every((name, depth) => fits(pattern, pattern.names[depth] ?? '', name));
  return agrees ? pattern.names.slice(names.length) : undefined;
}

function covers(pattern: PathPattern, hostPath: string): boolean {
  return namesBelow(pattern, hostPath)?.length === 0;
}

/** The names in a folder that may fit a wanted one. A link is not looked into. */
type LookUp = (folder: string, wanted: string) => string[];

function cachedLookUp({ disk }: RunHost): LookUp {
  const listingOf = remembering((folder) =>
    entryAt(disk, folder)?.isDirectory() ? new Listing(disk, folder) : undefined,
  );
  return (folder, wanted) => listingOf(folder)?.match(wanted) ?? [];
}

/** The routes into a step's tree that a pattern names. A rescued thing may be named where it was or where it is. */
function routesIn(step: Transfer, pattern: PathPattern, context: StepContext, lookUp: LookUp): Route[] {
  const { origin, current, restored = [] } = endsOf(step, context);
  const below = namesBelow(pattern, origin) ?? (step.type === 'quarantine' ? undefined : namesBelow(pattern, current));
  if (!below) return [];
  const gone = new Set(restored.map((route) => route.join('/')));
  const descend = (routes: Route[], wanted: string): Route[] =>
    routes
      .flatMap((route) =>
        lookUp(join(current, ...route), wanted)
          .filter((name) => fits(pattern, wanted, name))
          .map((name) => [...route, name]),
      )
      .filter((route) => !gone.has(route.join('/')));
  return below.reduce(descend, [[]]);
}

/** What has been named of one item. */
export interface UndoSelection {
  /** By the host path that each tree had before the run. An empty route is the whole tree. */
  routes: Map<string, Route[]>;
  /** The numbers of the worktree entries whose own path was named. */
  entries: Set<number>;
}

/** The host paths that an entry's back-pointer may mean. */
export function treesOf({ tree, adminDir }: WorktreeEntry, { machine }: StepContext): string[] {
  return pointerReadings(machine, tree, hostPathOf(machine, adminDir));
}

interface ListedStep {
  step: Step;
  item: JournalItem;
  context: StepContext;
}

function selectIn(
  { step, context }: ListedStep,
  pattern: PathPattern,
  selection: UndoSelection,
  lookUp: LookUp,
): boolean {
  if (step.type === 'park') {
    const isNamed = treesOf(step.entry, context)
      .slice(0, 1)
      .some((tree) => covers(pattern, tree));
    if (isNamed) selection.entries.add(step.entry.number);
    return isNamed;
  }
  if (!isTransfer(step)) return false;
  const routes = routesIn(step, pattern, context, lookUp);
  if (routes.length === 0) return false;
  const { origin } = endsOf(step, context);
  for (const route of routes) addTo(selection.routes, origin, route);
  return true;
}

function placesNamedBy({ step, context }: ListedStep): string[] {
  const read = (): string[] =>
    step.type === 'park' ? treesOf(step.entry, context) : isTransfer(step) ? placesOf(step, context) : [];
  return unlessUnreachable(read) ?? [];
}

/** Finds the steps at, above or below a pattern's fixed start, so that naming many paths takes linear time. */
function indexSteps(host: RunHost, { runId, parts }: Run): (pattern: PathPattern) => Set<ListedStep> {
  const [at, below] = [new Map<string, ListedStep[]>(), new Map<string, ListedStep[]>()];
  const keysOf = (names: string[]): string[] =>
    ['', ...names].map((_, depth) => names.slice(0, depth).join('/').toLowerCase());
  for (const { folder, journal } of parts) {
    const { context } = stepContext(host, runId, folder.hostPath);
    for (const listed of journal.items.flatMap((item) => item.steps.map((step) => ({ step, item, context })))) {
      for (const keys of placesNamedBy(listed).map((place) => keysOf(namesOf(place))))
        for (const key of keys) addTo(key === keys.at(-1) ? at : below, key, listed);
    }
  }
  return ({ names }) => {
    const star = names.findIndex((name) => name.includes('*'));
    const keys = keysOf(star < 0 ? names : names.slice(0, star));
    return new Set([...keys.flatMap((key) => at.get(key) ?? []), ...(below.get(keys.at(-1) ?? '') ?? [])]);
  };
}

/** What the typed paths name in a run, and those that name nothing there. */
export function selectPaths(
  host: RunHost,
  run: Run,
  paths: readonly string[],
): { selections: Map<JournalItem, UndoSelection>; absent: string[] } {
  if (paths.includes('')) throw new UserError('A path cannot be empty');
  const selections = new Map<JournalItem, UndoSelection>();
  const [stepsNear, lookUp] = [indexSteps(host, run), cachedLookUp(host)];
  function add(listed: ListedStep, pattern: PathPattern): boolean {
    const selection = selections.get(listed.item) ?? { routes: new Map(), entries: new Set() };
    const isNamed = selectIn(listed, pattern, selection, lookUp);
    if (isNamed) selections.set(listed.item, selection);
    return isNamed;
  }
  const addAll = (pattern: PathPattern): boolean =>
    Array.from(stepsNear(pattern), (listed) => add(listed, pattern)).includes(true);
  const absent = paths.filter((typed) => !patternsOf(host.machine, typed).some(addAll));
  return { selections, absent };
}
