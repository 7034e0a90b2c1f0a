import { dirname } from 'node:path';
import { UserError } from '../host/errors.ts';
import { targetIdentityOf } from '../host/file-system.ts';
import { isDriveRoot } from '../paths/drive-map.ts';
import { settle, stepContext } from './execute.ts';
import { obstacleTo, reverseSteps } from './interpreter.ts';
import { writeJournal } from './store/journal.ts';
import type { Item, Outcome } from './plan.ts';
import { findRun, type History, type Run, type RunPart, requireReadable, unseenRuns } from './store/runs.ts';
import { explain } from './safe-files.ts';
import { heldByCaller } from './steps/move.ts';
import { slotsIn } from './store/store.ts';
import { displayed, hostPathOf, type RunHost } from './run-host.ts';

export interface UndoPlan {
  command: 'undo';
  /** Undefined when there is none. */
  run: Run | undefined;
  /** Latest first, as they will be reversed. */
  items: { part: RunPart; item: Item }[];
  refusals: Outcome[];
}

export async function planUndo(host: RunHost, history: History, typedRun?: string): Promise<UndoPlan> {
  const run = typedRun === undefined ? history.runs[0] : findRun(history, typedRun);
  if (!run) return { command: 'undo', run, items: [], refusals: unseenRuns(history) };
  requireReadable(run);
  if (run.state === 'partly-purged') {
    throw new UserError(
      `Run ${run.runId} is partly purged, so it cannot be undone`,
      `Finish that with drive-litter purge ${run.runId}.`,
    );
  }
  const plan: UndoPlan = { command: 'undo', run, items: [], refusals: [] };
  for (const part of run.parts.toReversed()) {
    const { context } = stepContext(host, run.runId, part.folder.hostPath);
    const held = heldByCaller(part.folder.hostPath, host) ?? movedProject(host, part);
    for (const item of part.journal.items.toReversed()) {
      const reason =
        held ??
        (await obstacleTo(item.steps, context, part.journal.state === 'complete').catch((error: unknown) =>
          explain(host, error),
        ));
      if (reason) plan.refusals.push({ path: item.path, outcome: 'refused', reason });
      else plan.items.push({ part, item });
    }
  }
  return plan;
}

/** A journal's paths are absolute, so undo would build the project's old folder anew, or write into its original. */
function movedProject({ machine, disk }: RunHost, { folder, journal: { project } }: RunPart): string | undefined {
  if (!project) return undefined;
  const holder = dirname(dirname(folder.hostPath));
  const isAtDriveRoot = isDriveRoot(machine.drives, holder);
  const identity = targetIdentityOf(disk, hostPathOf(machine, project));
  if (identity && (isAtDriveRoot || identity === targetIdentityOf(disk, holder))) return undefined;
  return `the project was at ${displayed(project)}; move it back, or take the files from ${folder.path} by hand`;
}

export async function undo(host: RunHost, { run, items }: UndoPlan): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  // A folder that only keeps files for another drive's journal is closed last.
  const hasItems = ({ journal }: RunPart): number => Number(journal.items.length > 0);
  for (const part of (run?.parts ?? []).toSorted((left, right) => hasItems(left) - hasItems(right)).toReversed()) {
    const share = items.filter((planned) => planned.part === part).map(({ item }) => item);
    if (share.length > 0 || part.journal.items.length === 0) outcomes.push(...(await undoPart(host, part, share)));
  }
  return outcomes;
}

async function undoPart(host: RunHost, { folder, journal }: RunPart, items: Item[]): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  const remaining = new Set<Item>(journal.items);
  let { state } = journal;
  try {
    writeJournal(host, folder.hostPath, { ...journal, state: 'undoing' });
  } catch (error) {
    const reason = `the journal could not be written, so nothing was changed: ${explain(host, error)}`;
    return [{ path: folder.path, outcome: 'failed', reason }];
  }

  for (const item of items) {
    const { context, notes } = stepContext(host, journal.runId, folder.hostPath);
    try {
      await reverseSteps(item.steps, context);
      remaining.delete(item);
      outcomes.push({ path: item.path, outcome: 'done', reason: notes() });
    } catch (error) {
      state = 'undoing';
      const reason = [explain(host, error), notes(), 'Nothing is lost: run undo again to finish']
        .filter(Boolean)
        .join('. ');
      outcomes.push({ path: item.path, outcome: 'failed', reason });
    }
  }

  if (remaining.size === 0 && slotsIn(host.disk, folder.hostPath).length > 0) {
    state = 'complete';
    outcomes.push({
      path: folder.path,
      outcome: 'refused',
      reason: 'it holds files that its journal does not list, so it was kept',
    });
  }
  return [...outcomes, ...settle(host, folder, { ...journal, state, items: [...remaining] })];
}
