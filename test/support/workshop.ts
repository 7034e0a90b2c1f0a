// The product's core without its command line, so that a test can replace the disk or git.
import { expect } from 'vitest';
import { disk } from '../../src/host/disk.ts';
import { createGit } from '../../src/host/git.ts';
import { execute } from '../../src/remediate/execute.ts';
import { planClean } from '../../src/remediate/planning/clean.ts';
import { planRescue } from '../../src/remediate/planning/rescue.ts';
import { planPurge, purge } from '../../src/remediate/purge.ts';
import { readHistory } from '../../src/remediate/runs.ts';
import { allStores, sweepEmptyShells } from '../../src/remediate/store.ts';
import { planUndo, undo } from '../../src/remediate/undo.ts';
import type { Workshop } from '../../src/remediate/workshop.ts';
import { scanDocument } from '../../src/report/scan-json.ts';
import { openMachine } from '../../src/scan/machine.ts';
import { scan } from '../../src/scan/scan.ts';
import type { Sandbox } from './sandbox.ts';

export const everyDriveAnswers = (drives) => Promise.resolve(drives.map(({ letter }) => ({ letter })));

export async function workshop(box: Sandbox, replaced: Partial<Workshop> = {}) {
  const environment = { env: box.env, cwd: box.home, platform: process.platform };
  const shop = {
    machine: await openMachine(environment, disk, everyDriveAnswers),
    disk,
    git: createGit(box.env),
    checkpoint: () => Promise.resolve(),
    ...replaced,
  };
  const scanner = async () => ({ git: shop.git, machine: await openMachine(environment, disk, everyDriveAnswers) });
  const runs = () => readHistory(shop.machine).runs;
  const sweep = () => allStores(shop.machine, undefined).forEach((store) => sweepEmptyShells(shop, store));

  return {
    shop,
    runs,
    scan: async (scope = {}): Promise<Record<string, never>> =>
      JSON.parse(JSON.stringify(scanDocument(await scan(await scanner(), scope)))),
    async clean(paths: string[], volumes = []) {
      const { items, refusals } = await planClean(await scanner(), {}, paths, () => Promise.resolve(volumes));
      return [...(await execute(shop, 'clean', items)).outcomes, ...refusals];
    },
    async rescue(paths: string[]) {
      const { items, refusals } = await planRescue(shop, await scanner(), {}, paths);
      return [...(await execute(shop, 'rescue', items)).outcomes, ...refusals];
    },
    async undo() {
      sweep();
      const [latest] = runs();
      const plan = latest && (await planUndo(shop, latest));
      return plan ? [...(await undo(shop, plan)), ...plan.refusals] : [];
    },
    async purge(discardWork = true) {
      sweep();
      const plan = planPurge(shop, runs(), discardWork);
      return [...(await purge(shop, plan.runs)), ...plan.refusals];
    },
  };
}

export const DONE = [expect.objectContaining({ outcome: 'done' })];

/** One outcome of this kind, whose reason holds this text. */
export function only(outcome: string, reason: string) {
  return [expect.objectContaining({ outcome, reason: expect.stringContaining(reason) })];
}
