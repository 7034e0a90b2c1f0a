import { UserError } from '../../host/errors.ts';
import { entryAt } from '../../host/file-system.ts';
import { explain, makeFolders, removeIfEmpty } from '../safe-files.ts';
import { displayed, hostPathOf } from '../run-host.ts';
import type { Handler } from './handler.ts';

export const makeFolder: Handler<'make-folder'> = {
  run({ path }, { machine, disk }) {
    const folder = hostPathOf(machine, path);
    const stats = entryAt(disk, folder);
    if (!stats) disk.mkdirSync(folder);
    else if (!stats.isDirectory())
      throw new UserError(`something that is not a folder has appeared at ${displayed(path)}`);
  },
  reverse: ({ path }, context) => removeIfEmpty(context, hostPathOf(context.machine, path)),
};

export const removeFolder: Handler<'remove-folder'> = {
  run({ path }, context) {
    try {
      removeIfEmpty(context, hostPathOf(context.machine, path));
    } catch (error) {
      // An empty folder that is some shell's current one is no reason to move everything back.
      context.note(`the empty folder stays: ${explain(context, error)}`);
    }
  },
  reverse: ({ path }, context) => makeFolders(context, hostPathOf(context.machine, path)),
};
