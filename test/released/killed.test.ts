// What a released build was killed in, today's build must undo or finish.
import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { openCore } from '../support/core.ts';
import { TREE } from '../support/incident.ts';
import { saveDrives } from '../support/recovery.ts';
import { drivesSnapshot, gitState, pruneAndCollect } from '../support/snapshot.ts';
import { APPLY, RELEASES, withWork } from './releases.ts';

describe.each(RELEASES)('release $name', ({ released }) => {
  test.each([
    ['clean', TREE],
    ['rescue', 'C:/d/wt/a'],
  ])('its %s is undone, from any point', async (verb, tree) => {
    const box = withWork(tree);
    const before = [gitState(box, tree), drivesSnapshot(box)];
    const [core, restoreDrives] = [await openCore(box), saveDrives(box)];
    let interrupted = 0;
    for (let step = 5; ; step += 7) {
      restoreDrives();
      if (released(box, [verb, tree.slice(0, 4), ...APPLY], { STOP_AT_STEP: String(step) }).status !== null) break;
      pruneAndCollect(box);

      if (core.runs()[0]?.state === 'interrupted') interrupted++;
      expect(
        (await core.undo()).filter(({ outcome }) => outcome !== 'done'),
        `step ${step}`,
      ).toEqual([]);
      expect([gitState(box, tree), drivesSnapshot(box)], `step ${step}`).toEqual(before);
    }
    expect(interrupted).toBeGreaterThan(1);
  });

  test('its purge is finished', () => {
    const box = withWork(TREE);
    const purge = ['purge', '--older-than', '0s', '--discard-work', ...APPLY];
    released(box, ['clean', 'D:/d', ...APPLY]);
    released(box, purge, { STOP_AT_STEP: '6' });

    expect(box.run(['history', '--json']).json().runs[0].state).toBe('partly-purged');
    expect(box.run(purge).status).toBe(0);
    expect(existsSync(box.at('D:/.drive-litter'))).toBe(false);
  });
});
