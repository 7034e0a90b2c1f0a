import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AGENT_NAMES, type AgentName, DEFAULT_AGENT, loadAgent } from '../src/agents/index.ts';
import {
  BARE_NODE,
  type Benchmark,
  BUILT_COMMAND,
  type Figure,
  type Job,
  medianSeconds,
  scratchMachine,
} from './harness.ts';

const TYPICAL = 'cd "C:\\Users\\me" && npm test 2>&1 | tail -5';
const INCIDENT =
  'export MSYS_NO_PATHCONV=1; git show origin/main:.github/ci.yml; git worktree add --detach /d/worktrees/measure';

/** Two jobs that do the same work differ by about this much. */
const NOISE = 1.03;

export const benchmark: Benchmark = async (folder) => {
  const machine = scratchMachine(folder);
  for (const name of ['c/Users', 'c/Windows', 'd/app/.git', 'd/worktrees'])
    mkdirSync(join(machine.mountRoot, name), { recursive: true });
  const configFile = join(folder, 'config.json');
  writeFileSync(configFile, '{ "rules": { "worktree-prune": "deny" } }');
  const cwd = join(machine.mountRoot, 'd', 'app');
  // As Claude Code starts its hooks.
  const env = { ...machine.env, DRIVE_LITTER_CONFIG: configFile, CLAUDE_PROJECT_DIR: cwd };

  const hook = (words: string[], payload: object, expectedStatus = 0): Job => ({
    argv: [...BUILT_COMMAND, 'hook', ...words],
    env,
    cwd,
    input: JSON.stringify({ cwd, session_id: 'benchmark', ...payload }),
    expectedStatus,
  });
  const call = (tool: string, command: string, expectedStatus = 0): Job =>
    hook(['pre-tool-use'], { tool_name: tool, tool_input: { command } }, expectedStatus);
  const callOf = async (name: AgentName): Promise<[string, Job]> => {
    const agent = await loadAgent(name);
    return [name, hook(['pre-tool-use', '--agent', name], agent.samplePayload(TYPICAL))];
  };

  const starts: [name: string, limit: number, Job][] = [
    ['a typical command', 1.35, call('Bash', TYPICAL)],
    ['a typical PowerShell command', 1.35, call('PowerShell', 'cd "C:\\Users\\me"; npm test 2>&1 | select -Last 5')],
    ['the incident', 1.5, call('Bash', INCIDENT, 2)],
    ['a PowerShell refusal', 1.5, call('PowerShell', 'git worktree add --detach /d/worktrees/measure', 2)],
    ['a clean SessionStart', 1.4, hook(['session-start'], {})],
  ];
  // The same mistake, which a delete after it keeps from being corrected.
  const mending: [string, Job][] = [
    ['correction', call('Bash', 'where node 2>nul && ls dist')],
    ['refusal', call('Bash', 'where node 2>nul && rm dist', 2)],
  ];
  const jobs = [
    ...mending,
    ...starts.map(([name, , job]): [string, Job] => [name, job]),
    ...(await Promise.all(AGENT_NAMES.map(callOf))),
  ];
  const seconds = medianSeconds<string>({ bare: { argv: BARE_NODE, env }, ...Object.fromEntries(jobs) }, 150);

  const ratio = (name: string, base: string, limit: number, title: string): Figure => {
    return { name: title, value: (seconds[name] ?? 0) / (seconds[base] ?? 0), limit, unit: 'x' };
  };
  return [
    ...starts.map(([name, limit]) => ratio(name, 'bare', limit, `${name}, with a config file / node -e 0`)),
    ratio('correction', 'refusal', NOISE, 'a correction / a refusal of the same mistake'),
    ...AGENT_NAMES.filter((name) => name !== DEFAULT_AGENT).map((name) =>
      ratio(name, DEFAULT_AGENT, NOISE, `a typical command from ${name} / from ${DEFAULT_AGENT}`),
    ),
  ];
};
