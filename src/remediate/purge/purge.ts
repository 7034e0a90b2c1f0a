// A journal cannot turn a purge on anything else: every path here is built from the run's own id and folders.
import { basename, dirname, join } from 'node:path';
import { errorCode, UserError } from '../../host/errors.ts';
import { entryAt } from '../../host/file-system.ts';
import { deleteTree } from '../delete-tree.ts';
import { stepContext } from '../execute.ts';
import type { Outcome } from '../plan.ts';
import type { RunHost } from '../run-host.ts';
import { explain, openForChanges, removeIfEmpty, renameWithoutOverwriting } from '../safe-files.ts';
import { slotsOf, type WorktreeEntry } from '../step.ts';
import { pathsOf, vanishedParent } from '../steps/entry.ts';
import type { StepContext } from '../steps/handler.ts';
import { returnLfsContent } from '../steps/lfs-content.ts';
import { dropPins } from '../steps/pin.ts';
import { type JournalItem, markPurging, writeJournal } from '../store/journal.ts';
import type { Run, RunPart } from '../store/runs.ts';
import { DISCARDED_SLOT, removeRunFolder, slotsIn } from '../store/store.ts';
import { foldersAround, isNeededForProof, type StoredTree, storedTreesOf } from './deletable.ts';
import { discardsWork, type PurgedRun, type PurgePlan, type Share } from './plan.ts';

export async function purge(host: RunHost, { runs }: PurgePlan): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  // Whole runs first: they need no free space, and make some.
  for (const purged of runs.toSorted((left, right) => Number(right.isWhole) - Number(left.isWhole))) {
    const { run, isWhole, deletions } = purged;
    for (const part of run.parts) {
      const { path, hostPath } = part.folder;
      const deletion = deletions.find(({ folder }) => folder.hostPath === hostPath);
      if (!deletion) continue;
      const { context, notes } = stepContext(host, run.runId, hostPath);
      try {
        await context.checkpoint();
        if (isWhole) await purgeFolder(purged, part, context);
        else await purgeItems(run, part, deletion.items, context);
        outcomes.push({ path, outcome: 'done', reason: notes() });
      } catch (error) {
        outcomes.push({ path, outcome: 'failed', reason: `${explain(host, error)}. Run purge again to finish` });
      }
    }
  }
  return outcomes;
}

async function purgeFolder({ run, deletions }: PurgedRun, { journal }: RunPart, context: StepContext): Promise<void> {
  const { disk, runFolder } = context;
  const isSpare = !deletions.some(discardsWork);
  // From here on the run is not whole, and undo must know that on each of its drives.
  for (const { folder } of run.parts) markPurging(context, folder.hostPath, isSpare);
  const last = new Set(journal.items.flatMap(({ steps }) => slotsOf(steps.filter(isNeededForProof))));
  for (const slot of slotsIn(disk, runFolder).sort((left, right) => Number(last.has(left)) - Number(last.has(right))))
    await deleteTree(context, join(runFolder, slot));
  await dropEntries(journal.items, context);
  removeRunFolder(context, runFolder);
}

/** Deletes some items of one journal, or parts of them. The others can still be undone. */
export async function purgeItems(
  run: Run,
  { journal }: RunPart,
  shares: readonly Share[],
  context: StepContext,
): Promise<void> {
  const { runFolder } = context;
  const now = new Date().toISOString();
  const shareAt = new Map(shares.map((share) => [share.index, share]));
  const staying = journal.items.flatMap((listed, index) =>
    shareAt.has(index) ? (shareAt.get(index)?.rest ?? []) : listed,
  );
  const leaving = shares.map(
    ({ item, reasons }): JournalItem => ({ ...item, state: 'purging', ...(reasons.length === 0 && { provenAt: now }) }),
  );
  const trees = storedTreesOf(
    context,
    run,
    leaving.flatMap(({ steps }) => steps),
  );
  const begin = (): void => writeJournal(context, runFolder, { ...journal, items: [...staying, ...leaving] });
  await makingRoomFrom(trees, begin, context);

  for (const tree of trees) await fromItsFolder(tree, context, () => deleteTree(context, tree.hostPath));
  await deleteTree(context, join(runFolder, DISCARDED_SLOT));
  await dropEntries(leaving, context);
  // The rest of a tree may have been undone while a part of it waited for its purge to be finished.
  const listed = new Set(staying.flatMap(({ steps }) => slotsOf(steps)));
  for (const folders of trees.map(foldersAround))
    if (!listed.has(basename(folders.at(-1) ?? ''))) for (const folder of folders) removeIfEmpty(context, folder);
  if (staying.length + slotsIn(context.disk, runFolder).length === 0) removeRunFolder(context, runFolder);
  else writeJournal(context, runFolder, { ...journal, items: staying });
}

/** A part may lie in a read-only folder. */
async function fromItsFolder({ hostPath }: StoredTree, context: StepContext, take: () => Promise<void>): Promise<void> {
  const closeAgain = openForChanges(context, dirname(hostPath));
  await take().finally(closeAgain);
}

/** On a full drive, trees go until the journal fits. Each loses its name first, so that undo never finds half of one. */
async function makingRoomFrom(trees: readonly StoredTree[], write: () => void, context: StepContext): Promise<void> {
  for (const { runFolder, hostPath } of trees) {
    try {
      return write();
    } catch (error) {
      if (errorCode(error) !== 'ENOSPC' && errorCode(error) !== 'EDQUOT') throw error;
    }
    const discarded = join(runFolder, DISCARDED_SLOT);
    await deleteTree(context, discarded);
    renameWithoutOverwriting(context, hostPath, discarded);
    await deleteTree(context, discarded);
  }
  write();
}

async function dropEntries(items: readonly JournalItem[], context: StepContext): Promise<void> {
  for (const { entry } of items.flatMap(({ steps }) => steps.filter((step) => step.type === 'park'))) {
    const lost = whyOutOfReach(entry, context);
    if (lost) {
      context.note(`${lost}, so what it keeps for the worktree was left`);
      continue;
    }
    const { parkedDir } = pathsOf(entry, context);
    if (entryAt(context.disk, dirname(parkedDir))?.isDirectory()) {
      await returnLfsContent(entry, context);
      await deleteTree(context, parkedDir);
    }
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
