import { type Benchmark, BUILT_COMMAND, medianSeconds, peakMegabytes, scratchMachine } from './harness.ts';
import { generateTranscripts } from './transcripts.ts';

export const benchmark: Benchmark = (folder) => {
  const { env, home } = scratchMachine(folder);
  const jobs = {
    parse: generateTranscripts(home, env),
    measure: { argv: [...BUILT_COMMAND, 'guard', 'measure'], env },
  };
  const { parse, measure } = medianSeconds(jobs, 3);
  return [
    { name: 'guard measure over 400 MB, against parsing each line', value: measure / parse, limit: 2, unit: 'x' },
    {
      name: 'guard measure over 400 MB, peak memory',
      value: peakMegabytes(jobs.measure, folder),
      limit: 200,
      unit: 'MB',
    },
  ];
};
