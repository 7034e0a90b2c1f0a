import { exists } from '../host/file-system.ts';
import { childOf, type Place } from '../paths/drive-map.ts';
import { runSteps } from './interpreter.ts';
import { FORMAT_VERSION, type Journal, writeJournal } from './store/journal.ts';
import type { Item, Outcome, PlannedItem } from './plan.ts';
import type { RunPart } from './store/runs.ts';
import { explain } from './safe-files.ts';
import type { StepContext } from './steps/handler.ts';
import { createRunFolder, newRunId, removeRunFolder, slotsIn } from './store/store.ts';
import { locationOf, type RunHost } from './run-host.ts';

export interface RunResult {
  /** Null when nothing is left to undo. */
  runId: string | null;
  outcomes: Outcome[];
}

export async function execute(
  host: RunHost,
  command: Journal['command'],
  items: PlannedItem[],
  project?: Place,
): Promise<RunResult> {
  const now = new Date();
  const header = {
    formatVersion: FORMAT_VERSION,
    runId: newRunId(now),
    command,
    createdAt: now.toISOString(),
    project: project && locationOf(host.machine, project.hostPath),
  } as const;

  const stores = [...new Map(items.map(({ store }) => [store.hostPath, store])).values()];
  const outcomes: Outcome[] = [];
  const opened: RunPart[] = [];

  // Every journal first: a run that dies between two drives must not look complete.
  for (const store of stores) {
    const folder = childOf(store, header.runId);
    const journal: Journal = {
      ...header,
      state: 'running',
      items: items.filter((item) => item.store.hostPath === store.hostPath),
    };
    try {
      writeJournal(host, createRunFolder(host, store, header.runId), journal);
      opened.push({ folder, journal });
    } catch (error) {
      const reason = `the journal could not be written, so nothing was changed: ${explain(host, error)}`;
      outcomes.push(...journal.items.map(({ path }): Outcome => ({ path, outcome: 'failed', reason })));
      // If this fails too, it leaves no more than an empty run.
      settle(host, folder, { ...journal, items: [] });
    }
  }
  for (const part of opened) outcomes.push(...(await executePart(host, part)));
  return { runId: opened.some(({ folder }) => exists(host.disk, folder.hostPath)) ? header.runId : null, outcomes };
}

async function executePart(host: RunHost, { folder, journal }: RunPart): Promise<Outcome[]> {
  const { runId } = journal;
  const outcomes: Outcome[] = [];
  const kept: Item[] = [];
  let state: Journal['state'] = 'complete';

  for (const item of journal.items) {
    const { context, notes } = stepContext(host, runId, folder.hostPath);
    const failure = await runSteps(item.steps, context);
    if (!failure) {
      kept.push(item);
      outcomes.push({ path: item.path, outcome: 'done', reason: notes() });
    } else if ('rollbackCause' in failure) {
      kept.push(item);
      state = 'running';
      const stuck = `Taking it back failed too (${explain(host, failure.rollbackCause)}); once that is mended, undo run ${runId}`;
      outcomes.push({ path: item.path, outcome: 'failed', reason: `${explain(host, failure.cause)}. ${stuck}` });
    } else {
      const aftermath = notes() ? `It was rolled back, but ${notes()}` : 'It was left as it was';
      outcomes.push({ path: item.path, outcome: 'failed', reason: `${explain(host, failure.cause)}. ${aftermath}` });
    }
  }
  return [...outcomes, ...settle(host, folder, { ...journal, state, items: kept })];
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
