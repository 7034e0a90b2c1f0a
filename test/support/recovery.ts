import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { openCore } from './core.ts';
import { addWorktree, commitFile, incident, KINDS_OF_WORK, PARENT, remove, TREE } from './incident.ts';
import { firstStep, STRIDE } from './sampling.ts';
import type { Sandbox } from './sandbox.ts';
import { drivesSnapshot, expectSoundRepository, gitState, pruneAndCollect } from './snapshot.ts';

/** One command, in the two forms in which a test can give it. */
interface Change {
  args: string[];
  perform(core: Awaited<ReturnType<typeof openCore>>): Promise<{ outcome: string; reason: string | null }[]>;
}

const clean = (...paths: string[]): Change => ({ args: ['clean', ...paths], perform: (core) => core.clean(paths) });
const undo = (...paths: string[]): Change => ({ args: ['undo', ...paths], perform: (core) => core.undo(paths) });
const rescue = (path: string, prefer?: string): Change => ({
  args: ['rescue', path, ...(prefer ? ['--prefer', prefer] : [])],
  perform: (core) => core.rescue([path], { prefer }),
});
const CLEAN_WITH_BRANCH: Change = {
  args: ['clean', 'D:/d', '--delete-branch'],
  perform: async (core) => core.carryOut(await core.plan([{ action: 'clean', paths: ['D:/d'], deleteBranch: true }])),
};
const PURGE: Change = { args: ['purge', '--older-than', '0s', '--discard-work'], perform: (core) => core.purge() };
const PURGE_SAFELY: Change = { args: ['purge', '--older-than', '0s', '--safe'], perform: (core) => core.purgeSafely() };

const cleanWorktrees = (...paths: string[]): Change => ({
  args: ['clean', '--worktree', ...paths],
  perform: async (core) => core.carryOut(await core.plan([{ action: 'clean-worktree', paths }])),
});
const CLEAN_MERGED: Change = {
  args: ['clean', '--merged', 'D:/', '--older-than', '0s'],
  perform: async (core) => core.carryOut(await core.plan([{ action: 'clean-merged', paths: ['D:/'], olderThanMs: 0 }])),
};

const FAR_TREE = 'C:/d/wt/a';
const OTHER_TREE = 'D:/d/wt/b';

/** The content is written as git-lfs would, so that it need not be installed. */
function withLfsContent(box: Sandbox) {
  const id = createHash('sha256').update('large').digest('hex');
  box.write(`${PARENT}/.git/lfs/objects/${id.slice(0, 2)}/${id.slice(2, 4)}/${id}`, 'large');
  commitFile(box, TREE, 'large.bin', `version https://git-lfs.github.com/spec/v1\noid sha256:${id}\nsize 5\n`);
}

function withDifferingTwin(box: Sandbox) {
  for (const folder of ['C:/d', 'D:']) box.write(`${folder}/wt/twin.txt`, folder);
}

function withBorrowerAndDeadLock(box: Sandbox) {
  box.git(PARENT, 'clone', '--bare', '--template=', '.', box.at('D:/d/lender.git'));
  box.git(PARENT, 'clone', '--bare', '--template=', '--shared', box.at('D:/d/lender.git'), box.at('D:/d/borrower.git'));
  box.git(PARENT, 'worktree', 'lock', '--reason', 'claude agent a (pid 4194000)', box.at(TREE));
}

function withStaleEntryAndFiles(box: Sandbox) {
  for (const path of ['D:/d/notes.txt', 'D:/d/wt/notes.txt']) box.write(path, 'notes');
  addWorktree(box, 'D:/d/wt/stale');
  remove(box, 'D:/d/wt/stale');
}

/** Codex makes a folder for each worktree, which goes along with it. */
function withCodexLane(box: Sandbox) {
  box.env.CODEX_HOME = box.at('D:/codex');
  addWorktree(box, 'D:/codex/worktrees/1a2b/app');
}

const LEFTOVERS = ['forgotten', 'half'].map((name) => `${PARENT}/.claude/worktrees/${name}`);

function withLeftovers(box: Sandbox) {
  for (const tree of LEFTOVERS) addWorktree(box, tree);
  for (const name of ['forgotten', 'half']) remove(box, `${PARENT}/.git/worktrees/${name}`);
  remove(box, `${LEFTOVERS[1]}/.git`);
}

function withMergedBranch(box: Sandbox) {
  box.git(TREE, 'checkout', 'feature');
  commitFile(box, TREE, 'merged.txt');
  box.git(PARENT, 'merge', '--squash', 'feature');
  box.git(PARENT, 'commit', '-m', 'Squash');
  box.git(TREE, 'branch', '--set-upstream-to=main');
}

const withOtherTree = (box: Sandbox) => addWorktree(box, OTHER_TREE);

/** Puts the worktree in a folder that is rescued whole, beside a file that will stay. */
const withNeighbour = (phantom: string) => (box: Sandbox) => box.write(`${phantom}/new/neighbour.txt`, 'stays');

export interface StoppedRun {
  title: string;
  stopped: Change;
  earlier?: Change[];
  /** Where the worktree lies. */
  tree?: string;
  more?: (box: Sandbox) => unknown;
  /** What someone does between the earlier runs and the one that is stopped. */
  meanwhile?: (box: Sandbox) => unknown;
}

export const STOPPED_RUNS: StoppedRun[] = [
  { title: 'clean', stopped: clean('D:/d'), more: withLfsContent },
  { title: 'clean of the merged', stopped: CLEAN_MERGED, more: withCodexLane },
  { title: 'undo of a clean of the merged', stopped: undo(), earlier: [CLEAN_MERGED], more: withCodexLane },
  { title: 'clean of leftovers', stopped: cleanWorktrees(...LEFTOVERS), more: withLeftovers },
  { title: 'clean that deletes a branch', stopped: CLEAN_WITH_BRANCH, more: withMergedBranch },
  { title: 'undo of a deleted branch', stopped: undo(), earlier: [CLEAN_WITH_BRANCH], more: withMergedBranch },
  { title: 'rescue', stopped: rescue('D:/d'), more: withBorrowerAndDeadLock },
  { title: 'rescue across drives', stopped: rescue('C:/d', 'litter'), tree: FAR_TREE, more: withDifferingTwin },
  {
    title: 'undo of a clean',
    stopped: undo(),
    earlier: [clean('D:/d')],
    more: withLfsContent,
    meanwhile: (box) => remove(box, `${PARENT}/.git/lfs/objects`),
  },
  { title: 'undo of a rescue', stopped: undo(), earlier: [rescue('D:/d')], more: withBorrowerAndDeadLock },
  {
    title: 'undo of a rescue across drives',
    stopped: undo(),
    earlier: [rescue('C:/d', 'litter')],
    tree: FAR_TREE,
    more: withDifferingTwin,
  },
  { title: 'undo of part of a clean', stopped: undo(TREE), earlier: [clean('D:/d')] },
  {
    title: 'undo of the rest of a clean',
    stopped: undo(),
    earlier: [clean('D:/d'), undo(TREE)],
    more: withStaleEntryAndFiles,
  },
  ...['D:/d', 'C:/d'].map((phantom) => ({
    title: `undo of part of a rescue of ${phantom}`,
    stopped: undo(`${phantom}/new/a`),
    earlier: [rescue(phantom)],
    tree: `${phantom}/new/a`,
    more: withNeighbour(phantom),
  })),
  { title: 'purge', stopped: PURGE, earlier: [clean('D:/d')] },
  {
    title: 'purge of the spare part of a run',
    stopped: PURGE_SAFELY,
    earlier: [clean(TREE, OTHER_TREE, 'D:/d/wt/duplicate.txt')],
    more: withOtherTree,
  },
];

function stage({ tree = TREE, more }: StoppedRun) {
  const box = incident(tree);
  KINDS_OF_WORK['a detached commit'].make(box, tree);
  more?.(box);
  KINDS_OF_WORK['a staged file that was edited again'].make(box, tree);
  // A relative pointer and a duplicate give a rescue every kind of step.
  box.write(`${tree}/.git`, 'gitdir: ../../../../d/repos/app/.git/worktrees/a\n');
  for (const folder of [tree.slice(0, 4), 'D:']) box.write(`${folder}/wt/duplicate.txt`, 'same');
  rmSync(box.at(`${PARENT}/.git/hooks`), { recursive: true, force: true });
  pruneAndCollect(box);
  return box;
}

/** Copies the drives aside, and gives the function that brings them back as they are now. */
export function saveDrives(box: Sandbox) {
  const saved = join(box.folder, 'saved');
  const copy = (from: string, to: string) => cpSync(from, to, { recursive: true, preserveTimestamps: true });
  copy(box.mountRoot, saved);
  return () => {
    rmSync(box.mountRoot, { recursive: true });
    copy(saved, box.mountRoot);
  };
}

/**
 * Calls `stopAt` with ever later steps on the same starting point, until it says that the run got through, and gives
 * the step that was not reached. After each stop someone prunes and collects garbage, and then one more undo or purge
 * must put everything right.
 */
export async function recoverFromEveryStep(
  run: StoppedRun,
  stopAt: (step: number, box: Sandbox) => Promise<boolean> | boolean,
) {
  const { title, stopped, earlier = [], tree = TREE, meanwhile } = run;
  const box = stage(run);
  const [state, files] = [gitState(box, tree), drivesSnapshot(box)];
  const core = await openCore(box);
  for (const change of earlier) await change.perform(core);
  meanwhile?.(box);
  const restoreDrives = saveDrives(box);

  for (let step = firstStep(title); ; step += STRIDE) {
    restoreDrives();
    const wasStopped = await stopAt(step, box);
    pruneAndCollect(box);

    const at = `step ${step}`;
    if (stopped === PURGE_SAFELY) {
      const left = (await core.purgeSafely()).filter(({ outcome }) => outcome !== 'done');
      expect(left, at).toMatchObject([{ path: 'D:\\d\\wt\\a', outcome: 'refused' }]);
    }
    const outcomes = stopped === PURGE ? await core.purge() : await core.undo();
    expect(
      outcomes.filter(({ outcome, reason }) => outcome !== 'done' || reason),
      at,
    ).toEqual([]);
    const inRepository = box.git(PARENT, 'for-each-ref', 'refs/drive-litter') + readdirSync(box.at(`${PARENT}/.git`));
    expect([inRepository.includes('drive-litter'), existsSync(box.at('D:/.drive-litter'))], at).toEqual([false, false]);

    if (stopped === PURGE) expect(readdirSync(box.at('D:/')).sort(), at).toEqual(['repos', 'wt']);
    else expect(gitState(box, tree), at).toEqual(state);
    if (stopped === PURGE_SAFELY) expect(readdirSync(box.at('D:/d/wt')), at).toEqual(['a']);
    else if (stopped !== PURGE) expect(drivesSnapshot(box), at).toEqual(files);
    expectSoundRepository(box);
    if (!wasStopped) return step;
  }
}
