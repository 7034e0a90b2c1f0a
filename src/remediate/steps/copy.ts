// Across volumes a tree is built beside its destination under a name of ours, verified, and only then given its name.
import { dirname, isAbsolute, join } from 'node:path';
import { detailsOf, type Volume } from '../../host/drive-details.ts';
import { causeOf, UserError } from '../../host/errors.ts';
import { exists, linkTargetOf } from '../../host/file-system.ts';
import { routeFrom } from '../../host/locate.ts';
import { driveHolding, placeOf } from '../../paths/drive-map.ts';
import type { Blocker } from '../../scan/finding.ts';
import { hasInvalidName, walkTree } from '../../scan/walk.ts';
import { deleteTree } from '../delete-tree.ts';
import { haveSameContent } from '../digest.ts';
import { isSameAsOriginal, matchesReceipt, receiptFor } from '../receipt.ts';
import {
  discardDraft,
  flush,
  removeFile,
  renameWithoutOverwriting,
  replaceFile,
  shown,
  unlessUnsupported,
} from '../safe-files.ts';
import type { Step, StepOf } from '../step.ts';
import { hostPathOf, type RunHost } from '../run-host.ts';
import type { Handler, StepContext } from './handler.ts';
import { endsOf, heldByCaller } from './move.ts';

interface CopyPaths {
  source: string;
  destination: string;
  staging: string;
  /** Holds the copy's digest. With no staging folder beside it, it proves that the destination is our copy. */
  receipt: string;
}

function pathsOf(
  { from, to, slot, within = [] }: StepOf<'copy'>,
  { machine, runId, runFolder }: StepContext,
): CopyPaths {
  const destination = hostPathOf(machine, to);
  // A part is withdrawn to beside the whole copy, where it cannot pass for a change to the rest.
  const folder = join(destination, '..', ...within.map(() => '..'));
  const staging = join(folder, `.drive-litter-${runId}-${slot}${within.length > 0 ? '-part' : ''}`);
  return { source: hostPathOf(machine, from), destination, staging, receipt: join(runFolder, slot) };
}

function isInPlace({ destination, staging, receipt }: CopyPaths, { disk }: StepContext): boolean {
  return exists(disk, receipt) && !exists(disk, staging) && exists(disk, destination);
}

async function isUnchanged(step: StepOf<'copy'>, steps: readonly Step[], context: StepContext): Promise<boolean> {
  const { source, destination, receipt } = pathsOf(step, context);
  if (!step.within && (await matchesReceipt(context, destination, receipt))) return true;
  const stored = steps.filter((other) => other.type === 'quarantine').find(({ path }) => path === step.from);
  const quarantined = stored && endsOf(stored, context).current;
  const original = quarantined && exists(context.disk, quarantined) ? quarantined : source;
  const except = new Set(step.restored?.map((route) => join(destination, ...route)));
  // A copy that only lacks things holds no change that could be stranded.
  return isSameAsOriginal(context, destination, original, { relinked: true, partial: true, except });
}

export const copy: Handler<'copy'> = {
  async run(step, context) {
    const { source, destination, staging, receipt } = pathsOf(step, context);
    await copyVerified(context, source, staging);
    replaceFile(context, receipt, await receiptFor(context, staging));
    renameWithoutOverwriting(context, staging, destination);
  },

  async reverse(step, context) {
    const paths = pathsOf(step, context);
    const { source, destination, staging, receipt } = paths;
    if (isInPlace(paths, context)) {
      const isRedundant =
        !routeFrom(context.disk, destination, source) &&
        (await isSameAsOriginal(context, destination, source, { partial: step.restored !== undefined }));
      if (isRedundant) renameWithoutOverwriting(context, destination, staging);
      else context.note(`the copy at ${shown(context, destination)} differs from the original, and was kept`);
    }
    discardDraft(context, receipt);
    // A part shares its receipt with the rest of the tree.
    if (!step.within) removeFile(context, receipt);
    if (exists(context.disk, source)) await deleteTree(context, staging);
  },

  async obstacle(step, context, _finished, steps) {
    const paths = pathsOf(step, context);
    if (!isInPlace(paths, context)) return undefined;
    if (await isUnchanged(step, steps, context)) return heldByCaller(paths.destination, context);
    const original = `the original is in ${shown(context, context.runFolder)}`;
    return `${shown(context, paths.destination)} has changed since it was copied there, and undoing would strand those changes; ${original}`;
  },
};

/** Why these trees cannot be copied into a folder. The volumes are slow to list, so that waits for a link. */
export async function obstacleToCopy(
  host: RunHost,
  sources: readonly string[],
  folder: string,
  listVolumes: () => Promise<Volume[]>,
): Promise<Blocker | undefined> {
  if (sources.length === 0) return undefined;
  const trees = sources.map((source) => walkTree(host.disk, placeOf([], source)));
  const bytes = trees.reduce((sum, { copyBytes }) => sum + copyBytes, 0);
  const shortage = lackOfSpace(host, folder, bytes);
  if (shortage) return { reason: shortage, wayForward: 'free some space there' };

  const link = trees.find((tree) => tree.link)?.link;
  const drive = driveHolding(host.machine.drives, folder);
  const fileSystem = link && drive && detailsOf(drive, await listVolumes()).fileSystem;
  if (!fileSystem || !/fat/i.test(fileSystem)) return undefined;
  return {
    reason: `${shown(host, link)} is a link, which ${drive.letter}: cannot hold (${fileSystem})`,
    wayForward: 'clean that link first, or choose another drive with --to',
  };
}

function lackOfSpace(host: RunHost, folder: string, bytes: number): string | undefined {
  const { bsize, bavail } = host.disk.statfsSync(folder);
  const free = bsize * bavail;
  return free < bytes ? `${shown(host, folder)} has ${free} bytes free, and the copy needs ${bytes}` : undefined;
}

export async function copyVerified(host: RunHost, source: string, staging: string): Promise<void> {
  const shortage = lackOfSpace(host, dirname(staging), walkTree(host.disk, placeOf([], source)).copyBytes);
  if (shortage) throw new UserError(shortage);
  await copyTree(host, source, staging);
  if (!(await haveSameContent(host, source, staging)))
    throw new UserError(`the copy of ${shown(host, source)} does not match it; something may be writing there`);
}

async function copyTree(host: RunHost, from: string, to: string): Promise<void> {
  const { disk } = host;
  await host.checkpoint();
  host.say?.(`Copying ${shown(host, from)}`);
  const stats = disk.lstatSync(from);
  if (stats.isSymbolicLink()) return copyLink(host, from, to);
  if (stats.isDirectory()) {
    disk.mkdirSync(to, { mode: stats.mode | 0o700 });
    for (const name of disk.readdirSync(from)) await copyTree(host, join(from, name), join(to, name));
  } else if (stats.isFile()) {
    disk.copyFileSync(from, to, disk.constants.COPYFILE_EXCL);
    // Without a flush, a power cut after a purge could leave an empty file and no original. On Windows it needs write access.
    unlessUnsupported(() => disk.chmodSync(to, 0o600));
    flush(host, to, host.machine.platform === 'win32' ? 'r+' : 'r');
  } else throw new UserError(`${shown(host, from)} is not a file, a folder or a link, and cannot be copied`);
  unlessUnsupported(() => disk.utimesSync(to, stats.atimeMs / 1000, stats.mtimeMs / 1000));
  unlessUnsupported(() => disk.chmodSync(to, stats.mode));
}

function copyLink(host: RunHost, from: string, to: string): void {
  const { disk } = host;
  // It explains a link that this version of Node cannot read.
  linkTargetOf(disk, from);
  const target = disk.readlinkSync(from);
  const isToFolder = disk.existsSync(from) ? disk.statSync(from).isDirectory() : true;
  const exactTarget = hasInvalidName(target) ? disk.readlinkSync(from, 'buffer') : target;
  try {
    // Windows lets anyone make a junction, but needs a privilege for other links. Other systems ignore the type.
    disk.symlinkSync(exactTarget, to, !isToFolder ? 'file' : isAbsolute(target) ? 'junction' : 'dir');
  } catch (error) {
    // Node's error names the link's target.
    throw new UserError(`${shown(host, from)} is a link, and none could be made at the destination: ${causeOf(error)}`);
  }
}
