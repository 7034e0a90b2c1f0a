import { dirname } from 'node:path';
import { UserError } from '../host/errors.ts';
import { blockedRoute } from './safe-files.ts';
import type { Step } from './step.ts';
import { copy } from './steps/copy.ts';
import { deleteBranch } from './steps/delete-branch.ts';
import { makeFolder, removeFolder } from './steps/folder.ts';
import type { Handler, StepContext } from './steps/handler.ts';
import { lock, unlock } from './steps/lock.ts';
import { move, quarantine } from './steps/move.ts';
import { pack, repack } from './steps/pack.ts';
import { park } from './steps/park.ts';
import { pin, repin } from './steps/pin.ts';
import { relink } from './steps/relink.ts';
import { stowGitfile } from './steps/stow-gitfile.ts';
import { displayed, hostPathOf } from './run-host.ts';

const HANDLERS: { [Type in Step['type']]: Handler<Type> } = {
  lock,
  unlock,
  pack,
  repack,
  'delete-branch': deleteBranch,
  pin,
  repin,
  park,
  quarantine,
  'stow-gitfile': stowGitfile,
  move,
  copy,
  relink,
  'make-folder': makeFolder,
  'remove-folder': removeFolder,
};

function handlerOf({ type }: Step): Handler<Step['type']> {
  return HANDLERS[type] as Handler<Step['type']>;
}

/** A link put in a folder's place since the plan or the run would take a step somewhere else. */
function detourOf(step: Step, context: StepContext): string | undefined {
  const locations = 'to' in step ? [step.from, step.to] : 'path' in step ? [step.path] : [];
  const storeHolder = dirname(dirname(context.runFolder));
  const blocked = locations
    .map((location) => blockedRoute(context, hostPathOf(context.machine, location), storeHolder))
    .find(Boolean);
  return blocked && `${blocked} now, and links are never followed; move it out of the way and try again`;
}

function describeProgress(step: Step, taken: number, steps: readonly Step[]): string {
  const subject = 'entry' in step ? step.entry.tree : 'from' in step ? step.from : 'path' in step ? step.path : '';
  return `Step ${taken + 1} of ${steps.length}${subject && `: ${displayed(subject)}`}`;
}

/** Why the steps did not all run, and why taking them back failed too, if it did. */
export interface Failure {
  cause: unknown;
  rollbackCause?: unknown;
}

/** Runs the steps in order. If one fails, it and those before it are reversed. */
export async function runSteps(steps: readonly Step[], context: StepContext): Promise<Failure | undefined> {
  let started = 0;
  try {
    for (const step of steps) {
      await context.checkpoint();
      context.say?.(describeProgress(step, started, steps));
      const detour = detourOf(step, context);
      if (detour) throw new UserError(detour);
      started++;
      await handlerOf(step).run?.(step, context);
    }
    return undefined;
  } catch (cause) {
    // The Ctrl-C that caused a rollback must not stop it.
    const rollback = reverseSteps(steps.slice(0, started), { ...context, checkpoint: () => Promise.resolve() });
    return rollback.then(
      () => ({ cause }),
      (rollbackCause: unknown) => ({ cause, rollbackCause }),
    );
  }
}

export async function reverseSteps(steps: readonly Step[], context: StepContext): Promise<void> {
  for (const [taken, step] of steps.toReversed().entries()) {
    await context.checkpoint();
    context.say?.(describeProgress(step, taken, steps));
    await handlerOf(step).reverse(step, context);
  }
}

/** The first reason not to start reversing these steps. */
export async function obstacleTo(
  steps: readonly Step[],
  context: StepContext,
  finished: boolean,
): Promise<string | undefined> {
  for (const step of steps) {
    const obstacle = detourOf(step, context) ?? (await handlerOf(step).obstacle?.(step, context, finished, steps));
    if (obstacle) return obstacle;
  }
  return undefined;
}
