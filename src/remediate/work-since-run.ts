// A journal holds the risks that its plan saw. Before a purge git is asked again, since they can grow: an agent still
// at work, a branch that is deleted afterwards, a commit made inside the quarantine.
import { join } from 'node:path';
import { UserError } from '../host/errors.ts';
import { exists, namesIn } from '../host/file-system.ts';
import { placeOf } from '../paths/drive-map.ts';
import { type Checkout, readCheckouts } from '../worktree/checkout.ts';
import { classify } from '../worktree/classify.ts';
import { isBareRepository } from '../worktree/registrations.ts';
import { type RiskCounts, risksIn } from '../worktree/risks.ts';
import { stepContext } from './execute.ts';
import type { Run } from './store/runs.ts';
import type { Step, StepOf } from './step.ts';
import { PARKING_FOLDER, pathsOf } from './steps/entry.ts';
import type { StepContext } from './steps/handler.ts';
import { displayed, type RunHost } from './run-host.ts';

export async function workSinceRun(host: RunHost, run: Run): Promise<string | undefined> {
  if (run.state === 'partly-purged') return undefined;
  for (const { folder, journal } of run.parts) {
    const { context } = stepContext(host, run.runId, folder.hostPath);
    const steps = journal.items.flatMap((item) => item.steps);
    for (const step of steps) {
      const work =
        (step.type === 'park' && (await workInWorktree(step, steps, context))) ||
        (step.type === 'quarantine' && (await workInClones(step, context)));
      if (work) return work;
    }
  }
  return undefined;
}

async function workInWorktree(
  { entry, head }: StepOf<'park'>,
  steps: Step[],
  context: StepContext,
): Promise<string | undefined> {
  const { machine, git, runFolder } = context;
  const { commonDir, parkedDir: gitDir } = pathsOf(entry, context);
  const stow = steps
    .filter((step) => step.type === 'stow-gitfile')
    .find(({ owner }) => owner?.entry.number === entry.number && owner.depth === 0);
  // A stale entry has no tree, and a path that does not exist leaves only its index to be read.
  const tree = stow ? join(runFolder, stow.tree, ...stow.route.slice(0, -1)) : join(runFolder, 'no-tree');
  // As `moved`, it is weighed without its parent having to list it.
  const counts = await weigh({ ...placeOf(machine.drives, tree), state: 'moved', gitDir, commonDir }, context);

  // When its branch has moved on, the untouched index differs from HEAD too.
  const readHead = ['rev-parse', '--quiet', '--verify', 'HEAD'];
  if (counts.staged && (await git(readHead, { cwd: gitDir, gitDir, alsoAccept: 1 })).trim() !== (head ?? ''))
    counts.staged = 0;
  return describe(`the worktree ${entry.tree}`, counts);
}

async function workInClones(
  { path, slot, clones = [] }: StepOf<'quarantine'>,
  context: StepContext,
): Promise<string | undefined> {
  const { machine, disk, runFolder } = context;
  const folders = clones
    .map((route) => join(runFolder, slot, ...route))
    .filter((folder) => exists(disk, folder))
    .map((folder) => ({ ...placeOf(machine.drives, folder), bare: isBareRepository(machine, folder) }));
  const subject = `a repository from ${displayed(path)}`;
  for (const clone of readCheckouts(machine, folders)) {
    const [parked] = clone.gitDir ? namesIn(disk, join(clone.gitDir, PARKING_FOLDER)) : [];
    if (parked) return `${subject} holds a worktree's index and commits for run ${parked.replace(/-\d+$/, '')}`;
    const work = describe(subject, await weigh(clone, context));
    if (work) return work;
  }
  return undefined;
}

async function weigh(checkout: Checkout, { machine, git }: StepContext): Promise<RiskCounts> {
  const [weighed] = await classify({ ...machine, git }, [{ ...checkout, foundIn: checkout }]);
  if (!weighed || weighed.state === 'unknown') throw new UserError(`${checkout.path}: ${weighed?.reason}`);
  return weighed.riskCounts;
}

function describe(subject: string, counts: RiskCounts): string | undefined {
  const risks = risksIn(counts);
  return risks.length > 0 ? `${subject} now holds work that exists nowhere else (${risks.join(', ')})` : undefined;
}
