// The product's core without its command line, so that a test can replace the disk or git.
import { expect } from 'vitest';
import { disk } from '../../src/host/disk.ts';
import { createGit } from '../../src/host/git.ts';
import { execute } from '../../src/remediate/execute.ts';
import { planClean } from '../../src/remediate/planning/clean.ts';
import { planRescue } from '../../src/remediate/planning/rescue.ts';
import { planPurge, purge } from '../../src/remediate/purge.ts';
import { readHistory } from '../../src/remediate/store/runs.ts';
import { allStores, sweepEmptyShells } from '../../src/remediate/store/store.ts';
import { planUndo, undo } from '../../src/remediate/undo.ts';
import type { RunHost } from '../../src/remediate/run-host.ts';
import { scanDocument } from '../../src/report/scan-json.ts';
import { openMachine } from '../../src/scan/machine.ts';
import { scan } from '../../src/scan/scan.ts';
import type { Sandbox } from './sandbox.ts';

export const everyDriveAnswers = (drives) => Promise.resolve(drives.map(({ letter }) => ({ letter })));

export async function openCore(box: Sandbox, replaced: Partial<RunHost> = {}) {
  const environment = { env: box.env, cwd: box.home, platform: process.platform };
  const host = {
    machine: await openMachine(environment, disk, everyDriveAnswers),
    disk,
    git: createGit(box.env),
    checkpoint: () => Promise.resolve(),
    ...replaced,
  };
  const scanner = async () => ({ git: host.git, machine: await openMachine(environment, disk, everyDriveAnswers) });
  const runs = () => readHistory(host.machine).runs;
  const sweep = () => allStores(host.machine, undefined).forEach((store) => sweepEmptyShells(host, store));

  return {
    host,
    runs,
    scan: async (scope = {}): Promise<Record<string, never>> =>
      JSON.parse(JSON.stringify(scanDocument(await scan(await scanner(), scope)))),
    async clean(paths: string[], volumes = []) {
      const { items, refusals } = await planClean(await scanner(), {}, paths, () => Promise.resolve(volumes));
      return [...(await execute(host, 'clean', items)).outcomes, ...refusals];
    },
    async rescue(paths: string[]) {
      const { items, refusals } = await planRescue(host, await scanner(), {}, paths);
      return [...(await execute(host, 'rescue', items)).outcomes, ...refusals];
    },
    async undo() {
      sweep();
      const [latest] = runs();
      const plan = latest && (await planUndo(host, latest));
      return plan ? [...(await undo(host, plan)), ...plan.refusals] : [];
    },
    async purge(discardWork = true) {
      sweep();
      const plan = planPurge(host, runs(), discardWork);
      return [...(await purge(host, plan.runs)), ...plan.refusals];
    },
  };
}

export const DONE = [expect.objectContaining({ outcome: 'done' })];

/** One outcome of this kind, whose reason holds this text. */
export function only(outcome: string, reason: string) {
  return [expect.objectContaining({ outcome, reason: expect.stringContaining(reason) })];
}
