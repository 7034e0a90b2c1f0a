import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { type Benchmark, BUILT_COMMAND, medianSeconds, peakMegabytes, scratchMachine } from './harness.ts';
import { generateTranscripts } from './transcripts.ts';

export const benchmark: Benchmark = (folder) => {
  const { env, home, mountRoot } = scratchMachine(folder);
  const { alone, watched, scan } = medianSeconds(
    {
      alone: { argv: ['true'], env },
      watched: { argv: [...BUILT_COMMAND, 'watch', '--', 'true'], env },
      scan: { argv: [...BUILT_COMMAND, 'scan'], env },
    },
    31,
  );

  for (const path of ['d/d/worktrees/measure', 'd/worktrees']) mkdirSync(join(mountRoot, path), { recursive: true });
  const jobs = {
    parse: generateTranscripts(home, env),
    blame: { argv: [...BUILT_COMMAND, 'blame'], env, expectedStatus: 1 },
  };
  const { parse, blame } = medianSeconds(jobs, 3);
  return [
    { name: 'what watch adds to a run, against a clean scan', value: (watched - alone) / scan, limit: 1, unit: 'x' },
    { name: 'blame over 400 MB, against parsing each line', value: blame / parse, limit: 1, unit: 'x' },
    { name: 'blame over 400 MB, peak memory', value: peakMegabytes(jobs.blame, folder), limit: 200, unit: 'MB' },
  ];
};
