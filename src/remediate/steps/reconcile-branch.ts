// A parked worktree's branch is free for others to move, check out or delete. Coming back must not undo their work.
import { join } from 'node:path';
import { headTarget, pointHeadAt, resolveRef, updateRefs } from '../../git/refs.ts';
import { listWorktrees } from '../../git/repository.ts';
import { exists } from '../../host/file-system.ts';
import { GitError } from '../../host/git.ts';
import { sameName } from '../../paths/windows-path.ts';
import { readPointerFile } from '../../worktree/pointer-files.ts';
import { adminDirsOf } from '../../worktree/registrations.ts';
import { replaceFile } from '../safe-files.ts';
import type { StepContext } from './handler.ts';

export interface ParkedWorktree {
  gitDir: string;
  commonDir: string;
  tree: string;
  /** Null if nothing had been committed. */
  savedHead: string | null;
}

const HEADS = 'refs/heads/';

export async function reconcileBranch(parked: ParkedWorktree, context: StepContext): Promise<void> {
  const { gitDir, tree, savedHead } = parked;

  const rebase = pausedRebase(gitDir, context);
  if (rebase) {
    const conflict = await claimBranch(parked, rebase.branch, rebase.start, context);
    if (!conflict) return;
    // Otherwise finishing or aborting the rebase would set the branch back over the other work.
    replaceFile(context, rebase.headNameFile, 'detached HEAD\n');
    context.note(`${conflict}, so the paused rebase in ${tree} will now end on a detached HEAD`);
    return;
  }

  const branch = await headTarget(context.git, gitDir);
  const conflict = branch.startsWith(HEADS) && (await claimBranch(parked, branch, savedHead, context));
  if (!conflict) return;
  if (savedHead) {
    await updateRefs(context.git, gitDir, ['option no-deref', `update HEAD ${savedHead}`]);
    context.note(`${conflict}, so ${tree} is detached at ${savedHead.slice(0, 12)}, where it was`);
  } else {
    const spare = `${branch}-${context.runId}`;
    await pointHeadAt(context.git, gitDir, spare);
    context.note(`${conflict}, so ${tree} is on the new branch ${spare.slice(HEADS.length)}`);
  }
}

/** Creates the branch again if it was deleted. Returns why the worktree cannot have it back, if it cannot. */
async function claimBranch(
  { commonDir }: ParkedWorktree,
  branch: string,
  expected: string | null,
  context: StepContext,
): Promise<string | undefined> {
  const { git } = context;
  const name = branch.slice(HEADS.length);
  if (await isCheckedOut(commonDir, name, context)) return `the branch ${name} is checked out elsewhere`;

  const current = await resolveRef(git, commonDir, branch);
  if (current === expected) return undefined;
  if (current) return `the branch ${name} has moved`;
  try {
    await updateRefs(context.git, commonDir, [`create ${branch} ${expected}`]);
  } catch (error) {
    if (error instanceof GitError)
      return `the branch ${name} was deleted and cannot be created again (${error.message})`;
    throw error;
  }
  context.note(`the branch ${name} had been deleted, and was created again`);
  return undefined;
}

/** A paused rebase or bisection will return to its branch. On Windows, a branch answers to its name in any case. */
export async function isCheckedOut(commonDir: string, name: string, context: StepContext): Promise<boolean> {
  const paused = [commonDir, ...adminDirsOf(context.machine, commonDir)].flatMap((gitDir) => [
    pausedRebase(gitDir, context)?.branch.slice(HEADS.length),
    readPointerFile(context.disk, join(gitDir, 'BISECT_START'))?.trim(),
  ]);
  const current = (await listWorktrees(context.git, commonDir)).map(({ branch }) => branch);
  return [...current, ...paused].some((branch) => branch && sameName(branch, name));
}

function pausedRebase(
  gitDir: string,
  { disk }: StepContext,
): { branch: string; start: string; headNameFile: string } | undefined {
  const folder = ['rebase-merge', 'rebase-apply'].map((name) => join(gitDir, name)).find((path) => exists(disk, path));
  if (!folder) return undefined;
  const headNameFile = join(folder, 'head-name');
  const branch = readPointerFile(disk, headNameFile)?.trim();
  const start = readPointerFile(disk, join(folder, 'orig-head'))?.trim();
  return branch?.startsWith(HEADS) && start ? { branch, start, headNameFile } : undefined;
}
