import { expect, test } from 'vitest';
import { disk } from '../../src/host/disk.ts';
import { execute } from '../../src/remediate/execute.ts';
import { planClean } from '../../src/remediate/planning/clean.ts';
import { incident } from '../support/incident.ts';
import { drivesSnapshot } from '../support/snapshot.ts';
import { only, openCore } from '../support/core.ts';

test('a run whose journal would be too large to read back never starts', async () => {
  const box = incident();
  const before = drivesSnapshot(box);
  const { host } = await openCore(box);
  const { items } = await planClean(host, {}, ['D:/d'], () => Promise.resolve([]));
  items[0].steps.push({ type: 'relink', file: 'D:/d/.git', before: '', after: 'x'.repeat(256 * 1024 * 1024) });
  expect(await execute(host, 'clean', items)).toEqual({ runId: null, outcomes: only('failed', 'too many steps') });
  expect([drivesSnapshot(box), disk.existsSync(box.at('D:/.drive-litter'))]).toEqual([before, false]);
});
