// Nothing that a journal says decides what is deleted: every path here is built from the run's own id.
import { dirname, join } from 'node:path';
import { UserError } from '../host/errors.ts';
import { entryAt, exists } from '../host/file-system.ts';
import { risksIn } from '../worktree/risks.ts';
import { deleteTree } from './delete-tree.ts';
import { stepContext } from './execute.ts';
import { writeJournal } from './store/journal.ts';
import { type Outcome, totalRisks } from './plan.ts';
import { findRun, type History, type Run, type RunPart, requireReadable, unseenRuns } from './store/runs.ts';
import { workSinceRun } from './work-since-run.ts';
import { explain, removeIfEmpty, shown } from './safe-files.ts';
import type { Step, StepOf } from './step.ts';
import { pathsOf, vanishedParent } from './steps/entry.ts';
import type { StepContext } from './steps/handler.ts';
import { heldByCaller } from './steps/move.ts';
import { dropPins } from './steps/pin.ts';
import { removeRunFolder, slotsIn } from './store/store.ts';
import { displayed, hostPathOf, type RunHost } from './run-host.ts';

export interface PurgePlan {
  command: 'purge';
  runId: string | undefined;
  runs: Run[];
  refusals: Outcome[];
}

export interface PurgeChoices {
  /** As the user typed them. */
  runs?: readonly string[] | undefined;
  olderThanMs?: number | undefined;
  discardWork?: boolean | undefined;
}

export async function planPurge(host: RunHost, history: History, choices: PurgeChoices): Promise<PurgePlan> {
  const { olderThanMs, discardWork = false } = choices;
  const named = [...new Set(choices.runs?.map((typed) => findRun(history, typed)))];
  for (const run of named) requireReadable(run);
  const runs =
    olderThanMs === undefined
      ? named
      : history.runs.filter(({ createdAt }) => Date.now() - Date.parse(createdAt) >= olderThanMs);
  const plan: PurgePlan = {
    command: 'purge',
    runId: runs.length === 1 ? runs[0]?.runId : undefined,
    runs: [],
    refusals: [],
  };
  for (const run of runs) {
    const reason = whyNotPurge(host, run, discardWork) ?? (discardWork ? undefined : await whyWorkSince(host, run));
    if (reason) plan.refusals.push(...refusalsOf(run, reason));
    else plan.runs.push(run);
  }
  if (olderThanMs !== undefined) plan.refusals.push(...unseenRuns(history));
  return plan;
}

async function whyWorkSince(host: RunHost, run: Run): Promise<string | undefined> {
  const work = await workSinceRun(host, run).catch(
    (error: unknown) => `whether it holds work is unknown (${explain(host, error)})`,
  );
  return work && unlessDiscarded(work);
}

export function refusalsOf({ parts, problems }: Run, reason: string): Outcome[] {
  return [...parts.map(({ folder }) => folder), ...problems].map(({ path }) => ({ path, outcome: 'refused', reason }));
}

export function unlessDiscarded(work: string): string {
  return `${work}; undo it to get that back, or add --discard-work to delete it for good`;
}

function whyNotPurge(host: RunHost, run: Run, discardWork: boolean): string | undefined {
  if (run.state === 'unreadable') return run.problems[0]?.reason;
  if (run.state === 'interrupted')
    return `the run was interrupted, and may hold half a tree; undo run ${run.runId} first`;
  const [held] = run.parts.flatMap(({ folder }) => heldByCaller(folder.hostPath, host) ?? []);
  if (held) return held;
  if (discardWork || run.state === 'partly-purged') return undefined;
  const [work] = run.parts.flatMap((part) => workIn(host, part) ?? []);
  return work && unlessDiscarded(work);
}

function workIn(host: RunHost, { folder, journal }: RunPart): string | undefined {
  const risks = risksIn(totalRisks(journal.items.map((item) => item.risks)));
  if (risks.length > 0) return `it holds work that exists nowhere else (${risks.join(', ')})`;

  const steps = journal.items.flatMap((item) => item.steps);
  const listed = new Set(steps.flatMap((step) => ('slot' in step ? step.slot : [])));
  if (slotsIn(host.disk, folder.hostPath).some((slot) => !listed.has(slot)))
    return 'it holds files that its journal does not list';

  const { context } = stepContext(host, journal.runId, folder.hostPath);
  const [lost] = steps.flatMap((step) => lostCounterpart(step, context) ?? lostEntry(step, context) ?? []);
  return lost && `${lost}, so the quarantined files may be the only copy`;
}

export function parkSteps({ journal }: RunPart): StepOf<'park'>[] {
  return journal.items.flatMap(({ steps }) => steps.filter((step) => step.type === 'park'));
}

/** What made a step's quarantined files redundant, if that has gone: the parent repository, or the rescued twin. */
function lostCounterpart(step: Step, context: StepContext): string | undefined {
  const twin = step.type === 'copy' ? step.to : step.type === 'quarantine' ? step.sameAs : undefined;
  try {
    if (step.type === 'park') return vanishedParent(step.entry, context);
    return twin && !exists(context.disk, hostPathOf(context.machine, twin)) ? `${displayed(twin)} is gone` : undefined;
  } catch (error) {
    if (error instanceof UserError) return error.message;
    throw error;
  }
}

/** A repository that was deleted and cloned again has neither the entry nor the commits. */
function lostEntry(step: Step, context: StepContext): string | undefined {
  if (step.type !== 'park') return undefined;
  const { parkedDir } = pathsOf(step.entry, context);
  return exists(context.disk, parkedDir) ? undefined : `${shown(context, parkedDir)} is gone`;
}

export async function purge(host: RunHost, runs: readonly Run[]): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const part of runs.flatMap((run) => run.parts)) {
    const { path, hostPath } = part.folder;
    const { context, notes } = stepContext(host, part.journal.runId, hostPath);
    try {
      await purgePart(part, context);
      outcomes.push({ path, outcome: 'done', reason: notes() });
    } catch (error) {
      outcomes.push({ path, outcome: 'failed', reason: `${explain(host, error)}. Run purge again to finish` });
    }
  }
  return outcomes;
}

async function purgePart(part: RunPart, context: StepContext): Promise<void> {
  const { disk, runFolder } = context;
  await context.checkpoint();
  // From here on the run is not whole, and undo must know that.
  if (part.journal.state !== 'purging') writeJournal(context, runFolder, { ...part.journal, state: 'purging' });
  for (const slot of slotsIn(disk, runFolder)) await deleteTree(context, join(runFolder, slot));

  for (const step of parkSteps(part)) {
    const lost = lostCounterpart(step, context);
    if (lost) {
      context.note(`${lost}, so its pins and its parked entry were left`);
      continue;
    }
    const { parkedDir } = pathsOf(step.entry, context);
    if (entryAt(disk, dirname(parkedDir))?.isDirectory()) await deleteTree(context, parkedDir);
    removeIfEmpty(context, dirname(parkedDir));
    await dropPins(step.entry, context);
  }
  removeRunFolder(context, runFolder);
}
