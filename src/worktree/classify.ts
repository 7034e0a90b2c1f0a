import { groupBy } from '../collections/maps.ts';
import type { Config } from '../config/vocabulary.ts';
import { stagedSince } from '../git/files.ts';
import { ancestorsIn, strayCommits } from '../git/history.ts';
import { causeOf, orNothing } from '../host/errors.ts';
import { entryAt } from '../host/file-system.ts';
import { type Disks, routeFrom } from '../host/locate.ts';
import { type Place, placeOf } from '../paths/drive-map.ts';
import { type Checkout, parentFolder } from './checkout.ts';
import type { SubmoduleHost } from './hidden-edits.ts';
import { readKeptObjects, seeingKeptObjects } from './kept-objects.ts';
import { type MergedBy, redoneCommits } from './merged.ts';
import { openParent, type Parent, readFilters } from './parent.ts';
import { type LockHolder, liveTreeOf, type Registration } from './pointer-files.ts';
import { privateTips } from './private-refs.ts';
import { registrationsOf } from './registrations.ts';
import {
  gitDirWork,
  indexWork,
  type LoosePaths,
  named,
  type RiskCounts,
  type RiskNames,
  risksOf,
  type Work,
  workingTreeWork,
} from './risks.ts';
import { cloneWork } from './unpushed.ts';

/** A checkout, with what git says of it. */
export interface Repository extends FoundCheckout {
  parent: string | null;
  branch: string | null;
  head: string | null;
  riskCounts: RiskCounts;
  riskNames: RiskNames;
  /** All that stand behind the `ignored` risk, from the checkout's top. A folder ends in a slash. */
  ignoredPaths: string[];
  loose?: LoosePaths | undefined;
  /** Whether a linked worktree's commits are in the default branch. Null when git cannot say, or was not asked. */
  merged: boolean | null;
  mergedBy: MergedBy | null;
  /** It is a linked worktree that has the default branch checked out. */
  isDefaultBranch?: boolean;
  /** Another checkout has the same branch. */
  sharesBranch?: boolean;
  lockHolder?: LockHolder;
  /** For a full clone or a submodule: its linked worktrees that lie outside the tree it was found in. */
  worktreesOutside: string[];
}

/** A checkout and the tree of litter that it was found in. */
export interface FoundCheckout extends Checkout {
  foundIn: Place;
}

type Host = Disks & SubmoduleHost & { config: Config };
type Member = FoundCheckout & { gitDir: string; commonDir: string };
type Inspection = Partial<Repository> & { work?: Work };

/** Confirms each checkout with git and weighs its risks. Whatever fails makes that checkout `unknown`. */
export function classify(plain: Host, checkouts: readonly FoundCheckout[]): Promise<Repository[]> {
  const submodules = checkouts.filter(({ state }) => state === 'submodule');
  const host = { ...plain, submodules: new Map(submodules.map(({ hostPath, gitDir }) => [hostPath, gitDir])) };
  const members = checkouts.filter((each): each is Member => Boolean(each.gitDir && each.commonDir));
  const families = groupBy(members, ({ commonDir }) => commonDir);
  const inspections = new Map<Checkout, Promise<Inspection>>();
  for (const [commonDir, family] of families) {
    const inspect = familyInspector(host, commonDir, family);
    for (const member of family) inspections.set(member, inspect(member));
  }

  return Promise.all(
    checkouts.map(async (checkout) => {
      const { commonDir, state } = checkout;
      const parent = commonDir && state !== 'repository' ? placeOf(host.drives, parentFolder(commonDir)).path : null;
      const { work = {}, ...facts } = await (inspections.get(checkout) ?? inspectAlone(host, checkout)).catch(
        (error: unknown): Inspection => ({ state: 'unknown', reason: causeOf(error) }),
      );
      return {
        ...checkout,
        parent,
        branch: null,
        head: null,
        merged: null,
        mergedBy: null,
        worktreesOutside: [],
        ...risksOf(work),
        ...facts,
      };
    }),
  );
}

/** A submodule has a git dir of its own. The other checkouts that have no parent to ask have nothing to show. */
async function inspectAlone(host: Host, checkout: FoundCheckout): Promise<Inspection> {
  const { gitDir, hostPath, foundIn } = checkout;
  if (!gitDir) return {};
  return {
    work: await fileWork(host, { gitDir, hostPath }, undefined),
    worktreesOutside: treesOutside(host, foundIn, registrationsOf(host, gitDir)),
  };
}

function familyInspector(host: Host, commonDir: string, family: Member[]): (member: Member) => Promise<Inspection> {
  const opened = openParent(host, commonDir);
  const present = family.filter(({ parkedHead }) => parkedHead === undefined);
  const tips = new Map(
    present.map((member) => [member, opened.then(() => privateTips(host, member.gitDir, commonDir))]),
  );
  const strays = Promise.allSettled(tips.values()).then((results) => {
    const allTips = results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
    return strayCommits(host.git, commonDir, allTips);
  });
  let redone: Promise<Set<string>> | undefined;

  return async (member) => {
    if (member.parkedHead !== undefined) return inspectParked(host, member, await opened);
    const [parent, strayGraph, ownTips = [], inFiles] = await Promise.all([
      opened,
      strays,
      tips.get(member),
      opened.then((ready) => (member.gitDir === member.hostPath ? {} : fileWork(host, member, ready))),
    ]);
    // A copy's git dir belongs to the original, and stays.
    if (member.state === 'copy') return { work: { ...inFiles, staged: 0 } };
    const ownStrays = ancestorsIn(strayGraph, ownTips);
    const work: Work = {
      ...inFiles,
      ...(await gitDirWork(host, member)),
      'unreachable-commits': ownStrays.size,
    };
    if (member.state === 'moved') return { work };
    if (member.state === 'repository') return inspectClone(host, member, parent, work);
    const { branch, head } = parent.listingOf(member.gitDir);
    if (ownStrays.size > 0) {
      const heads = (): string[] =>
        present.flatMap(({ gitDir }) => orNothing(() => parent.listingOf(gitDir).head) ?? []);
      redone ??= redoneCommits(host, commonDir, strayGraph, heads());
      work['unreachable-commits'] = commitsWithout(ownStrays, await redone);
    }
    return { branch, head, work, sharesBranch: parent.isShared(branch) };
  };
}

/** Its branch may have moved or gone since, and its own objects may be only in its packs. */
async function inspectParked(plain: Host, member: Member, parent: Parent): Promise<Inspection> {
  const { gitDir, commonDir, parkedHead = null, isFinished } = member;
  const host = { ...plain, git: seeingKeptObjects(plain.git, [gitDir]) };
  const head = parkedHead ? [parkedHead] : [];
  // A deleted branch's reflog may have named commits that this worktree never had checked out.
  const ofBranch = (isFinished && readKeptObjects(host.files, gitDir)?.roots) || [];
  const tips = [...head, ...ofBranch, ...(await privateTips(host, gitDir, commonDir))];
  const [inFiles, inGitDir, strays] = await Promise.all([
    fileWork(host, member, parent),
    gitDirWork(host, member),
    strayCommits(host.git, commonDir, tips),
  ]);
  const merged = ancestorsIn(strays, isFinished ? head : []);
  const others = new Map([...strays].filter(([id]) => !merged.has(id)));
  const redone = await redoneCommits(host, commonDir, others, head);
  const work = { ...inFiles, ...inGitDir, 'unreachable-commits': commitsWithout(others.keys(), redone) };
  // Status compares the index with the branch as it is now.
  if (risksOf(work).riskCounts.staged) work.staged = named(await stagedSince(host.git, gitDir, parkedHead));
  return { work };
}

/** They are named, since no branch leads a user to them. */
function commitsWithout(commits: Iterable<string>, redone: ReadonlySet<string>): Work['unreachable-commits'] {
  return named([...commits].flatMap((id) => (redone.has(id) ? [] : id.slice(0, 10))));
}

function treesOutside(host: Host, litter: Place, registrations: Registration[]): string[] {
  return registrations.flatMap((registration) => {
    // A worktree that cannot be seen from here may be live on another OS or an unplugged drive.
    const tree = liveTreeOf(host.files, registration) ?? registration.readings[0];
    if (!tree) return registration.spelling ?? [];
    return routeFrom(host.files, litter.hostPath, tree) ? [] : placeOf(host.drives, tree).path;
  });
}

async function inspectClone(host: Host, clone: Member, parent: Parent, work: Work): Promise<Inspection> {
  return {
    branch: parent.main?.branch ?? null,
    head: parent.main?.head ?? null,
    work: { ...work, ...(await cloneWork(host, clone.gitDir, clone.foundIn.hostPath)) },
    worktreesOutside: treesOutside(host, clone.foundIn, parent.registrations),
  };
}

async function fileWork(
  host: Host,
  { gitDir, hostPath: workTree }: Pick<Member, 'gitDir' | 'hostPath'>,
  parent: Parent | undefined,
): Promise<Work> {
  const hasFolder = entryAt(host.files, workTree)?.isDirectory();
  const call = hasFolder ? { cwd: workTree, gitDir, workTree } : { cwd: gitDir, gitDir };
  const { disabled: config } =
    parent && !parent.filters.varyByWorktree ? parent.filters : await readFilters(host.git, call);
  return hasFolder ? workingTreeWork(host, { ...call, workTree, config }) : indexWork(host.git, gitDir, config);
}

/** A lock that names a process which has ended guards nothing. */
export function hasAbandonedLock({ lockHolder }: Repository): boolean {
  return lockHolder?.alive === false;
}
