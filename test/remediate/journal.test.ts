import { expect, test } from 'vitest';
import { disk } from '../../src/host/disk.ts';
import { apply } from '../../src/remediate/apply.ts';
import { incident } from '../support/incident.ts';
import { drivesSnapshot } from '../support/snapshot.ts';
import { only, openCore } from '../support/core.ts';

test('a run whose journal would be too large to read back never starts', async () => {
  const box = incident();
  const before = drivesSnapshot(box);
  const { host, plan } = await openCore(box);
  const made = await plan([{ action: 'clean', paths: ['D:/d'] }]);
  const { items } = made;
  items[0].steps.push({ type: 'relink', file: 'D:/d/.git', before: '', after: 'x'.repeat(256 * 1024 * 1024) });
  expect(await apply(host, made)).toEqual({ runId: null, outcomes: only('failed', 'too many steps') });
  expect([drivesSnapshot(box), disk.existsSync(box.at('D:/.drive-litter'))]).toEqual([before, false]);
});

test('a plan is not applied to a run that has changed since', async () => {
  const box = incident();
  const core = await openCore(box);
  await core.clean(['D:/d']);
  const stale = await core.purgePlan();
  await core.undo();
  await expect(core.carryOut(stale)).rejects.toThrow('has changed since the plan was made');
});

test('apply holds the lock while it works, stops at its signal, and lets go', async () => {
  const box = incident();
  const before = drivesSnapshot(box);
  const { host, plan } = await openCore(box);
  const made = await plan([{ action: 'clean', paths: ['D:/d'] }]);
  const stop = new AbortController();
  async function checkpoint() {
    await expect(apply(host, made)).rejects.toThrow('Another drive-litter run');
    stop.abort(new Error('stopped'));
  }
  const stopped = await apply({ ...host, checkpoint }, made, { signal: stop.signal });
  expect([stopped.outcomes, drivesSnapshot(box)]).toEqual([only('failed', 'stopped. It was left as it was'), before]);
  expect((await apply(host, made)).outcomes).toMatchObject([{ outcome: 'done' }]);
});
