import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** One measured figure, and the most it should be. */
export interface Figure {
  name: string;
  value: number;
  limit: number;
  unit: 'x' | 'MB' | 's';
}

/** What each `*.bench.ts` exports as `benchmark`. It gets an empty temporary folder. */
export type Benchmark = (folder: string) => Figure[] | Promise<Figure[]>;

export interface Job {
  argv: string[];
  env: NodeJS.ProcessEnv;
  cwd?: string;
  input?: string;
  /** Any other exit code stops the benchmark, so that a failure cannot pass for speed. */
  expectedStatus?: number;
}

export const BUILT_COMMAND = [process.execPath, resolve('dist/drive-litter.cjs')];
export const BARE_NODE = [process.execPath, '-e', '0'];

/** A scratch home and a mount root with C: and D:. Nothing else is inherited: NODE_EXTRA_CA_CERTS slows Node's start. */
export function scratchMachine(folder: string): { env: NodeJS.ProcessEnv; mountRoot: string; home: string } {
  const mountRoot = join(folder, 'drives');
  const home = join(folder, 'home');
  for (const path of [home, join(mountRoot, 'c'), join(mountRoot, 'd')]) mkdirSync(path, { recursive: true });
  const scratch = { HOME: home, CLAUDE_CONFIG_DIR: join(home, '.claude'), DRIVE_ROOT_LITTER_MOUNT_ROOT: mountRoot };
  return { env: { PATH: process.env.PATH, ...scratch }, mountRoot, home };
}

export function secondsOf({ argv: [program = '', ...args], env, cwd, input, expectedStatus = 0 }: Job): number {
  const start = performance.now();
  const { status, stderr } = spawnSync(program, args, { env, cwd, input, stdio: ['pipe', 'ignore', 'pipe'] });
  if (status !== expectedStatus) throw new Error(`${[program, ...args].join(' ')} exited ${status}: ${String(stderr)}`);
  return (performance.now() - start) / 1000;
}

/** The median seconds of each job. They take turns, after one warm-up, so that a busy moment hits them all. */
export function medianSeconds<Name extends string>(jobs: Record<Name, Job>, rounds: number): Record<Name, number> {
  const entries = Object.entries<Job>(jobs);
  const [, ...timed] = Array.from({ length: rounds + 1 }, () => entries.map(([, job]) => secondsOf(job)));
  const medians = entries.map(([name], index) => [name, median(timed.map((round) => round[index] ?? 0))]);
  return Object.fromEntries(medians) as Record<Name, number>;
}

export function median(values: number[]): number {
  return values.toSorted((left, right) => left - right)[Math.floor(values.length / 2)] ?? Number.NaN;
}

/**
 * The instructions that a job runs, by Valgrind, which a busy machine does not change. V8's search for a random hash
 * seed is left out, since it differs by several percent from run to run.
 */
export function instructionsOf(job: Job, folder: string): number {
  const report = join(folder, 'instructions');
  const valgrind = ['valgrind', '--tool=cachegrind', '--cache-sim=no', `--cachegrind-out-file=${report}`];
  secondsOf({ ...job, argv: [...valgrind, ...job.argv] });
  return readFileSync(report, 'utf8')
    .split('\nfn=')
    .filter((part) => !/^.*(?:sprp|rapidhash_make|umodti|is_prime)/.test(part))
    .flatMap((part) => part.match(/(?<=^\d+ )\d+/gm) ?? [])
    .reduce((sum, count) => sum + Number(count), 0);
}

/** Peak resident memory of a job that runs Node. */
export function peakMegabytes(job: Job, folder: string): number {
  const report = join(folder, 'peak-memory');
  const [node = '', ...args] = job.argv;
  const preload = ['--require', resolve('bench/record-peak-memory.cjs')];
  secondsOf({ ...job, argv: [node, ...preload, ...args], env: { ...job.env, PEAK_MEMORY_FILE: report } });
  return Number(readFileSync(report, 'utf8')) / 1024;
}
