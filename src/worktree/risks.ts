import { join } from 'node:path';
import type { Config } from '../config/vocabulary.ts';
import { readStatus, stagedFiles } from '../git/files.ts';
import { reftableRefs } from '../git/refs.ts';
import { exists } from '../host/file-system.ts';
import type { Git } from '../host/git.ts';
import { OPERATION_MARKERS } from './bookkeeping.ts';
import { Exemptions, readTracked, type Tracked } from './exemptions.ts';
import { hiddenEdits, type SubmoduleHost, type TreeCall } from './hidden-edits.ts';
import { isUneditedLfsFile } from './lfs-files.ts';
import { type GitHost, privateObjectRefs, usesReftable } from './private-refs.ts';
import { type GitDirs, submodulesWithWork } from './submodules.ts';

export const RISKS = [
  'modified',
  'staged',
  'untracked',
  'ignored',
  'hidden-edits',
  'unreachable-commits',
  'private-refs',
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

/** Less the untracked and ignored files, which are work only while they have no second copy. */
export function withoutLooseFiles(counts: RiskCounts): RiskCounts {
  return { ...counts, untracked: 0, ignored: 0 };
}

export function totalRisks(all: readonly RiskCounts[]): RiskCounts {
  const total: RiskCounts = {};
  for (const counts of all) for (const risk of risksIn(counts)) total[risk] = (total[risk] ?? 0) + (counts[risk] ?? 0);
  return total;
}

/** How many of the files behind a count are named. */
export const NAMES_SHOWN = 3;

/** The first few files or refs behind each risk that has any to name. A file's name starts at the checkout's top. */
export type RiskNames = Partial<Record<Risk, string[]>>;

export function totalRiskNames(checkouts: readonly { riskNames: RiskNames }[]): RiskNames {
  const total: RiskNames = {};
  for (const risk of RISKS) {
    const names = [...new Set(checkouts.flatMap(({ riskNames }) => riskNames[risk] ?? []))];
    if (names.length > 0) total[risk] = names.slice(0, NAMES_SHOWN);
  }
  return total;
}

/** What one look at a checkout found: for each risk a count, with names where there are any. */
export type Work = Partial<Record<Risk, number | { count: number; names: string[] }>> & { loose?: LoosePaths };

/** What `git status` cannot vouch for in a checkout. */
export interface LoosePaths {
  /** Every untracked or ignored path, rebuildable or not. A folder ends in a slash, and holds no tracked file. */
  paths: string[];
  /** Whether any filter is configured. */
  hasFilters: boolean;
}

export function risksOf(work: Work): {
  riskCounts: RiskCounts;
  riskNames: RiskNames;
  ignoredPaths: string[];
  loose?: LoosePaths;
} {
  const [riskCounts, riskNames]: [RiskCounts, RiskNames] = [{}, {}];
  for (const risk of RISKS) {
    const found = work[risk] ?? 0;
    const { count, names } = typeof found === 'number' ? { count: found, names: [] } : found;
    if (count > 0) riskCounts[risk] = count;
    if (names.length > 0) riskNames[risk] = names.slice(0, NAMES_SHOWN);
  }
  return {
    riskCounts,
    riskNames,
    ignoredPaths: typeof work.ignored === 'object' ? work.ignored.names : [],
    loose: work.loose,
  };
}

export function named(names: readonly string[]): Work[Risk] {
  return { count: names.length, names: names.slice(0, NAMES_SHOWN) };
}

/** What the files and the index hold that no commit does, and no tool can make again. */
export async function workingTreeWork(host: SubmoduleHost & { config: Config }, call: TreeCall): Promise<Work> {
  const { head, modified, staged, untracked, ignored, indexIds } = await readStatus(host.git, call);
  const exemptions = await Exemptions.open(host);
  let tracked: Promise<Tracked> | undefined;
  const withoutExempt = (paths: string[]): Promise<string[]> =>
    exemptions.withoutExempt(paths, call.workTree, () => (tracked ??= readTracked(host.git, call.gitDir)));
  const ignoredPaths = await withoutExempt(ignored);
  return {
    modified: named(modified.filter((path) => !isUneditedLfsFile(host.files, call, path, indexIds.get(path)))),
    staged: named(staged),
    untracked: named(await withoutExempt(untracked)),
    ignored: { count: ignoredPaths.length, names: ignoredPaths },
    'hidden-edits': named(await hiddenEdits(host, call, head)),
    loose: { paths: [...untracked, ...ignored], hasFilters: Boolean(call.config?.length) },
  };
}

/** For an entry whose folder is gone: only its index is left. */
export async function indexWork(git: Git, gitDir: string, config: string[]): Promise<Work> {
  return { staged: named(await stagedFiles(git, gitDir, config)) };
}

/** What lives only in the checkout's own git dir. */
export async function gitDirWork({ files, git }: GitHost, dirs: GitDirs): Promise<Work> {
  const { gitDir } = dirs;
  const refs = usesReftable(files, gitDir) ? await reftableRefs(git, gitDir) : undefined;
  const isUnderway = OPERATION_MARKERS.some((name) => refs?.has(name) || exists(files, join(gitDir, name)));
  return {
    'private-refs': named(await privateObjectRefs({ files, git }, gitDir)),
    'operation-in-progress': Number(isUnderway),
    submodules: named(await submodulesWithWork({ files, git }, dirs)),
  };
}
