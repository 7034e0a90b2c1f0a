import { cpSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { incident, KINDS_OF_WORK, PARENT, TREE } from './incident.ts';
import type { Sandbox } from './sandbox.ts';
import { drivesSnapshot, expectSoundRepository, gitState, pruneAndCollect } from './snapshot.ts';
import { openCore } from './core.ts';

type Verb = 'clean' | 'rescue' | 'undo' | 'purge';

/** The run that is stopped, the one made before it, and where the worktree lies. */
export const STOPPED_RUNS: [title: string, stopped: Verb, earlier: Verb | undefined, tree: string][] = [
  ['clean', 'clean', undefined, TREE],
  ['rescue', 'rescue', undefined, TREE],
  ['rescue across drives', 'rescue', undefined, 'C:/d/wt/a'],
  ['undo of a clean', 'undo', 'clean', TREE],
  ['undo of a rescue', 'undo', 'rescue', TREE],
  ['undo of a rescue across drives', 'undo', 'rescue', 'C:/d/wt/a'],
  ['purge', 'purge', 'clean', TREE],
];

/**
 * Calls `stopAt` with step 1, 2, … on the same starting point, until it says that the run got through. After each
 * stop someone prunes and collects garbage, and then one more undo or purge must put everything right.
 */
export async function recoverFromEveryStep(
  [, stopped, earlier, tree]: (typeof STOPPED_RUNS)[number],
  stopAt: (step: number, box: Sandbox, paths: string[]) => Promise<boolean> | boolean,
) {
  const box = incident(tree);
  const phantom = tree.slice(0, 4);
  KINDS_OF_WORK['a detached commit'].make(box, tree);
  KINDS_OF_WORK['a staged file that was edited again'].make(box, tree);
  // A relative link and a duplicate give a rescue every kind of step.
  box.write(`${tree}/.git`, 'gitdir: ../../../../d/repos/app/.git/worktrees/a\n');
  for (const folder of [phantom, 'D:']) box.write(`${folder}/wt/duplicate.txt`, 'same');
  rmSync(box.at(`${PARENT}/.git/hooks`), { recursive: true, force: true });
  pruneAndCollect(box);
  const [state, files] = [gitState(box, tree), drivesSnapshot(box)];
  const host = await openCore(box);
  const saved = join(box.folder, 'saved');
  cpSync(box.mountRoot, saved, { recursive: true });

  for (let step = 1; ; step++) {
    rmSync(box.mountRoot, { recursive: true });
    cpSync(saved, box.mountRoot, { recursive: true });
    if (earlier) await host[earlier]([phantom] as never);
    const wasStopped = await stopAt(step, box, earlier ? [] : [phantom]);
    pruneAndCollect(box);

    const outcomes = stopped === 'purge' ? await host.purge() : await host.undo();
    expect(
      outcomes.filter(({ outcome, reason }) => outcome !== 'done' || reason),
      `step ${step}`,
    ).toEqual([]);
    if (stopped === 'purge') {
      expect(readdirSync(box.at('D:/')).sort(), `step ${step}`).toEqual(['repos', 'wt']);
      expect(
        box.git(PARENT, 'for-each-ref', 'refs/drive-litter') + readdirSync(box.at(`${PARENT}/.git`)).join(),
        `step ${step}`,
      ).not.toContain('drive-litter');
    } else {
      expect(drivesSnapshot(box), `step ${step}`).toEqual(files);
      expect(gitState(box, tree), `step ${step}`).toEqual(state);
    }
    expectSoundRepository(box);
    if (!wasStopped) return step - 1;
  }
}
