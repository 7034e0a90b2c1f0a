import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { DAYS_LATER, LANES_PER_REPOSITORY, stageBusyMachine } from '../test/support/busy-machine.ts';
import { type Benchmark, BUILT_COMMAND, type Job, medianSeconds, peakMegabytes, scratchMachine } from './harness.ts';
import { plantFiles } from './trees.ts';

const SHELL_LOOP = 'for tree; do git -C "$tree" status --porcelain; du -s "$tree"; done';
const REPOSITORIES = 30;
const IDENTITY = { GIT_COMMITTER_NAME: 'Bench', GIT_COMMITTER_EMAIL: 'bench@example.com' };
const AGED = { DAYS_LATER: String(DAYS_LATER), NODE_OPTIONS: `--require ${resolve('test/support/days-later.cjs')}` };

/** Of each repository's files, those in `packages` lie in `node_modules`, which `find` enters too. */
function plantRepositories(folder: string, files: number, packages: number): { sweep: Job; find: Job } {
  const { env, mountRoot } = scratchMachine(folder);
  for (let index = 0; index < REPOSITORIES; index++) {
    const repository = join(mountRoot, 'd', `team-${index % 5}`, `repository-${index}`);
    plantFiles(join(repository, 'src'), (files - packages) / REPOSITORIES);
    plantFiles(join(repository, 'node_modules'), packages / REPOSITORIES);
    execFileSync('git', ['init', '--quiet', repository], { env });
  }
  return {
    sweep: { argv: [...BUILT_COMMAND, 'worktrees', '--all'], env },
    find: { argv: ['find', mountRoot, '-name', '.git'], env },
  };
}

function plantLanes(folder: string, times: number, files: number): { list: Job; loop: Job } {
  const { env, mountRoot } = scratchMachine(folder);
  const staging = { mountRoot, env: { ...env, ...IDENTITY }, lanes: times * LANES_PER_REPOSITORY, files };
  const trees = stageBusyMachine(staging).lanes.map(({ hostPath }) => hostPath);
  return {
    list: { argv: [...BUILT_COMMAND, 'worktrees', '--all'], env: { ...env, ...AGED } },
    loop: { argv: ['sh', '-c', SHELL_LOOP, 'sh', ...trees], env },
  };
}

export const benchmark: Benchmark = (folder) => {
  const search = medianSeconds(plantRepositories(join(folder, 'search'), 1_000_000, 500_000), 5);
  const typical = medianSeconds(plantLanes(join(folder, 'typical'), 1, 1000), 5);
  const [few, many] = [plantLanes(join(folder, 'few'), 1, 100).list, plantLanes(join(folder, 'many'), 10, 100).list];
  const growth = medianSeconds({ few, many }, 3);
  return [
    {
      name: 'Finding 30 repositories among a million files, half of them packages, against find -name .git',
      value: search.sweep / search.find,
      limit: 1,
      unit: 'x',
    },
    {
      name: 'Listing 69 worktrees of 1,000 files, against a loop of git status and du',
      value: typical.list / typical.loop,
      limit: 2,
      unit: 'x',
    },
    { name: 'Listing 690 worktrees, against 69', value: growth.many / growth.few, limit: 10, unit: 'x' },
    { name: 'Listing 690 worktrees, peak memory', value: peakMegabytes(many, folder), limit: 200, unit: 'MB' },
  ];
};
