import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { type Choice, plan } from '../../src/remediate/planning/plan-choices.ts';
import { planLines, resultLines } from '../../src/report/plan-text.ts';
import { Chalk } from 'chalk';
import { openCore } from './core.ts';
import type { Sandbox } from './sandbox.ts';
import { drivesSnapshot } from './snapshot.ts';

export const read = (box: Sandbox, path: string) => readFileSync(box.at(path), 'utf8');

const view = { style: new Chalk({ level: 0 }), verbose: false };

export async function planOf(box: Sandbox, choices: Choice[], scope = {}) {
  const core = await openCore(box);
  const planned = await plan(core.host, scope, choices, () => Promise.resolve([]));
  return { core, plan: planned, text: planLines(planned, view).join('\n') };
}

/** Plans and applies the choices. `expectUndone` takes the run back, and finds both drives as they were. */
export async function carryOut(box: Sandbox, choices: Choice[], scope = {}) {
  const before = drivesSnapshot(box);
  const planned = await planOf(box, choices, scope);
  const outcomes = await planned.core.carryOut(planned.plan);
  const pathsThatAre = (wanted: string) => outcomes.filter(({ outcome }) => outcome === wanted).map(({ path }) => path);
  expect(outcomes.filter(({ outcome }) => outcome === 'failed')).toEqual([]);
  return {
    ...planned,
    done: pathsThatAre('done'),
    left: pathsThatAre('refused'),
    resultText: resultLines(planned.plan, outcomes.slice(0, planned.plan.items.length), view).join('\n'),
    async expectUndone() {
      expect((await planned.core.undo()).filter(({ outcome }) => outcome !== 'done')).toEqual([]);
      expect(drivesSnapshot(box)).toEqual(before);
    },
  };
}
