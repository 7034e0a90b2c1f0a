// From the paths that a user names to the parts of a run that they mean. A run's things may not exist where they are named.
import { UserError } from '../../host/errors.ts';
import { entryAt, namesIn } from '../../host/file-system.ts';
import { readingsOf } from '../../host/locate.ts';
import { join, sep } from 'node:path';
import { matchesWildcard } from '../../paths/wildcard.ts';
import type { Machine } from '../../scan/machine.ts';
import { linkReadings } from '../../worktree/link-files.ts';
import { stepContext } from '../execute.ts';
import { hostPathOf, type RunHost } from '../run-host.ts';
import type { Route, Step, WorktreeEntry } from '../step.ts';
import type { StepContext } from '../steps/handler.ts';
import { endsOf, isTransfer, type Transfer } from '../steps/move.ts';
import type { JournalItem } from '../store/journal.ts';
import type { Run } from '../store/runs.ts';

/** One reading of a typed path, as the names from the root down. A name may hold `*`. */
interface PathPattern {
  names: string[];
  matchesCase: boolean;
}

/** The readings to try, best first: letter case only matters where two names differ by nothing else. */
function patternsOf(machine: Machine, typed: string): PathPattern[] {
  const readings = readingsOf(machine, typed, machine.cwd).map(namesOf);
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

/** The routes into a step's tree that a pattern names. A rescued thing may be named where it was or where it is. */
function routesIn(step: Transfer, pattern: PathPattern, context: StepContext): Route[] {
  const { disk } = context;
  const { origin, current, restored = [] } = endsOf(step, context);
  const below = namesBelow(pattern, origin) ?? (step.type === 'quarantine' ? undefined : namesBelow(pattern, current));
  if (!below) return [];
  const gone = new Set(restored.map((route) => route.join('/')));
  const descend = (routes: Route[], wanted: string): Route[] =>
    routes
      .filter((route) => entryAt(disk, join(current, ...route))?.isDirectory())
      .flatMap((route) =>
        namesIn(disk, join(current, ...route))
          .filter((name) => fits(pattern, wanted, name))
          .map((name) => [...route, name]),
      )
      .filter((route) => !gone.has(route.join('/')));
  return below.reduce(descend, [[]]);
}

/** What has been named of one item. */
export interface Selection {
  /** By the host path that each tree had before the run. An empty route is the whole tree. */
  routes: Map<string, Route[]>;
  /** The numbers of the worktree entries whose own path was named. */
  entries: Set<number>;
}

/** The host paths that an entry's back-pointer may mean. */
export function treesOf({ tree, adminDir }: WorktreeEntry, { machine }: StepContext): string[] {
  return linkReadings(machine, tree, hostPathOf(machine, adminDir));
}

function selectIn(step: Step, pattern: PathPattern, selection: Selection, context: StepContext): boolean {
  if (step.type === 'park') {
    const isNamed = treesOf(step.entry, context)
      .slice(0, 1)
      .some((tree) => covers(pattern, tree));
    if (isNamed) selection.entries.add(step.entry.number);
    return isNamed;
  }
  if (!isTransfer(step)) return false;
  const routes = routesIn(step, pattern, context);
  if (routes.length === 0) return false;
  const { origin } = endsOf(step, context);
  selection.routes.set(origin, [...(selection.routes.get(origin) ?? []), ...routes]);
  return true;
}

/** Adds what a typed path names to `selections`, and says whether that was anything. */
export function selectPath(host: RunHost, run: Run, typed: string, selections: Map<JournalItem, Selection>): boolean {
  if (!typed) throw new UserError('A path cannot be empty');
  return patternsOf(host.machine, typed).some((pattern) => {
    let isFound = false;
    for (const { folder, journal } of run.parts) {
      const { context } = stepContext(host, run.runId, folder.hostPath);
      for (const item of journal.items) {
        const selection = selections.get(item) ?? { routes: new Map(), entries: new Set() };
        if (item.steps.filter((step) => selectIn(step, pattern, selection, context)).length === 0) continue;
        selections.set(item, selection);
        isFound = true;
      }
    }
    return isFound;
  });
}
