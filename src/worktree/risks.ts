import { join } from 'node:path';
import { exists, namesIn } from '../host/file-system.ts';
import { type Git, recordsOf } from '../host/git.ts';
import { countHiddenEdits, type TreeCall } from './hidden-edits.ts';
import { type GitHost, reftableRefs, usesReftable } from './private-refs.ts';

export const RISKS = [
  'modified',
  'staged',
  'untracked',
  'ignored',
  'hidden-edits',
  'unreachable-commits',
  'operation-in-progress',
  'submodules',
  'stashes',
  'unpushed-commits',
] as const;
export type Risk = (typeof RISKS)[number];

/** How many files, commits or the like stand behind each risk. */
export type RiskCounts = Partial<Record<Risk, number>>;

export function risksIn(counts: RiskCounts): Risk[] {
  return RISKS.filter((risk) => counts[risk]);
}

export function totalRisks(all: readonly RiskCounts[]): RiskCounts {
  const total: RiskCounts = {};
  for (const counts of all) for (const risk of risksIn(counts)) total[risk] = (total[risk] ?? 0) + (counts[risk] ?? 0);
  return total;
}

/** How many of the files behind a count are named. */
export const NAMES_SHOWN = 3;

// Looking inside a submodule would run git there with filters that we have not switched off.
const STATUS = [
  'status',
  '--porcelain=v2',
  '--branch',
  '-z',
  '--no-renames',
  '--no-ahead-behind',
  '--ignore-submodules=dirty',
];

const STATUS_RECORDS = { modified: /^(1 .[^.]|u )/, staged: /^1 [^.]/, untracked: /^\? /, ignored: /^! / } as const;

/** What the files and the index hold that no commit does. */
export async function workingTreeRisks(host: GitHost, call: TreeCall): Promise<RiskCounts> {
  const records = recordsOf(await host.git([...STATUS, '--untracked-files=all', '--ignored=matching'], call), '\0');
  const head = /^# branch\.oid (\w+)$/.exec(records[0] ?? '')?.[1] ?? null;
  const counts = Object.entries(STATUS_RECORDS).map(([risk, pattern]) => [risk, countMatching(records, pattern)]);
  return { ...(Object.fromEntries(counts) as RiskCounts), 'hidden-edits': await countHiddenEdits(host, call, head) };
}

/** For an entry whose folder is gone: only its index is left. */
export async function indexRisks(git: Git, gitDir: string, config: string[]): Promise<RiskCounts> {
  const output = await git([...STATUS, '--untracked-files=no'], { cwd: gitDir, gitDir, workTree: gitDir, config });
  return { staged: countMatching(recordsOf(output, '\0'), STATUS_RECORDS.staged) };
}

function countMatching(records: string[], pattern: RegExp): number {
  return records.filter((record) => pattern.test(record)).length;
}

const OPERATION_MARKERS = [
  'MERGE_HEAD',
  'CHERRY_PICK_HEAD',
  'REVERT_HEAD',
  'BISECT_LOG',
  'rebase-merge',
  'rebase-apply',
  'sequencer',
];

/** What lives only in the checkout's own git dir. */
export async function gitDirRisks({ files, git }: GitHost, gitDir: string): Promise<RiskCounts> {
  const refs = usesReftable(files, gitDir) ? await reftableRefs(git, gitDir) : undefined;
  const isUnderway = OPERATION_MARKERS.some((name) => refs?.has(name) || exists(files, join(gitDir, name)));
  return { 'operation-in-progress': Number(isUnderway), submodules: namesIn(files, join(gitDir, 'modules')).length };
}

/** What a full clone holds that its remotes do not. */
export async function cloneRisks(git: Git, gitDir: string): Promise<RiskCounts> {
  const count = async (...args: string[]): Promise<number> =>
    Number(await git(['rev-list', '--count', ...args, '--'], { cwd: gitDir, gitDir }));
  const [stashes, unpushed] = await Promise.all([
    count('--walk-reflogs', '--ignore-missing', 'refs/stash'),
    count('--branches', '--tags', '--not', '--remotes'),
  ]);
  return { stashes, 'unpushed-commits': unpushed };
}
