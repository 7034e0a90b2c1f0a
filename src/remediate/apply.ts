// The one way in which a plan of any kind is carried out.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { homeFolder } from '../host/environment.ts';
import { unlessMissing } from '../host/file-system.ts';
import { withRunLock } from '../host/run-lock.ts';
import type { Place } from '../paths/drive-map.ts';
import { execute, type RunResult } from './execute.ts';
import type { Plan } from './plan.ts';
import type { PurgePlan } from './purge/plan.ts';
import { purge } from './purge/purge.ts';
import type { RunHost } from './run-host.ts';
import { requireUnchanged } from './store/runs.ts';
import { forgetRemovedStores, sweepStores } from './store/store.ts';
import { type UndoPlan, undo } from './undo.ts';

export type { RunResult };

export type ChangePlan = (Plan | UndoPlan | PurgePlan) & { project?: Place | undefined };

/**
 * Holds the lock for as long as it works, and throws a UserError if another run has it. Aborting `signal` rolls back
 * the item in progress and keeps those that are done.
 */
export function apply(host: RunHost, plan: ChangePlan, { signal }: { signal?: AbortSignal } = {}): Promise<RunResult> {
  async function checkpoint(): Promise<void> {
    await host.checkpoint();
    // A signal's handler can only run between two turns of the event loop.
    if (signal) await nextTurn().then(() => signal.throwIfAborted());
  }
  return withRunLock(lockSubject(host, plan.project), async () => {
    sweepStores(host, plan.project);
    const result = await carryOut({ ...host, checkpoint }, plan);
    forgetRemovedStores(host);
    return result;
  });
}

function lockSubject({ machine, disk }: RunHost, project: Place | undefined): string {
  const folder = machine.mounted.length > 0 ? machine.mountRoot : (project?.hostPath ?? homeFolder(machine));
  return folder ? (unlessMissing(() => disk.realpathSync.native(folder)) ?? folder) : 'the real drives';
}

async function carryOut(host: RunHost, plan: ChangePlan): Promise<RunResult> {
  if (plan.command === 'undo') {
    requireUnchanged(host.machine, plan.run ? [plan.run] : []);
    return { runId: plan.run?.runId ?? null, outcomes: await undo(host, plan) };
  }
  if (plan.command === 'purge') {
    requireUnchanged(
      host.machine,
      plan.runs.map(({ run }) => run),
    );
    return { runId: plan.runId ?? null, outcomes: await purge(host, plan) };
  }
  return execute(host, plan);
}
