import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { recoverFromEveryStep, STOPPED_RUNS } from '../support/recovery.ts';
import { preloading } from '../support/sandbox.ts';

test.skipIf(process.platform === 'win32').each(STOPPED_RUNS)(
  '$title recovers from SIGKILL at any step',
  async (run) => {
    const { args } = run.stopped;
    const steps = await recoverFromEveryStep(run, (step, box) => {
      const env = { NODE_OPTIONS: preloading(resolve('test/support/faults.cjs')), STOP_AT_STEP: String(step) };
      const { status } = box.run([...args, '--apply', '--yes'], { env });
      expect([null, args.includes('--safe') ? 1 : 0]).toContain(status);
      return status === null;
    });
    expect(steps).toBeGreaterThan(6);
  },
);
