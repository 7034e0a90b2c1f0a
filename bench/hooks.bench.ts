import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_TEXT_BYTES } from '../src/shell/budget.ts';
import {
  BARE_NODE,
  type Benchmark,
  BUILT_COMMAND,
  type Figure,
  type Job,
  medianSeconds,
  peakMegabytes,
  scratchMachine,
} from './harness.ts';

const INCIDENT =
  'export MSYS_NO_PATHCONV=1; git show origin/main:.github/ci.yml; git worktree add --detach /d/worktrees/measure';

/** What each long command repeats. */
const LONG_COMMANDS = [
  ['Bash', 'commands', 'git add "src/$name.ts" && echo done > log.txt\n'],
  ['Bash', 'one word', 'x'],
  ['Bash', 'one argument list', 'git add a '],
  ['PowerShell', 'commands', 'git add "src/$name.ts"; Write-Output done > log.txt\n'],
] as const;

export const benchmark: Benchmark = (folder) => {
  const { env, mountRoot } = scratchMachine(folder);
  for (const name of ['c/Users', 'c/Windows', 'd/app', 'd/worktrees']) mkdirSync(join(mountRoot, name));
  const configFile = join(folder, 'config.json');
  writeFileSync(configFile, '{ "rules": { "worktree-prune": "deny" } }');

  const bare: Job = { argv: BARE_NODE, env };
  const call = (tool: string, command: string, expectedStatus = 0): Job => ({
    argv: [...BUILT_COMMAND, 'hook', 'pre-tool-use'],
    env,
    input: JSON.stringify({ cwd: 'D:\\app', tool_name: tool, tool_input: { command } }),
    expectedStatus,
  });
  const ordinary = call('Bash', 'npm test && git status --short');

  const starts: [name: string, limit: number, Job][] = [
    ['an ordinary command', 1.15, ordinary],
    [
      'an ordinary command, with a config file',
      1.15,
      { ...ordinary, env: { ...env, DRIVE_LITTER_CONFIG: configFile } },
    ],
    ['a harmless command that must be parsed', 1.5, call('Bash', 'for f in src/*.ts; do wc -l "$f"; done')],
    ['the incident', 1.5, call('Bash', INCIDENT, 2)],
    ['a PowerShell refusal', 1.5, call('PowerShell', 'git worktree add --detach /d/worktrees/measure', 2)],
    ['a clean SessionStart', 1.4, { argv: [...BUILT_COMMAND, 'hook', 'session-start'], env, input: '{}' }],
  ];
  const seconds = medianSeconds<string>(
    { bare, ...Object.fromEntries(starts.map(([name, , job]) => [name, job])) },
    60,
  );
  const startFigures = starts.map(([name, limit]): Figure => {
    return { name: `${name} / node -e 0`, value: (seconds[name] ?? 0) / (seconds.bare ?? 0), limit, unit: 'x' };
  });

  const longFigures = LONG_COMMANDS.flatMap(([tool, shape, piece]): Figure[] => {
    const ofSize = (bytes: number): Job => call(tool, piece.repeat(bytes / piece.length));
    const jobs = { quarter: ofSize(MAX_TEXT_BYTES / 4), whole: ofSize(MAX_TEXT_BYTES) };
    const { quarter, whole } = medianSeconds(jobs, 3);
    return [
      {
        name: `${tool}, ${shape}: 1 MiB (${whole.toFixed(2)} s) / 256 KiB`,
        value: whole / quarter,
        limit: 4,
        unit: 'x',
      },
      {
        name: `${tool}, ${shape}: peak memory at 1 MiB`,
        value: peakMegabytes(jobs.whole, folder),
        limit: 100,
        unit: 'MB',
      },
    ];
  });
  return [...startFigures, ...longFigures];
};
