// The product's core without its command line, so that a test can replace the disk or git.
import { expect } from 'vitest';
import { disk } from '../../src/host/disk.ts';
import { createGit } from '../../src/host/git.ts';
import { apply } from '../../src/remediate/apply.ts';
import { plan } from '../../src/remediate/planning/plan-choices.ts';
import { planPurge } from '../../src/remediate/purge/plan.ts';
import { readHistory } from '../../src/remediate/store/runs.ts';
import { planUndo } from '../../src/remediate/undo.ts';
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
  const carryOut = async (made) => [...(await apply(host, made)).outcomes, ...made.refusals];
  const planned = async (choices, scope = {}, volumes = []) =>
    plan({ ...host, ...(await scanner()) }, scope, choices, () => Promise.resolve(volumes));
  const purgePlan = (choices = {}) => planPurge(host, readHistory(host.machine), choices);

  return {
    host,
    runs,
    /** Applies a plan of any kind, and gives its outcomes and refusals. */
    carryOut,
    scan: async (scope = {}): Promise<Record<string, never>> =>
      JSON.parse(JSON.stringify(scanDocument(await scan(await scanner(), scope)))),
    plan: planned,
    purgePlan,
    clean: async (paths: string[], volumes = []) => carryOut(await planned([{ action: 'clean', paths }], {}, volumes)),
    rescue: async (paths: string[], options = {}) => carryOut(await planned([{ action: 'rescue', paths, ...options }])),
    undo: async (paths: string[] = [], to?: string) =>
      carryOut(await planUndo(host, readHistory(host.machine), { paths, to })),
    purge: async (discardWork = true) => carryOut(await purgePlan({ discardWork })),
    purgeSafely: async (paths: string[] = []) => carryOut(await purgePlan({ paths })),
  };
}

export const DONE = [expect.objectContaining({ outcome: 'done' })];

/** One outcome of this kind, whose reason holds this text. */
export function only(outcome: string, reason: string) {
  return [expect.objectContaining({ outcome, reason: expect.stringContaining(reason) })];
}

/** One item that a purge keeps, for the sake of these files. */
export function keptFor(...paths: string[]) {
  const onlyCopies = expect.objectContaining({ paths: paths.map((path) => path.replaceAll('/', '\\')) });
  return [expect.objectContaining({ outcome: 'refused', proof: expect.objectContaining({ onlyCopies }) })];
}

/** A default purge that stops at the first file that matches, as if a program held it. */
export async function purgeUntil(box: Sandbox, held: RegExp) {
  const unlinkSync = (file) => {
    if (held.test(file)) throw Object.assign(new Error('EBUSY: in use'), { code: 'EBUSY' });
    disk.unlinkSync(file);
  };
  return (await openCore(box, { disk: { ...disk, unlinkSync } })).purgeSafely();
}
