// The longest and most awkward texts that a hook may be given: each is answered, or refused by name, in good time.
import { spawnSync } from 'node:child_process';
import { MAX_TEXT_BYTES } from '../src/shell/budget.ts';
import { SLOW_SHAPES } from '../test/support/repeated-text.ts';
import { type Benchmark, BUILT_COMMAND, type Figure, medianSeconds, peakMegabytes, scratchMachine } from './harness.ts';

const ORDINARY = [
  ['bash', '', 'git add "src/$name.ts" && echo done > log.txt\n'],
  ['bash', '', 'x'],
  ['powershell', '', 'git add "src/$name.ts"; Write-Output done > log.txt\n'],
] as const;

export const benchmark: Benchmark = (folder) => {
  const { env } = scratchMachine(folder);
  const argv = [...BUILT_COMMAND, 'hook', 'pre-tool-use'];
  return [...ORDINARY, ...SLOW_SHAPES].flatMap(([shell, start, piece]): Figure[] => {
    // Below the largest size a text may be read to its end instead of refused, so the worse of two sizes counts.
    const [large, small] = [MAX_TEXT_BYTES, 98_000].map((length) => {
      const command = start + piece.repeat((length - start.length) / piece.length);
      const tool = shell === 'bash' ? 'Bash' : 'PowerShell';
      const input = JSON.stringify({ cwd: 'D:\\app', tool_name: tool, tool_input: { command } });
      const { status } = spawnSync(process.execPath, argv.slice(1), { env, input });
      return { argv, env, input, expectedStatus: status === 2 ? 2 : 0 };
    });
    if (!large || !small) return [];
    const name = `${shell}, ${JSON.stringify(piece)} repeated (${large.expectedStatus ? 'refused' : 'allowed'})`;
    const seconds = Math.max(...Object.values(medianSeconds({ large, small }, 3)));
    const megabytes = Math.max(peakMegabytes(large, folder), peakMegabytes(small, folder));
    return [
      { name: `${name}: time`, value: seconds, limit: 1, unit: 's' },
      { name: `${name}: peak memory`, value: megabytes, limit: 150, unit: 'MB' },
    ];
  });
};
