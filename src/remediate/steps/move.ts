import { dirname, join } from 'node:path';
import { UserError } from '../../host/errors.ts';
import { exists, identityOf } from '../../host/file-system.ts';
import { foldersHolding } from '../../host/locate.ts';
import { haveSameContent } from '../digest.ts';
import { matchesReceipt } from '../receipt.ts';
import { renameWithoutOverwriting, shown } from '../safe-files.ts';
import type { StepOf } from '../step.ts';
import { displayed, hostPathOf, type RunHost } from '../run-host.ts';
import type { Handler, StepContext } from './handler.ts';
import { laterCheckoutIn } from './later-checkouts.ts';

async function moveAway(from: string, identity: string, to: string, context: StepContext): Promise<void> {
  if (identityOf(context.disk, from) !== identity)
    throw new UserError(`${shown(context, from)} was removed or replaced since the plan was made`);
  await renameWithoutOverwriting(context, from, to);
}

async function moveBack(from: string, to: string, context: StepContext): Promise<void> {
  const { disk } = context;
  if (exists(disk, to)) {
    disk.ensureDirSync(dirname(from));
    await renameWithoutOverwriting(context, to, from);
  } else if (!exists(disk, from)) {
    context.note(`${shown(context, from)} could not be brought back, because ${shown(context, to)} is gone`);
  }
}

function takenAgain(from: string, to: string, context: StepContext): string | undefined {
  if (!exists(context.disk, from) || !exists(context.disk, to)) return undefined;
  return `${shown(context, from)} exists again, and nothing is ever overwritten; rename or clean it, then undo this run by its id`;
}

export function storedPathOf(
  { store, slot }: StepOf<'quarantine'>,
  { machine, runId, runFolder }: StepContext,
): string {
  return join(store ? join(hostPathOf(machine, store), runId) : runFolder, slot);
}

export const quarantine: Handler<'quarantine'> = {
  async run(step, context) {
    const { path, identity, sameAs, receipt } = step;
    const { machine, runFolder } = context;
    const from = hostPathOf(machine, path);
    if (sameAs && !(await haveSameContent(context, from, hostPathOf(machine, sameAs)))) {
      throw new UserError(`${displayed(path)} is no longer identical to ${displayed(sameAs)}`);
    }
    if (receipt && !(await matchesReceipt(context, from, join(runFolder, receipt))))
      throw new UserError(`${displayed(path)} has changed since it was copied; something may be writing there`);
    await moveAway(from, identity, storedPathOf(step, context), context);
  },
  reverse: (step, context) => moveBack(hostPathOf(context.machine, step.path), storedPathOf(step, context), context),
  obstacle(step, context, finished, steps) {
    const { path, displaced } = step;
    const stored = storedPathOf(step, context);
    if (finished && !exists(context.disk, stored)) return `${shown(context, stored)} is missing from the quarantine`;
    // The file that took its place leaves first.
    if (displaced && steps.some((other) => 'to' in other && other.to === path)) return undefined;
    return takenAgain(hostPathOf(context.machine, path), stored, context);
  },
};

export const move: Handler<'move'> = {
  run: ({ from, identity, to }, context) =>
    moveAway(hostPathOf(context.machine, from), identity, hostPathOf(context.machine, to), context),
  async reverse({ from, identity, to }, context) {
    const source = hostPathOf(context.machine, from);
    // If it never left, then whatever is at the destination is someone else's.
    if (identityOf(context.disk, source) !== identity) await moveBack(source, hostPathOf(context.machine, to), context);
  },
  obstacle({ from, identity, to, checkouts }, context, finished, steps) {
    const [source, destination] = [hostPathOf(context.machine, from), hostPathOf(context.machine, to)];
    if (!exists(context.disk, destination) || (!finished && identityOf(context.disk, source) === identity))
      return undefined;
    return (
      takenAgain(source, destination, context) ??
      heldByCaller(destination, context) ??
      laterCheckoutIn(destination, checkouts, steps, context)
    );
  },
};

export function heldByCaller(hostPath: string, context: RunHost): string | undefined {
  const holdsCwd = foldersHolding(context.disk, context.machine.cwd).has(identityOf(context.disk, hostPath));
  return holdsCwd ? `${shown(context, hostPath)} holds the current folder; change to a folder outside it` : undefined;
}
