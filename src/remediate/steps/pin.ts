// Journal formats 1 and 2 kept a parked worktree's objects with refs. Their runs are still undone and purged.
import { dirname, join } from 'node:path';
import { listRefs, messageBodyAt, PIN_NAMESPACE, updateRefs } from '../../git/refs.ts';
import { removeIfEmpty } from '../safe-files.ts';
import type { WorktreeEntry } from '../step.ts';
import { pathsOf, vanishedParent } from './entry.ts';
import type { Handler, StepContext } from './handler.ts';
import { restoreLfsContent } from './lfs-content.ts';

export const pin: Handler<'pin'> = { reverse: ({ entry }, context) => dropPins(entry, context) };

export const repin: Handler<'repin'> = { reverse: ({ entry }, context) => restoreLfsContent(entry, context) };

function pinFolderOf({ number }: WorktreeEntry, { runId }: StepContext): string {
  return `${PIN_NAMESPACE}/${runId}/${number}`;
}

/** What HEAD was when the entry was last pinned: null if unborn, undefined if there is no pin. */
export async function pinnedHead(entry: WorktreeEntry, context: StepContext): Promise<string | null | undefined> {
  const body = await messageBodyAt(
    context.git,
    pathsOf(entry, context).commonDir,
    `${pinFolderOf(entry, context)}/objects`,
  );
  const head = /^HEAD (\w+)$/m.exec(body)?.[1];
  return head === 'unborn' ? null : head;
}

export async function dropPins(entry: WorktreeEntry, context: StepContext): Promise<void> {
  if (vanishedParent(entry, context)) return;
  const { commonDir } = pathsOf(entry, context);
  const pins = await listRefs(context.git, commonDir, [`${pinFolderOf(entry, context)}/`]);
  const commands = pins.flatMap(({ name }) => ['option no-deref', `delete ${name}`]);
  if (pins.length > 0) await updateRefs(context.git, commonDir, commands);
  const folder = join(commonDir, pinFolderOf(entry, context));
  for (const emptied of [folder, dirname(folder), dirname(dirname(folder))]) removeIfEmpty(context, emptied);
}
