// What install, uninstall and ignore share: print the change to a user's file, ask, and make it.
import type { Context } from './command.ts';
import { type ApplyOptions, mayApply } from './shared-options.ts';

interface SettingsEdit {
  lines: string[];
  /** What `--json` shows above the items. */
  heading: object;
  items: { change: string }[];
  /** Whether there is more to do than the items say. */
  hasMore?: boolean;
  /** Resolves to the lines that say so. */
  write(): Promise<string[]>;
}

/** Resolves to whether the file is now as the user asked. */
export async function confirmEdit(
  options: ApplyOptions & { json?: boolean | undefined },
  { terminal }: Context,
  edit: SettingsEdit,
): Promise<boolean> {
  if (!options.json) terminal.print(edit.lines);
  else if (options.apply && !options.yes) terminal.printError(edit.lines);

  const isNeeded = edit.hasMore === true || edit.items.some(({ change }) => change !== 'none');
  const done = isNeeded && (await mayApply(options)) ? await edit.write() : undefined;

  if (options.json) {
    const outcome = done ? 'done' : 'planned';
    const items = edit.items.map((item) => ({ ...item, outcome: item.change === 'none' ? 'unchanged' : outcome }));
    terminal.printJson({ ...edit.heading, items });
  } else if (done) terminal.print(done);
  else if (!isNeeded) terminal.print(['Nothing to change.']);
  else terminal.print([`Nothing was changed.${options.apply ? '' : ' Add --apply to make this change.'}`]);
  return done !== undefined || !isNeeded;
}
