import { expect, test } from 'vitest';
import { disk } from '../../src/host/disk.ts';
import { createGit, GitError } from '../../src/host/git.ts';
import { watchChanges } from '../support/faults.cjs';
import { recoverFromEveryStep, STOPPED_RUNS } from '../support/recovery.ts';
import { openCore } from '../support/core.ts';

const FORBIDDEN_GIT = /\bworktree (prune|remove|move|repair)\b|^(gc|prune|maintenance)\b/;

test.each(STOPPED_RUNS)('$title recovers from a full disk at any step', async (run) => {
  const gitCommands: string[] = [];
  const steps = await recoverFromEveryStep(run, async (failingStep, box) => {
    let step = 0;
    // At even steps the disk stays full, so that the rollback fails too.
    const isDue = () => ++step === failingStep || (step > failingStep && failingStep % 2 === 0);
    const realGit = createGit(box.env);
    const git = (args, call) => {
      gitCommands.push(args.join(' '));
      return step > 0 && isDue() ? Promise.reject(new GitError('git failed')) : realGit(args, call);
    };
    const fail = () => {
      if (isDue()) throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC' });
    };
    const host = await openCore(box, { git, disk: { ...disk, ...watchChanges(disk, fail) } });
    const outcomes = await run.stopped.perform(host);
    const wasStopped = step >= failingStep;
    // A partial purge makes room for its journal, and so gets past one failure to write it.
    const gotPast = run.stopped.args.includes('--safe') && outcomes[0].outcome === 'done';
    if (wasStopped && !gotPast)
      expect(JSON.stringify(outcomes), `step ${failingStep}`).toMatch(/no space left|git failed/);
    return wasStopped;
  });
  expect(steps).toBeGreaterThan(11);
  expect(gitCommands.filter((call) => FORBIDDEN_GIT.test(call))).toEqual([]);
});
