// BENCH_AGAINST names the drive-litter.cjs of another build to compare with, such as a release.
// BENCH_MEASURE=instructions counts instructions instead of time, for a busy machine. It needs Valgrind.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { AGENT_NAMES, DEFAULT_AGENT, loadAgent } from '../src/agents/index.ts';
import { ENTRY_FILE, HOOKS_FOLDER } from '../src/bundles/installation.ts';
import {
  BARE_NODE,
  type Benchmark,
  BUILT_COMMAND,
  type Figure,
  instructionsOf,
  type Job,
  medianSeconds,
  scratchMachine,
  secondsOf,
} from './harness.ts';

const TYPICAL = 'cd "C:\\Users\\me" && npm test 2>&1 | tail -5';
const INCIDENT =
  'export MSYS_NO_PATHCONV=1; git show origin/main:.github/ci.yml; git worktree add --detach /d/worktrees/measure';

/** Two jobs that do the same work differ by about this much. */
const NOISE = 1.03;

interface Call {
  words: string[];
  payload: object;
  expectedStatus?: number;
}

function toolCall(tool: string, command: string, expectedStatus = 0): Call {
  return { words: ['pre-tool-use'], payload: { tool_name: tool, tool_input: { command } }, expectedStatus };
}

/** Each with the most that it should cost, in starts of Node. */
const CALLS: [name: string, limit: number, Call][] = [
  ['a typical command', 1.35, toolCall('Bash', TYPICAL)],
  ['a typical PowerShell command', 1.35, toolCall('PowerShell', 'cd "C:\\Users\\me"; npm test 2>&1 | select -Last 5')],
  ['the incident', 1.5, toolCall('Bash', INCIDENT, 2)],
  ['a PowerShell refusal', 1.5, toolCall('PowerShell', 'git worktree add --detach /d/worktrees/measure', 2)],
  ['a clean SessionStart', 1.4, { words: ['session-start'], payload: {} }],
];

export const benchmark: Benchmark = async (folder) => {
  const { BENCH_AGAINST: against, BENCH_MEASURE: measure } = process.env;
  const machine = scratchMachine(folder);
  for (const name of ['c/Users', 'c/Windows', 'd/app/.git', 'd/worktrees'])
    mkdirSync(join(machine.mountRoot, name), { recursive: true });
  const configFile = join(folder, 'config.json');
  writeFileSync(configFile, '{ "rules": { "worktree-prune": "deny" } }');
  const cwd = join(machine.mountRoot, 'd', 'app');
  // As Claude Code starts its hooks: through the relay that `install` writes.
  const env = { ...machine.env, DRIVE_LITTER_CONFIG: configFile, CLAUDE_PROJECT_DIR: cwd };
  secondsOf({ argv: [...BUILT_COMMAND, 'install', '--apply', '--yes'], env, cwd });
  const relay = join(machine.home, HOOKS_FOLDER, ENTRY_FILE);

  const jobOf = ({ words, payload, expectedStatus = 0 }: Call, script = relay): Job => ({
    argv: [process.execPath, script, 'hook', ...words],
    env,
    cwd,
    input: JSON.stringify({ cwd, session_id: 'benchmark', ...payload }),
    expectedStatus,
  });
  const jobs: Record<string, Job> = {
    'node -e 0': { argv: BARE_NODE, env },
    correction: jobOf(toolCall('Bash', 'where node 2>nul && ls dist')),
    // The same mistake, which a delete after it keeps from being corrected.
    refusal: jobOf(toolCall('Bash', 'where node 2>nul && rm dist', 2)),
  };
  for (const [name, , call] of CALLS) {
    jobs[name] = jobOf(call);
    if (against) jobs[`${name} there`] = jobOf(call, resolve(against));
  }
  for (const name of AGENT_NAMES) {
    const payload = (await loadAgent(name)).samplePayload(TYPICAL);
    jobs[name] = jobOf({ words: ['pre-tool-use', '--agent', name], payload });
  }
  const costs =
    measure === 'instructions'
      ? Object.fromEntries(Object.entries(jobs).map(([name, job]) => [name, instructionsOf(job, folder)]))
      : medianSeconds(jobs, 150);

  const ratio = (name: string, base: string, limit: number, title = `${name} / ${base}`): Figure => {
    return { name: title, value: (costs[name] ?? 0) / (costs[base] ?? 0), limit, unit: 'x' };
  };
  return [
    ...CALLS.map(([name, limit]) => ratio(name, 'node -e 0', limit, `${name}, with a config file / node -e 0`)),
    ratio('correction', 'refusal', NOISE, 'a correction / a refusal of the same mistake'),
    ...AGENT_NAMES.filter((name) => name !== DEFAULT_AGENT).map((name) =>
      ratio(name, DEFAULT_AGENT, NOISE, `a typical command from ${name} / from ${DEFAULT_AGENT}`),
    ),
    ...(against ? CALLS.map(([name]) => ratio(name, `${name} there`, NOISE, `${name} / in the other build`)) : []),
  ];
};
