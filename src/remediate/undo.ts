import { dirname } from 'node:path';
import { UserError } from '../host/errors.ts';
import { targetIdentityOf } from '../host/file-system.ts';
import { foldersHolding } from '../host/locate.ts';
import type { Place } from '../paths/drive-map.ts';
import { settle, stepContext } from './execute.ts';
import { obstacleTo, reverseSteps } from './interpreter.ts';
import { type UndoSelection, selectPaths } from './partial/select.ts';
import { type Split, split } from './partial/split.ts';
import { risksLeft } from './purge/contents.ts';
import type { StepContext } from './steps/handler.ts';
import { type Journal, type JournalItem, writeJournal } from './store/journal.ts';
import type { Outcome } from './plan.ts';
import {
  findRun,
  type History,
  itemsOf,
  notInHistory,
  type Run,
  type RunPart,
  requireReadable,
  unseenRuns,
} from './store/runs.ts';
import { explain, explainFailure } from './safe-files.ts';
import { heldByCaller } from './steps/move.ts';
import { carrierOf, slotsIn } from './store/store.ts';
import { displayed, hostPathOf, type RunHost } from './run-host.ts';
import { deliver, deliveriesOf, folderFor, type UndoItem } from './undo-to.ts';

export type { UndoItem };

export interface UndoChoices {
  /** As the user typed it. By default the latest run, or the latest that holds the first of `paths`. */
  run?: string | undefined;
  /** With none, the whole run. */
  paths?: readonly string[] | undefined;
  /** A folder that takes each path under its own name, as the user typed it. */
  to?: string | undefined;
}

export interface UndoPlan {
  command: 'undo';
  /** Undefined when there is none. */
  run: Run | undefined;
  /** Latest first, as they will be reversed. */
  items: UndoItem[];
  /** The run's folders that list nothing, and go when all of it is undone. */
  emptyFolders: Place[];
  refusals: Outcome[];
}

export async function planUndo(host: RunHost, history: History, choices: UndoChoices = {}): Promise<UndoPlan> {
  const { paths = [] } = choices;
  const to = choices.to === undefined ? undefined : folderFor(host, choices.to);
  const destinations = new Set<string>();
  const run = choices.run === undefined ? latestRun(host, history, paths) : findRun(history, choices.run);
  const plan: UndoPlan = { command: 'undo', run, items: [], emptyFolders: [], refusals: [] };
  if (!run) return { ...plan, refusals: unseenRuns(history) };
  requireReadable(run);
  if (run.state === 'partly-purged') {
    throw new UserError(
      `Run ${run.runId} is partly purged, so it cannot be undone`,
      `Finish that with drive-litter purge ${run.runId}.`,
    );
  }

  const selections = paths.length > 0 ? requirePaths(host, run, paths) : undefined;
  for (const part of run.parts.toReversed()) {
    const { folder, journal } = part;
    const { context } = stepContext(host, run.runId, folder.hostPath);
    const held = heldByCaller(folder.hostPath, host) ?? (to ? undefined : movedProject(host, part));
    if (itemsOf(run).length === 0) plan.emptyFolders.push(folder);
    for (const [index, item] of [...journal.items.entries()].toReversed()) {
      const selection = selections?.get(item);
      if (selections && !selection) continue;
      const isFinished = journal.state === 'complete' && !item.state;
      const share = selection ? await shareOf(item, selection, isFinished, context) : wholeOf(item);
      const way = to && (await deliveriesOf({ ...share, isFinished }, to, destinations, context));
      const reason = held ?? (way ? typeof way === 'string' && way : await whyNotUndo(share.item, isFinished, context));
      if (reason) for (const path of share.paths) plan.refusals.push({ path, outcome: 'refused', reason });
      else plan.items.push({ ...share, part, index, isFinished, deliveries: Array.isArray(way) ? way : undefined });
    }
  }
  return plan;
}

function latestRun(host: RunHost, history: History, [typed]: readonly string[]): Run | undefined {
  const { runs } = history;
  if (typed === undefined) return runs[0];
  const holding = runs.filter((candidate) => selectPaths(host, candidate, [typed]).absent.length === 0);
  const run = holding.find(({ state }) => state !== 'partly-purged') ?? holding[0];
  if (!run) throw notInHistory(history, `No run holds ${typed}`);
  return run;
}

function requirePaths(host: RunHost, run: Run, paths: readonly string[]): Map<JournalItem, UndoSelection> {
  const { selections, absent } = selectPaths(host, run, paths);
  if (absent.length === 0) return selections;
  throw new UserError(
    `Run ${run.runId} does not hold ${absent[0]}`,
    `drive-litter history ${run.runId} lists what it holds.`,
  );
}

function wholeOf(item: JournalItem): Split {
  return { item, rest: undefined, paths: [item.path] };
}

async function shareOf(
  item: JournalItem,
  selection: UndoSelection,
  isFinished: boolean,
  context: StepContext,
): Promise<Split> {
  const share = split(item, selection, context);
  if (!isFinished) {
    if (!share.rest) return { ...share, item };
    throw new UserError(
      `The work on ${item.path} was interrupted, so it can only be undone as a whole`,
      'Name that path, or none.',
    );
  }
  return share.rest ? { ...share, rest: { ...share.rest, risks: await risksLeft(item, share.item, context) } } : share;
}

async function whyNotUndo(
  { steps, state }: JournalItem,
  isFinished: boolean,
  context: StepContext,
): Promise<string | undefined> {
  if (state === 'purging') return `it is partly purged; finish that with drive-litter purge ${context.runId}`;
  return obstacleTo(steps, context, isFinished).catch((error: unknown) => explain(context, error));
}

/** A journal's paths are absolute, so undo would build the project's old folder anew, or write into its original. */
function movedProject({ machine, disk }: RunHost, { folder, journal: { project } }: RunPart): string | undefined {
  if (!project) return undefined;
  const [former, carrier] = [hostPathOf(machine, project), carrierOf(machine, dirname(folder.hostPath))];
  const isInPlace =
    targetIdentityOf(disk, former) && (!carrier || foldersHolding(disk, former).has(targetIdentityOf(disk, carrier)));
  return isInPlace ? undefined : `the project was at ${displayed(project)}; move it back, or name paths and add --to`;
}

export async function undo(host: RunHost, { run, items }: UndoPlan): Promise<Outcome[]> {
  if (!run) return [];
  if (items.some(({ deliveries }) => deliveries)) return deliver(host, run, items);
  const outcomes: Outcome[][] = [];
  const unsettled: RunPart[] = [];
  for (const part of run.parts.toReversed()) {
    const share = items.filter((item) => item.part === part);
    const undone = share.length > 0 ? await undoPart(host, part, share) : { outcomes: [], journal: part.journal };
    outcomes.push(undone.outcomes);
    if (undone.journal !== part.journal || part.journal.items.length === 0)
      unsettled.push({ ...part, journal: undone.journal });
  }

  // Last, since one drive's folder may keep a file for another drive's journal.
  const left = itemsOf({
    ...run,
    parts: run.parts.map((part) => unsettled.find(({ folder }) => folder === part.folder) ?? part),
  });
  for (const { folder, journal } of unsettled) {
    const isKept = left.length === 0 && slotsIn(host.disk, folder.hostPath).length > 0;
    const failures = settle(host, folder, journal.items.length === 0 ? { ...journal, state: 'complete' } : journal);
    const reason = 'it holds files that its journal does not list, so it was kept';
    outcomes.push(failures, isKept ? [{ path: folder.path, outcome: 'refused', reason }] : []);
  }
  return outcomes.flat();
}

async function undoPart(
  host: RunHost,
  { folder, journal }: RunPart,
  share: readonly UndoItem[],
): Promise<{ outcomes: Outcome[]; journal: Journal }> {
  const begun = new Map(
    share.map((each) => [each.index, { ...each, item: { ...each.item, state: 'undoing' as const } }]),
  );
  const items = journal.items.flatMap((listed, index): JournalItem[] => {
    const { item = listed, rest } = begun.get(index) ?? {};
    return rest ? [rest, item] : [item];
  });
  try {
    writeJournal(host, folder.hostPath, { ...journal, items });
  } catch (error) {
    const reason = `the journal could not be written, so nothing was changed: ${explain(host, error)}`;
    return { outcomes: [{ path: folder.path, outcome: 'failed', reason }], journal };
  }

  const outcomes: Outcome[] = [];
  const remaining = new Set(items);
  for (const { item, paths } of begun.values()) {
    const { context, notes } = stepContext(host, journal.runId, folder.hostPath);
    try {
      await reverseSteps(item.steps, context);
      remaining.delete(item);
      for (const [index, path] of paths.entries())
        outcomes.push({ path, outcome: 'done', reason: index === 0 ? notes() : null });
    } catch (error) {
      const reason = [await explainFailure(host, error), notes(), 'Nothing is lost: run undo again to finish']
        .filter(Boolean)
        .join('. ');
      for (const path of paths) outcomes.push({ path, outcome: 'failed', reason });
    }
  }
  return { outcomes, journal: { ...journal, items: [...remaining] } };
}
