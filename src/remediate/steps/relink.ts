// Replaces one line of a gitfile, a back-pointer or a submodule's config, and keeps every other byte.
import { UserError } from '../../host/errors.ts';
import { entryAt } from '../../host/file-system.ts';
import { discardDraft, replaceFile } from '../safe-files.ts';
import { displayed, hostPathOf } from '../run-host.ts';
import type { Handler, StepContext } from './handler.ts';

/** Lines and line ends in turn, one character per byte, since a config need not be UTF-8. */
function piecesOf(file: string, { disk }: StepContext): string[] | undefined {
  return entryAt(disk, file)?.isFile() ? disk.readFileSync(file, 'latin1').split(/(\r?\n)/) : undefined;
}

function asBytes(line: string): string {
  return Buffer.from(line).toString('latin1');
}

function swapLine(file: string, oldLine: string, newLine: string, context: StepContext): boolean {
  const pieces = piecesOf(file, context) ?? [];
  const index = pieces.indexOf(asBytes(oldLine));
  if (index >= 0) replaceFile(context, file, Buffer.from(pieces.with(index, asBytes(newLine)).join(''), 'latin1'));
  return index >= 0;
}

export const relink: Handler<'relink'> = {
  run({ file, before, after }, context) {
    if (!swapLine(hostPathOf(context.machine, file), before, after, context)) {
      throw new UserError(`${displayed(file)} has changed since the plan was made`);
    }
  },
  reverse({ file, before, after }, context) {
    const hostPath = hostPathOf(context.machine, file);
    discardDraft(context, hostPath);
    swapLine(hostPath, after, before, context);
  },
  obstacle({ file, before, after }, context) {
    const pieces = piecesOf(hostPathOf(context.machine, file), context);
    if (!pieces || pieces.includes(asBytes(before)) || pieces.includes(asBytes(after))) return undefined;
    return `${displayed(file)} has changed since the rescue, so the worktree has been moved or replaced`;
  },
};
