import { join } from 'node:path';
import { UserError } from '../../host/errors.ts';
import { exists, identityOf } from '../../host/file-system.ts';
import { foldersHolding } from '../../host/locate.ts';
import { haveSameContent } from '../digest.ts';
import { matchesReceipt } from '../receipt.ts';
import { displayed, hostPathOf, type RunHost } from '../run-host.ts';
import { renameWithoutOverwriting, shown } from '../safe-files.ts';
import type { Step, StepOf } from '../step.ts';
import type { Handler, StepContext } from './handler.ts';
import { laterCheckoutIn } from './later-checkouts.ts';
import { moveBack, type Return, takenAgain } from './move-back.ts';

/** The steps that take a tree somewhere. */
export type Transfer = StepOf<'quarantine' | 'move' | 'copy'>;

export function isTransfer(step: Step): step is Transfer {
  return step.type === 'quarantine' || step.type === 'move' || step.type === 'copy';
}

/** Where a step took a tree from, and to. */
export function endsOf(step: Transfer, { machine, runId, runFolder }: StepContext): Return {
  const { within, restored } = step;
  if (step.type !== 'quarantine')
    return { origin: hostPathOf(machine, step.from), current: hostPathOf(machine, step.to), within, restored };
  const folder = step.store ? join(hostPathOf(machine, step.store), runId) : runFolder;
  return {
    origin: hostPathOf(machine, step.path),
    current: join(folder, step.slot, ...(within ?? [])),
    within,
    restored,
  };
}

/** Each place where a step's tree was or is, outside the quarantine. */
export function placesOf(step: Transfer, context: StepContext): string[] {
  const { origin, current } = endsOf(step, context);
  return step.type === 'quarantine' ? [origin] : [origin, current];
}

function moveAway(step: StepOf<'quarantine' | 'move'>, context: StepContext): void {
  const { origin, current } = endsOf(step, context);
  if (identityOf(context.disk, origin) !== step.identity)
    throw new UserError(`${shown(context, origin)} was removed or replaced since the plan was made`);
  renameWithoutOverwriting(context, origin, current);
}

export const quarantine: Handler<'quarantine'> = {
  async run(step, context) {
    const { path, sameAs, receipt } = step;
    const { machine, runFolder } = context;
    const from = hostPathOf(machine, path);
    if (sameAs && !(await haveSameContent(context, from, hostPathOf(machine, sameAs)))) {
      throw new UserError(`${displayed(path)} is no longer identical to ${displayed(sameAs)}`);
    }
    if (receipt && !(await matchesReceipt(context, from, join(runFolder, receipt))))
      throw new UserError(`${displayed(path)} has changed since it was copied; something may be writing there`);
    moveAway(step, context);
  },
  reverse: (step, context) => moveBack(endsOf(step, context), context),
  obstacle(step, context, finished, steps) {
    const ends = endsOf(step, context);
    if (finished && !exists(context.disk, ends.current))
      return `${shown(context, ends.current)} is missing from the quarantine`;
    // The file that took its place leaves first.
    if (step.displaced && steps.some((other) => 'to' in other && other.to === step.path)) return undefined;
    return takenAgain(ends, context);
  },
};

/** If it never left, or is back already, then whatever is at the destination is someone else's. */
function isAtOrigin(step: StepOf<'move'>, context: StepContext): boolean {
  return !step.restored && identityOf(context.disk, endsOf(step, context).origin) === step.identity;
}

export const move: Handler<'move'> = {
  run: moveAway,
  reverse(step, context) {
    if (!isAtOrigin(step, context)) moveBack(endsOf(step, context), context);
  },
  obstacle(step, context, finished, steps) {
    const ends = endsOf(step, context);
    if (!exists(context.disk, ends.current) || (!finished && isAtOrigin(step, context))) return undefined;
    return (
      takenAgain(ends, context) ??
      heldByCaller(ends.current, context) ??
      laterCheckoutIn(ends.current, step.checkouts, steps, context)
    );
  },
};

export function heldByCaller(hostPath: string, context: RunHost): string | undefined {
  const holdsCwd = foldersHolding(context.disk, context.machine.cwd).has(identityOf(context.disk, hostPath));
  return holdsCwd ? `${shown(context, hostPath)} holds the current folder; change to a folder outside it` : undefined;
}
