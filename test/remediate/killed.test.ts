import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { recoverFromEveryStep, STOPPED_RUNS } from '../support/recovery.ts';

const ARGUMENTS = { clean: [], rescue: [], undo: [], purge: ['--older-than', '0s', '--discard-work'] };

test.skipIf(process.platform === 'win32').each(STOPPED_RUNS)(
  '%s recovers from SIGKILL at every step',
  async (...run) => {
    const [, verb] = run;
    const steps = await recoverFromEveryStep(run, (step, box, paths) => {
      const env = { NODE_OPTIONS: `--require "${resolve('test/support/faults.cjs')}"`, STOP_AT_STEP: String(step) };
      const { status } = box.run([verb, ...paths, ...ARGUMENTS[verb], '--apply', '--yes'], { env });
      expect([null, 0]).toContain(status);
      return status === null;
    });
    expect(steps).toBeGreaterThan(5);
  },
);
