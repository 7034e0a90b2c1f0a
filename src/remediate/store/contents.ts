// What a run took away, as a list for a person to choose from.
import { basename } from 'node:path';
import { entryAt, namesIn } from '../../host/file-system.ts';
import { childOf, hostSegmentsBelow, type Place, pathBelow } from '../../paths/drive-map.ts';
import { walkTree } from '../../scan/walk.ts';
import { isBareRepository } from '../../worktree/registrations.ts';
import { stepContext } from '../execute.ts';
import { treesOf } from '../partial/select.ts';
import { displayed, type RunHost, unlessUnreachable } from '../run-host.ts';
import { explain, shown } from '../safe-files.ts';
import type { Step, StepOf } from '../step.ts';
import type { StepContext } from '../steps/handler.ts';
import { endsOf, isTransfer, type Transfer } from '../steps/move.ts';
import { type Run, type Size, totalSize } from './runs.ts';

/** One thing that `undo RUN PATH` can bring back. */
export interface RunEntry extends Size {
  /** Where it was, and would come back to. */
  path: string;
  action: 'quarantined' | 'displaced' | 'moved' | 'copied' | 'deregistered';
  /** Where it is now. Null for a worktree's entry that had no tree, and for what is gone. */
  currentPath: string | null;
  /** The git checkouts in it. */
  checkouts: string[];
  /** What lies directly in a quarantined folder, largest first. */
  children: (Size & { path: string })[];
  /** Why it could not be looked at. */
  reason?: string;
}

const NOTHING = { files: 0, bytes: 0, currentPath: null, checkouts: [], children: [] };

export function contentsOf(host: RunHost, run: Run): RunEntry[] {
  return run.parts.flatMap(({ folder, journal }) => {
    const { context } = stepContext(host, run.runId, folder.hostPath);
    return journal.items.flatMap(({ steps }) => entriesOf(steps, context));
  });
}

/** A tree that a step took, or a stale entry, which has no place now. */
interface Taken {
  step: Transfer | StepOf<'park'>;
  /** Where it was. */
  path: string;
  /** Undefined too where its drive is not mounted. */
  current: string | undefined;
}

export function takenBy(steps: readonly Step[], context: StepContext): Taken[] {
  const withTree = new Set(steps.map((step) => step.type === 'stow-gitfile' && step.owner?.entry.number));
  return steps.flatMap((step): Taken[] => {
    if (step.type === 'park' && !withTree.has(step.entry.number)) {
      const [tree] = unlessUnreachable(() => treesOf(step.entry, context)) ?? [];
      return [{ step, path: tree ? shown(context, tree) : step.entry.tree, current: undefined }];
    }
    // The original of a copy comes back when the copy is withdrawn.
    if (!isTransfer(step) || ('receipt' in step && step.receipt)) return [];
    const path = displayed('from' in step ? step.from : step.path);
    return [{ step, path, current: unlessUnreachable(() => endsOf(step, context).current) }];
  });
}

function entriesOf(steps: readonly Step[], context: StepContext): RunEntry[] {
  const stows = steps.filter((step) => step.type === 'stow-gitfile');
  return takenBy(steps, context).map(({ step, path }): RunEntry => {
    if (step.type === 'park') return { path, action: 'deregistered', ...NOTHING };
    const stowed = stows.flatMap(({ tree, route }) =>
      step.type === 'quarantine' && tree === step.slot && !step.within ? pathBelow(path, ...route.slice(0, -1)) : [],
    );
    try {
      const found = measure(step, path, context);
      return { path, action: actionOf(step), ...found, checkouts: [...stowed, ...found.checkouts].sort() };
    } catch (error) {
      return { path, action: actionOf(step), ...NOTHING, reason: explain(context, error) };
    }
  });
}

function actionOf(step: Transfer): RunEntry['action'] {
  if (step.type === 'quarantine') return step.displaced ? 'displaced' : 'quarantined';
  return step.type === 'move' ? 'moved' : 'copied';
}

function measure(step: Transfer, path: string, context: StepContext): Omit<RunEntry, 'path' | 'action'> {
  const { disk, keepGoing } = context;
  const { current } = endsOf(step, context);
  const stats = entryAt(disk, current);
  if (!stats) return NOTHING;
  const top: Place = { path, hostPath: current };
  const opens = step.type === 'quarantine' && stats.isDirectory() && !isBareRepository({ files: disk }, current);
  const places = opens ? namesIn(disk, current).map((name) => childOf(top, name)) : [top];
  const trees = places.map((place) => ({ place, ...walkTree(disk, place, { keepGoing }) }));
  const formerPath = (hostPath: string): string => pathBelow(path, ...(hostSegmentsBelow(current, hostPath) ?? []));
  const checkouts = trees.flatMap(({ place, gitFolders }) =>
    basename(place.hostPath) === '.git' ? [path] : gitFolders.map(({ hostPath }) => formerPath(hostPath)),
  );
  const children = opens
    ? trees.map(({ place, files, bytes }) => ({ path: formerPath(place.hostPath), files, bytes }))
    : [];
  return {
    ...totalSize(trees),
    currentPath: shown(context, current),
    checkouts,
    children: children.sort((left, right) => right.bytes - left.bytes),
  };
}
