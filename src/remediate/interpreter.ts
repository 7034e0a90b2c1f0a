import type { Step } from './step.ts';
import { copy } from './steps/copy.ts';
import { makeFolder, removeFolder } from './steps/folder.ts';
import type { Handler, StepContext } from './steps/handler.ts';
import { lock, unlock } from './steps/lock.ts';
import { move, quarantine } from './steps/move.ts';
import { park } from './steps/park.ts';
import { pin, repin } from './steps/pin.ts';
import { relink } from './steps/relink.ts';
import { stowGitfile } from './steps/stow-gitfile.ts';

const HANDLERS: { [Type in Step['type']]: Handler<Type> } = {
  lock,
  unlock,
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
      started++;
      await handlerOf(step).run(step, context);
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
  for (const step of steps.toReversed()) {
    await context.checkpoint();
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
    const obstacle = await handlerOf(step).obstacle?.(step, context, finished);
    if (obstacle) return obstacle;
  }
  return undefined;
}
