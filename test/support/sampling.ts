// The suites that repeat a whole clean-up many times run a sample of their cases, unless TEST_CASES=all, as in CI.
import { createHash } from 'node:crypto';

const RUNS_ALL = process.env.TEST_CASES === 'all';
const SEED = process.env.STOP_SEED ?? '1';

/** How many steps apart a run is stopped. It is odd, because a fault at an even step lasts longer. */
export const STRIDE = RUNS_ALL ? 1 : 19;

export const firstStep = (title: string) => 1 + (createHash('sha1').update(`${SEED} ${title}`).digest()[0] % STRIDE);

export const sampleOf = (runs: number) => (RUNS_ALL ? runs : Math.ceil(runs / 4));
