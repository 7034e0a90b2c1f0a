import { exists } from '../host/file-system.ts';
import { childOf, type Place, placeOf } from '../paths/drive-map.ts';
import { runSteps } from './interpreter.ts';
import { FORMAT_VERSION, type Journal, writeJournal } from './store/journal.ts';
import type { ItemRecord, Outcome, Plan, PlannedItem } from './plan.ts';
import type { RunPart } from './store/runs.ts';
import { explain, explainFailure } from './safe-files.ts';
import type { StepContext } from './steps/handler.ts';
import { createRunFolder, newRunId, removeRunFolder, slotsIn } from './store/store.ts';
import { hostPathOf, locationOf, type RunHost } from './run-host.ts';

export interface RunResult {
  /** Null when nothing is left to undo. */
  runId: string | null;
  outcomes: Outcome[];
}

export async function execute(host: RunHost, { command, items, project }: Plan): Promise<RunResult> {
  const now = new Date();
  const runId = newRunId(now);
  const header = {
    formatVersion: FORMAT_VERSION,
    runId,
    command,
    createdAt: now.toISOString(),
    project: project && locationOf(host.machine, project.hostPath),
  } as const;

  const stores = new Map(items.flatMap((item) => storesOf(host, item)).map((store) => [store.hostPath, store]));
  const unwritten = new Map<string, string>();
  const opened: RunPart[] = [];

  // Every journal first: a run that dies between two drives must not look complete.
  for (const store of stores.values()) {
    const folder = childOf(store, runId);
    const own = items.filter((item) => item.store.hostPath === store.hostPath);
    const journal: Journal = { ...header, state: 'running', items: own };
    try {
      writeJournal(host, createRunFolder(host, store, runId, project), journal);
      opened.push({ folder, journal });
    } catch (error) {
      const reason = `the journal could not be written, so nothing was changed: ${explain(host, error)}`;
      unwritten.set(store.hostPath, reason);
      // If this fails too, it leaves no more than an empty run.
      settle(host, folder, { ...journal, items: [] });
    }
  }

  const outcomes: Outcome[] = [];
  const leftNoTrace = new Set<ItemRecord>();
  let state: Journal['state'] = 'complete';
  for (const item of items) {
    const [reason] = storesOf(host, item).flatMap(({ hostPath }) => unwritten.get(hostPath) ?? []);
    const attempt: Attempt = reason ? { reason, left: 'nothing' } : await executeItem(host, runId, item);
    outcomes.push({ path: item.path, outcome: attempt.left === 'all' ? 'done' : 'failed', reason: attempt.reason });
    if (attempt.left === 'nothing') leftNoTrace.add(item);
    if (attempt.left === 'some') state = 'running';
  }
  for (const { folder, journal } of opened) {
    const kept = journal.items.filter((item) => !leftNoTrace.has(item));
    outcomes.push(...settle(host, folder, { ...journal, state, items: kept }));
  }
  return { runId: opened.some(({ folder }) => exists(host.disk, folder.hostPath)) ? runId : null, outcomes };
}

/** A file that is displaced on another volume is quarantined there. */
function storesOf({ machine }: RunHost, { store, steps }: PlannedItem): Place[] {
  const others = new Set(steps.flatMap((step) => (step.type === 'quarantine' && step.store) || []));
  return [store, ...Array.from(others, (other) => placeOf(machine.drives, hostPathOf(machine, other)))];
}

interface Attempt {
  /** How much of the item's steps stays taken. */
  left: 'all' | 'some' | 'nothing';
  reason: string | null;
}

async function executeItem(host: RunHost, runId: string, { store, steps }: PlannedItem): Promise<Attempt> {
  const { context, notes } = stepContext(host, runId, childOf(store, runId).hostPath);
  const failure = await runSteps(steps, context);
  if (!failure) return { left: 'all', reason: notes() };
  const cause = await explainFailure(host, failure.cause);
  if ('rollbackCause' in failure) {
    const stuck = `Taking it back failed too (${explain(host, failure.rollbackCause)})`;
    return { left: 'some', reason: `${cause}. ${stuck}; once that is mended, undo run ${runId}` };
  }
  const aftermath = notes() ? `It was rolled back, but ${notes()}` : 'It was left as it was';
  return { left: 'nothing', reason: `${cause}. ${aftermath}` };
}

export function stepContext(
  host: RunHost,
  runId: string,
  runFolder: string,
): { context: StepContext; notes: () => string | null } {
  const notes: string[] = [];
  return {
    context: { ...host, runId, runFolder, note: (text) => void notes.push(text) },
    notes: () => notes.join('; ') || null,
  };
}

/** Records what a run still holds, or removes its folder if that is nothing. Returns an outcome only on failure. */
export function settle(host: RunHost, folder: Place, journal: Journal): Outcome[] {
  try {
    if (journal.items.length + slotsIn(host.disk, folder.hostPath).length === 0) removeRunFolder(host, folder.hostPath);
    else writeJournal(host, folder.hostPath, journal);
    return [];
  } catch (error) {
    const reason = `the journal could not be closed: ${explain(host, error)}. Nothing is lost, and undo still works`;
    return [{ path: folder.path, outcome: 'failed', reason }];
  }
}
