import type { ListName } from '../../config/edit-ignore.ts';
import { driveSource } from '../../host/drive-source.ts';
import { UserError } from '../../host/errors.ts';
import { diskReader } from '../../host/file-system.ts';
import { printable } from '../../paths/printable.ts';
import { ignoreLines } from '../../report/ignore-text.ts';
import { type Context, defineCommand, EXIT } from '../command.ts';
import { confirmEdit } from '../settings-edit.ts';
import { APPLY_OPTIONS, JSON_OPTION, requireWayToConfirm } from '../shared-options.ts';

export const ignoreCommand = defineCommand({
  usage: 'ignore [patterns..]',
  summary: 'Never report or move a path that you keep on purpose',
  options: (cli) =>
    cli
      .positional('patterns', {
        type: 'string',
        array: true,
        describe: 'Paths, in which * matches within one name. With none: list what is ignored',
      })
      .options({
        remove: { type: 'boolean', describe: 'Take them off the list' },
        disposable: { type: 'boolean', describe: 'They are names that need no second copy, written as in .gitignore' },
        ...APPLY_OPTIONS,
        ...JSON_OPTION,
      }),
  examples: [
    ["ignore 'C:/tmp/_bazel_*' --apply", "Add Bazel's folders to your config file"],
    ['ignore --remove C:/tmp/hive --apply', 'Report that folder again'],
    ['ignore --disposable dist/ --apply', 'Let build output go with a finished worktree'],
  ],
  async run(options, context) {
    const { patterns = [], remove, json } = options;
    const list = options.disposable ? 'disposable' : 'ignore';
    if (patterns.length === 0) {
      if (remove || options.apply) throw new UserError('Name at least one pattern');
      return showList(context, list, json);
    }
    requireWayToConfirm(options, context);
    const { planIgnore } = await import('../../config/edit-ignore.ts');
    const { replaceText } = await import('../../host/text-file.ts');
    const drives = driveSource(context, diskReader)?.candidates ?? [];
    const plan = planIgnore({ ...context, drives }, remove ? 'remove' : 'add', patterns, list);

    await confirmEdit(options, context, {
      lines: ignoreLines(plan, remove ? 'is not on the list' : 'is already on the list', context.terminal.style),
      heading: { path: plan.file.path },
      items: plan.changes,
      write: () => replaceText(plan.file, plan.text).then(() => ['Saved.']),
    });
    return EXIT.ok;
  },
});

async function showList(context: Context, list: ListName, json: boolean | undefined): Promise<number> {
  const { readLists } = await import('../../config/edit-ignore.ts');
  const { file, ...lists } = readLists(context);
  const none = `${file.path} ${list === 'ignore' ? 'ignores nothing' : 'calls nothing disposable'}.`;
  if (json) context.terminal.printJson({ path: file.path, [list]: lists[list] });
  else context.terminal.print((lists[list].length > 0 ? lists[list] : [none]).map(printable));
  return EXIT.ok;
}
