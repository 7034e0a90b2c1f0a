// Plain files come out of the quarantine into a folder of the user's choice, and their run then forgets them.
import { basename, dirname, join } from 'node:path';
import { listVolumes } from '../host/drive-details.ts';
import { UserError } from '../host/errors.ts';
import { exists } from '../host/file-system.ts';
import { ancestry, hostSegmentsBelow } from '../paths/drive-map.ts';
import { QUARANTINE_FOLDER } from '../scan/finding.ts';
import { deleteTree } from './delete-tree.ts';
import { haveSameContent } from './digest.ts';
import { stepContext } from './execute.ts';
import type { Split } from './partial/split.ts';
import type { Outcome } from './plan.ts';
import { typedFolder } from './planning/destinations.ts';
import { crossesVolumes, nearestExisting } from './planning/rescue-steps.ts';
import { purgeItems } from './purge/purge.ts';
import type { RunHost } from './run-host.ts';
import { explain, makeFolders, renameWithoutOverwriting, shown } from './safe-files.ts';
import { copyVerified, obstacleToCopy } from './steps/copy.ts';
import type { StepContext } from './steps/handler.ts';
import { endsOf } from './steps/move.ts';
import { renameOutOfAnyFolder } from './steps/move-back.ts';
import type { Run, RunPart } from './store/runs.ts';

/** One tree's way out. */
export interface Delivery {
  /** Where it was before the run, and where it goes, as reports spell them. */
  path: string;
  to: string;
  current: string;
  destination: string;
}

/** What comes back of one of a journal's items. */
export interface UndoItem extends Split {
  part: RunPart;
  /** Its place in that part's journal. */
  index: number;
  /** Whether all of its steps are known to have been taken. */
  isFinished: boolean;
  /** With `--to`. */
  deliveries?: Delivery[] | undefined;
}

export function folderFor(host: RunHost, typed: string): string {
  const { disk } = host;
  const folder = typedFolder(host, typed);
  const existing = ancestry(folder).find((above) => exists(disk, above));
  if (!existing || !disk.statSync(existing, { throwIfNoEntry: false })?.isDirectory())
    throw new UserError(`--to needs a folder, and ${shown(host, existing ?? folder)} is not one`);
  const real = [...ancestry(disk.realpathSync.native(existing)), ...ancestry(folder)];
  if (real.some((above) => basename(above).toLowerCase() === QUARANTINE_FOLDER))
    throw new UserError('--to cannot lead into a quarantine, where a purge would delete the files');
  return folder;
}

/** The trees of an item with their destinations, or why it cannot go there. `taken` holds the destinations so far. */
export async function deliveriesOf(
  { item, isFinished }: Pick<UndoItem, 'item' | 'isFinished'>,
  folder: string,
  taken: Set<string>,
  context: StepContext,
): Promise<Delivery[] | string> {
  const { disk } = context;
  if (item.state === 'purging') return `it is partly purged; finish that with drive-litter purge ${context.runId}`;
  if (!isFinished) return 'the work on it was interrupted; undo it without --to';
  if (item.steps.some((step) => 'from' in step)) return 'it was rescued, not quarantined; undo it without --to';
  const isPlain = item.steps.every((step) => (step.type === 'quarantine' ? !step.clones?.length : 'path' in step));
  if (!isPlain) return 'it holds a git checkout, which must go back to its own path; undo it without --to';

  const trees = item.steps.flatMap((step) => (step.type === 'quarantine' ? endsOf(step, context) : []));
  // An item that the named parts leave empty has a step for the folders around them too.
  const named = trees.filter((tree) => !trees.some(({ current }) => hostSegmentsBelow(tree.current, current)?.length));
  const deliveries = named.map(({ origin, current }) => ({
    path: shown(context, origin),
    to: shown(context, join(folder, basename(origin))),
    current,
    destination: join(folder, basename(origin)),
  }));
  for (const { to, current, destination } of deliveries) {
    if (taken.has(destination.toLowerCase())) return `another of the named paths would become ${to} too`;
    taken.add(destination.toLowerCase());
    if (!exists(disk, current) && !exists(disk, destination))
      return `${shown(context, current)} is missing from the quarantine`;
    // An undo that was stopped may have got this far.
    if (exists(disk, current) && exists(disk, destination) && !(await haveSameContent(context, current, destination)))
      return `${to} exists, and nothing is ever overwritten`;
  }
  const copied = deliveries.flatMap(({ current, destination }) =>
    exists(disk, current) && crossesVolumes(context, { from: current, to: destination }) ? current : [],
  );
  const obstacle = await obstacleToCopy(context, copied, nearestExisting(context, folder), listVolumes);
  return obstacle?.reason ?? deliveries;
}

export async function deliver(host: RunHost, run: Run, items: readonly UndoItem[]): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const part of run.parts) {
    const { context } = stepContext(host, run.runId, part.folder.hostPath);
    const delivered: UndoItem[] = [];
    for (const item of items.filter((each) => each.part === part)) {
      try {
        for (const delivery of item.deliveries ?? []) {
          await bringOut(delivery, context);
          outcomes.push({ path: delivery.path, outcome: 'done', reason: `it is now ${delivery.to}` });
        }
        delivered.push(item);
      } catch (error) {
        const reason = `${explain(host, error)}. What did not get there is still in the quarantine`;
        outcomes.push({ path: item.item.path, outcome: 'failed', reason });
      }
    }
    try {
      for (const { path, current, destination } of delivered.flatMap(({ deliveries = [] }) => deliveries)) {
        if (exists(host.disk, current) && !(await haveSameContent(context, current, destination)))
          throw new UserError(`${path} or its copy has changed since it was copied`);
      }
      const shares = delivered.map((item) => ({ ...item, reasons: [] }));
      if (shares.length > 0) await purgeItems(run, part, shares, context);
    } catch (error) {
      const reason = `${explain(host, error)}. The files are out, but the run still lists them`;
      outcomes.push({ path: part.folder.path, outcome: 'failed', reason });
    }
  }
  return outcomes;
}

/** On another volume this leaves a verified copy, and the original for `purgeItems`. */
async function bringOut({ current, destination }: Delivery, context: StepContext): Promise<void> {
  const { disk, runId } = context;
  await context.checkpoint();
  if (!exists(disk, current) || (await haveSameContent(context, current, destination))) return;
  const folder = dirname(destination);
  makeFolders(context, folder);
  if (!crossesVolumes(context, { from: current, to: destination }))
    return renameOutOfAnyFolder(context, current, destination);

  const staging = join(folder, `.drive-litter-${runId}-part`);
  await deleteTree(context, staging);
  try {
    await copyVerified(context, current, staging);
    renameWithoutOverwriting(context, staging, destination);
  } finally {
    await deleteTree({ ...context, checkpoint: () => Promise.resolve() }, staging);
  }
}
