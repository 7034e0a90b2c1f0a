// Undoing part of an item is done by splitting it in two items, and undoing one of them like any other.
import { dirname, join } from 'node:path';
import { entryAt, exists, identityOf, namesIn } from '../../host/file-system.ts';
import { ancestry, placeOf } from '../../paths/drive-map.ts';
import { walkTree } from '../../scan/walk.ts';
import { hostPathOf, locationOf } from '../run-host.ts';
import { shown } from '../safe-files.ts';
import type { Route, Step, StepOf, WorktreeEntry } from '../step.ts';
import type { StepContext } from '../steps/handler.ts';
import { endsOf, isTransfer, placesOf, type Transfer } from '../steps/move.ts';
import type { JournalItem } from '../store/journal.ts';
import { totalSize } from '../store/runs.ts';
import { type UndoSelection, treesOf } from './select.ts';
import { requireSeparable, TreeSet } from './ties.ts';

export interface Split {
  /** What comes back. */
  item: JournalItem;
  /** Undefined when nothing is left. */
  rest: JournalItem | undefined;
  /** The named paths, as reports spell them. */
  paths: string[];
}

/** The routes for each step. A file and the one that it displaced come back together. */
function routesByStep(steps: readonly Step[], { routes }: UndoSelection, context: StepContext): Map<Transfer, Route[]> {
  const transfers = steps.filter(isTransfer).map((step) => ({ step, ...endsOf(step, context) }));
  const filled = new Set(transfers.flatMap(({ origin, current }) => (routes.has(origin) ? current : [])));
  return new Map(
    transfers.flatMap(({ step, origin }) => {
      const named = filled.has(origin) ? [[]] : routes.get(origin);
      return named ? [[step, outermost(named)]] : [];
    }),
  );
}

function outermost(routes: readonly Route[]): Route[] {
  const byName = new Map(routes.map((route) => [route.join('/'), route]));
  return [...byName.values()].filter((route) =>
    route.every((_, depth) => !byName.has(route.slice(0, depth).join('/'))),
  );
}

function routesBelow(top: Route, routes: readonly Route[] = []): Route[] {
  return routes
    .filter((route) => top.every((name, depth) => name === route[depth]))
    .map((route) => route.slice(top.length));
}

/** The step that brings back only what lies at `route` in a tree. */
function narrowed(step: Transfer, route: Route, context: StepContext): Transfer {
  const { machine, disk } = context;
  const below = (location: string): string => locationOf(machine, join(hostPathOf(machine, location), ...route));
  const restored = routesBelow(route, step.restored);
  const split = { within: [...(step.within ?? []), ...route], restored: restored.length > 0 ? restored : undefined };
  if (step.type === 'quarantine')
    return {
      ...step,
      ...split,
      path: below(step.path),
      intendedPath: step.intendedPath && [step.intendedPath, ...route].join('/'),
      clones: routesBelow(route, step.clones),
    };
  const ends = { from: below(step.from), to: below(step.to) };
  if (step.type === 'copy') return { ...step, ...split, ...ends };
  const checkouts = routesBelow(
    route,
    step.checkouts.map((checkout) => checkout.split('/')),
  );
  const identity = identityOf(disk, hostPathOf(machine, ends.to)) ?? '';
  return { ...step, ...split, ...ends, identity, checkouts: checkouts.map((checkout) => checkout.join('/')) };
}

/** Whether a tree will hold nothing but the folders that led to its restored parts. */
function isEmptied(step: Transfer, context: StepContext): boolean {
  const { disk } = context;
  const { current, restored = [] } = endsOf(step, context);
  const parts = new Set(restored.map((route) => join(current, ...route)));
  const shared = new Set([...parts].flatMap((part) => ancestry(dirname(part))));
  const isGone = (path: string): boolean =>
    parts.has(path) ||
    (shared.has(path) &&
      entryAt(disk, path)?.isDirectory() === true &&
      namesIn(disk, path).every((name) => isGone(join(path, name))));
  return isGone(current);
}

export function split(item: JournalItem, selection: UndoSelection, context: StepContext): Split {
  const { steps } = item;
  const routes = routesByStep(steps, selection, context);
  const named = new Map(
    Array.from(routes, ([step, list]) => [
      step,
      list.map((route) => (route.length > 0 ? narrowed(step, route, context) : step)),
    ]),
  );
  const namedSteps = [...named.values()].flat();
  const belongsToPart = memberTest(namedSteps, steps, selection, context);

  const [partSteps, restSteps]: [Step[], Step[]] = [[], []];
  for (const step of steps) {
    const own = isTransfer(step) ? named.get(step) : undefined;
    if (!own || !isTransfer(step)) (belongsToPart(step) ? partSteps : restSteps).push(step);
    else if (own[0] === step) partSteps.push(step);
    else {
      const remainder = { ...step, restored: [...(step.restored ?? []), ...(routes.get(step) ?? [])] };
      restSteps.push(remainder);
      for (const piece of own) partSteps.push(piece);
    }
  }

  const paths = namedPaths(namedSteps, partSteps, context);
  const holdsMore = (step: Step): boolean => 'entry' in step || (isTransfer(step) && !isEmptied(step, context));
  if (!restSteps.some((step) => 'entry' in step || isTransfer(step)))
    return { item, rest: undefined, paths: [item.path] };

  requireSeparable(namedSteps, steps, context);
  if (!restSteps.some(holdsMore))
    return { item: { ...item, steps: [...restSteps, ...partSteps] }, rest: undefined, paths };
  const stored = namedSteps.flatMap((step) => (step.type === 'quarantine' ? endsOf(step, context).current : []));
  const size = totalSize(
    stored.filter((path) => exists(context.disk, path)).map((path) => walkTree(context.disk, placeOf([], path))),
  );
  return {
    item: { path: paths[0] ?? item.path, ...size, risks: {}, steps: partSteps },
    rest: {
      ...item,
      files: Math.max(0, item.files - size.files),
      bytes: Math.max(0, item.bytes - size.bytes),
      steps: restSteps,
    },
    paths,
  };
}

/** Tells which of the steps that move nothing serve the named trees: their entries, pointers and emptied folders. */
function memberTest(
  named: readonly Transfer[],
  steps: readonly Step[],
  selection: UndoSelection,
  context: StepContext,
): (step: Step) => boolean {
  const { machine } = context;
  const trees = new TreeSet(
    named.flatMap((step) => placesOf(step, context)),
    context,
  );
  const origins = new Map(steps.flatMap((step) => (step.type === 'quarantine' ? [[step.slot, step]] : [])));
  const stowedFrom = ({ tree, route }: StepOf<'stow-gitfile'>): string => {
    const holder = origins.get(tree);
    return holder ? join(endsOf(holder, context).origin, ...route) : tree;
  };

  // An entry whose tree is in the quarantine follows that tree, however its back-pointer spells it.
  const stows = steps.filter((step) => step.type === 'stow-gitfile');
  const follows = new Map(
    stows.flatMap((stow) =>
      stow.owner?.depth === 0 ? [[stow.owner.entry.number, trees.holds(stowedFrom(stow))]] : [],
    ),
  );
  const isNamed = (entry: WorktreeEntry): boolean =>
    selection.entries.has(entry.number) ||
    [hostPathOf(machine, entry.adminDir), ...treesOf(entry, context)].some((path) => trees.holds(path));
  const entries = steps.flatMap((step) => (step.type === 'park' || step.type === 'unlock' ? step.entry : []));
  const own = entries.filter((entry) => follows.get(entry.number) ?? isNamed(entry));
  const numbers = new Set(own.map(({ number }) => number));
  const adminDirs = new TreeSet(
    own.map(({ adminDir }) => hostPathOf(machine, adminDir)),
    context,
  );

  return (step) => {
    if ('entry' in step) return numbers.has(step.entry.number);
    if (step.type === 'stow-gitfile') return trees.holds(stowedFrom(step));
    if (step.type === 'relink') return [trees, adminDirs].some((set) => set.holds(hostPathOf(machine, step.file)));
    return step.type === 'remove-folder' && trees.holds(hostPathOf(machine, step.path));
  };
}

function namedPaths(named: readonly Transfer[], partSteps: readonly Step[], context: StepContext): string[] {
  const filled = new Set(named.map((step) => endsOf(step, context).current));
  const origins = named.map((step) => endsOf(step, context).origin).filter((origin) => !filled.has(origin));
  const trees = new TreeSet(origins, context);
  const stale = partSteps.flatMap((step) => {
    const readings = step.type === 'park' ? treesOf(step.entry, context) : [];
    return readings.some((tree) => trees.holds(tree)) ? [] : readings.slice(0, 1);
  });
  return [...new Set([...origins, ...stale])].map((hostPath) => shown(context, hostPath));
}
