// Does what `git branch -D` does, once the parked entry holds the branch's commits, settings and reflog.
import { dirname, join } from 'node:path';
import * as v from 'valibot';
import { listRefs, reflogOf, updateRefs } from '../../git/refs.ts';
import { addSetting, branchSettings, type ConfigEntry, removeBranchSettings } from '../../git/repository.ts';
import { exists } from '../../host/file-system.ts';
import { sameName } from '../../paths/windows-path.ts';
import { DELETED_BRANCH_FILE } from '../../worktree/kept-objects.ts';
import { usesReftable } from '../../worktree/private-refs.ts';
import { discardDraft, makeFolders, removeFile, replaceFile } from '../safe-files.ts';
import type { StepOf } from '../step.ts';
import { pathsOf } from './entry.ts';
import type { Handler, StepContext } from './handler.ts';
import { keepInParked, restoreObjects } from './pack.ts';
import { isCheckedOut } from './reconcile-branch.ts';

const savedSchema = v.object({
  settings: v.array(v.tuple([v.string(), v.string()])),
  /** One character for each byte of the file. Reftable has no such file, and git no command that writes a reflog. */
  reflog: v.optional(v.string()),
});

type Saved = v.InferOutput<typeof savedSchema>;

export const deleteBranch: Handler<'delete-branch'> = {
  async run(step, context) {
    const { entry, branch, head } = step;
    const { disk, git } = context;
    const { commonDir, parkedDir } = pathsOf(entry, context);
    const reason = await whyKept(step, commonDir, context);
    if (reason) return context.note(`the branch ${branch} was kept, since ${reason}`);

    const ref = `refs/heads/${branch}`;
    const logFile = join(commonDir, 'logs', ref);
    const saved: Saved = {
      settings: await branchSettings(git, commonDir, branch),
      reflog:
        !usesReftable(disk, commonDir) && exists(disk, logFile) ? disk.readFileSync(logFile, 'latin1') : undefined,
    };
    await keepInParked(entry, [head, ...(await reflogOf(git, commonDir, ref))], context);
    replaceFile(context, join(parkedDir, DELETED_BRANCH_FILE), JSON.stringify(saved));
    await updateRefs(git, commonDir, ['option no-deref', `delete ${ref} ${head}`]);
    if (saved.settings.length > 0) await removeBranchSettings(git, commonDir, branch);
  },

  async reverse(step, context) {
    const { commonDir, parkedDir } = pathsOf(step.entry, context);
    const savedFile = join(parkedDir, DELETED_BRANCH_FILE);
    discardDraft(context, savedFile);
    if (!exists(context.disk, savedFile)) return;
    const saved = v.parse(savedSchema, JSON.parse(context.disk.readFileSync(savedFile, 'utf8')));
    if (await recreate(step, saved, commonDir, context))
      await restoreSettings(step.branch, saved.settings, commonDir, context);
    removeFile(context, savedFile);
  },
};

/** The plan found `head` to be merged, so only that commit may be deleted. */
async function whyKept(
  { branch, head }: StepOf<'delete-branch'>,
  commonDir: string,
  context: StepContext,
): Promise<string | undefined> {
  const ref = `refs/heads/${branch}`;
  const [current] = await listRefs(context.git, commonDir, [ref]);
  if (current?.name !== ref || current.id !== head) return 'it has changed since the plan was made';
  return (await isCheckedOut(commonDir, branch, context)) ? 'it is checked out elsewhere' : undefined;
}

/** False if another branch has taken the name. Registering the worktree then says so, and detaches it. */
async function recreate(
  { entry, branch, head }: StepOf<'delete-branch'>,
  { reflog }: Saved,
  commonDir: string,
  context: StepContext,
): Promise<boolean> {
  const ref = `refs/heads/${branch}`;
  const branches = await listRefs(context.git, commonDir, ['refs/heads']);
  const rival = branches.find(
    ({ name }) => sameName(name, ref) || name.startsWith(`${ref}/`) || ref.startsWith(`${name}/`),
  );
  if (rival) return rival.name === ref && rival.id === head;

  await restoreObjects(entry, context);
  if (reflog !== undefined) {
    const logFile = join(commonDir, 'logs', ref);
    makeFolders(context, dirname(logFile));
    replaceFile(context, logFile, Buffer.from(reflog, 'latin1'));
  }
  await updateRefs(context.git, commonDir, [`create ${ref} ${head}`]);
  return true;
}

/** A key to which someone has given another value since is theirs. */
async function restoreSettings(
  branch: string,
  saved: readonly ConfigEntry[],
  commonDir: string,
  { git }: StepContext,
): Promise<void> {
  if (saved.length === 0) return;
  const current = await branchSettings(git, commonDir, branch);
  const isAmong = (settings: readonly ConfigEntry[], [key, value]: ConfigEntry): boolean =>
    settings.some((other) => other[0] === key && other[1] === value);
  const changed = new Set(current.filter((setting) => !isAmong(saved, setting)).map(([key]) => key));
  for (const setting of saved) {
    if (!changed.has(setting[0]) && !isAmong(current, setting)) await addSetting(git, commonDir, setting);
  }
}
