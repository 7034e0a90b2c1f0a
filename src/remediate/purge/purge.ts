// A journal cannot turn a purge on anything else: every path here is built from the run's own id and folders.
import { dirname, join } from 'node:path';
import { errorCode, UserError } from '../../host/errors.ts';
import { entryAt, exists } from '../../host/file-system.ts';
import { deleteTree } from '../delete-tree.ts';
import { stepContext } from '../execute.ts';
import type { Outcome } from '../plan.ts';
import type { RunHost } from '../run-host.ts';
import { explain, removeIfEmpty, renameWithoutOverwriting } from '../safe-files.ts';
import { slotsOf, type WorktreeEntry } from '../step.ts';
import { pathsOf, vanishedParent } from '../steps/entry.ts';
import type { StepContext } from '../steps/handler.ts';
import { dropPins } from '../steps/pin.ts';
import { type JournalItem, markPurging, writeJournal } from '../store/journal.ts';
import type { Run, RunPart } from '../store/runs.ts';
import { DISCARDED_SLOT, removeRunFolder, slotsIn } from '../store/store.ts';
import type { PurgePlan } from './plan.ts';

export async function purge(host: RunHost, { runs }: PurgePlan): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  // Whole runs first: they need no free space, and make some.
  for (const { run, isWhole, deletions } of runs.toSorted(
    (left, right) => Number(right.isWhole) - Number(left.isWhole),
  )) {
    for (const part of run.parts) {
      const { path, hostPath } = part.folder;
      const deletion = deletions.find(({ folder }) => folder.hostPath === hostPath);
      if (!deletion) continue;
      const { context, notes } = stepContext(host, run.runId, hostPath);
      try {
        await context.checkpoint();
        if (isWhole) await purgeFolder(run, part, context);
        else await purgeItems(run, part, new Set(deletion.indexes), context);
        outcomes.push({ path, outcome: 'done', reason: notes() });
      } catch (error) {
        outcomes.push({ path, outcome: 'failed', reason: `${explain(host, error)}. Run purge again to finish` });
      }
    }
  }
  return outcomes;
}

async function purgeFolder({ parts }: Run, { journal }: RunPart, context: StepContext): Promise<void> {
  const { disk, runFolder } = context;
  // From here on the run is not whole, and undo must know that on each of its drives.
  for (const { folder } of parts) markPurging(context, folder.hostPath);
  for (const slot of slotsIn(disk, runFolder)) await deleteTree(context, join(runFolder, slot));
  await dropEntries(journal.items, context);
  removeRunFolder(context, runFolder);
}

async function purgeItems(
  run: Run,
  { journal }: RunPart,
  indexes: ReadonlySet<number>,
  context: StepContext,
): Promise<void> {
  if (indexes.size === 0) return;
  const { runFolder } = context;
  const leaving = journal.items.filter((_, index) => indexes.has(index));
  const trees = slotsOf(leaving.flatMap(({ steps }) => steps))
    .flatMap((slot) => run.parts.map(({ folder }) => join(folder.hostPath, slot)))
    .filter((tree) => exists(context.disk, tree));
  const items = journal.items.map(
    (item, index): JournalItem => (indexes.has(index) ? { ...item, state: 'purging' } : item),
  );
  await makingRoomFrom(trees, () => writeJournal(context, runFolder, { ...journal, items }), context);

  for (const tree of [...trees, join(runFolder, DISCARDED_SLOT)]) await deleteTree(context, tree);
  await dropEntries(leaving, context);
  const staying = items.filter((_, index) => !indexes.has(index));
  if (staying.length + slotsIn(context.disk, runFolder).length === 0) removeRunFolder(context, runFolder);
  else writeJournal(context, runFolder, { ...journal, items: staying });
}

/** On a full drive, trees go until the journal fits. Each loses its name first, so that undo never finds half of one. */
async function makingRoomFrom(trees: readonly string[], write: () => void, context: StepContext): Promise<void> {
  for (const tree of trees) {
    try {
      return write();
    } catch (error) {
      if (errorCode(error) !== 'ENOSPC' && errorCode(error) !== 'EDQUOT') throw error;
    }
    const discarded = join(dirname(tree), DISCARDED_SLOT);
    await deleteTree(context, discarded);
    renameWithoutOverwriting(context, tree, discarded);
    await deleteTree(context, discarded);
  }
  write();
}

async function dropEntries(items: readonly JournalItem[], context: StepContext): Promise<void> {
  for (const { entry } of items.flatMap(({ steps }) => steps.filter((step) => step.type === 'park'))) {
    const lost = whyOutOfReach(entry, context);
    if (lost) {
      context.note(`${lost}, so its pins and its parked entry were left`);
      continue;
    }
    const { parkedDir } = pathsOf(entry, context);
    if (entryAt(context.disk, dirname(parkedDir))?.isDirectory()) await deleteTree(context, parkedDir);
    removeIfEmpty(context, dirname(parkedDir));
    await dropPins(entry, context);
  }
}

function whyOutOfReach(entry: WorktreeEntry, context: StepContext): string | undefined {
  try {
    return vanishedParent(entry, context);
  } catch (error) {
    if (error instanceof UserError) return error.message;
    throw error;
  }
}
